package dev.irlens.passes.fragment;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Placed;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.flow.Body;
import dev.irlens.model.flow.Inst;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Opcode;
import dev.irlens.model.ir.Operand;
import dev.irlens.model.ir.Statement;
import dev.irlens.model.ir.Type;
import dev.irlens.model.syntax.Token;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Makes up the bodies of named types from how they are indexed, loaded and written as constants.
 */
final class MissingTypes {
  private static final int MOST_FIELDS = 4096;
  private static final int DEEPEST = 32;
  private static final String UNKNOWN_FIELD = "i8";

  /** What is known of a type, or of a member of one. */
  private static final class Shape {
    final TreeMap<Long, Shape> fields = new TreeMap<>();

    /** Of an array. */
    @Nullable Shape element;

    long count = 1;

    /** The type that a value shows it to be. */
    @Nullable Type exact;

    /** What is loaded from there, which might be only its start. */
    @Nullable Type accessed;

    /** The body that a constant spells out. */
    @Nullable String spelled;

    Shape member(long index, boolean fitsStruct) {
      if (element == null && fitsStruct && index >= 0 && index < MOST_FIELDS) {
        return fields.computeIfAbsent(index, none -> new Shape());
      }
      if (element == null) {
        element = fields.isEmpty() ? new Shape() : fields.firstEntry().getValue();
        count = fields.isEmpty() ? 1 : fields.lastKey() + 1;
      }
      count = Math.max(count, index + 1);
      return element;
    }

    String text() {
      if (spelled != null || exact != null) {
        return spelled != null ? spelled : String.valueOf(exact);
      } else if (element != null) {
        return "[" + count + " x " + element.text() + "]";
      } else if (fields.isEmpty()) {
        return accessed == null ? UNKNOWN_FIELD : accessed.toString();
      }
      var body = new StringJoiner(", ", "{ ", " }");
      for (long i = 0; i <= fields.lastKey(); i++) {
        var field = fields.get(i);
        body.add(field == null ? UNKNOWN_FIELD : field.text());
      }
      return body.toString();
    }
  }

  /** An index, and whether it could be that of a struct's field. */
  private record Step(long index, boolean fitsStruct) {}

  private final Snapshot snapshot;
  private final Map<Name, Shape> shapes = new LinkedHashMap<>();

  private MissingTypes(Snapshot snapshot) {
    this.snapshot = snapshot;
  }

  /** The body of each, in an order in which they can be defined. */
  static Map<Name, String> of(Snapshot snapshot) {
    var types = new MissingTypes(snapshot);
    var statements =
        snapshot
            .statements()
            .filter(each -> !(each.statement() instanceof Statement.Broken))
            .toList();
    statements.forEach(types::readNames);
    var instructions =
        snapshot.functions().stream()
            .flatMap(each -> Body.of(each).instructions().stream())
            .toList();
    // Values fix the types of members, which addresses then lead through.
    instructions.forEach(types::readValue);
    instructions.forEach(types::readAddress);
    statements.forEach(types::readConstantAddresses);
    var bodies = new LinkedHashMap<Name, String>();
    types.shapes.entrySet().stream()
        .sorted(Comparator.comparing(each -> each.getValue().element == null))
        .forEach(
            each -> {
              var body = each.getValue().text();
              bodies.put(
                  each.getKey(), body.matches("(?s)[\\[{].*|<\\{.*") ? body : "{ " + body + " }");
            });
    return bodies;
  }

  private void readNames(Placed placed) {
    var starts = new HashMap<Integer, Shape>();
    for (var ref : placed.statement().refs()) {
      if (ref.name().space() == Name.Space.TYPE && !snapshot.symbols().defines(ref.name())) {
        starts.put(
            placed.span(ref).start(), shapes.computeIfAbsent(ref.name(), none -> new Shape()));
      }
    }
    var tokens = starts.isEmpty() ? List.<Token>of() : snapshot.text().tokens(placed.span());
    for (int i = 0; i + 1 < tokens.size(); i++) {
      var shape = starts.get(tokens.get(i).start());
      var next = tokens.get(i + 1);
      if (shape != null && shape.spelled == null && (next.is('{') || next.is("<{"))) {
        var fields = items(tokens, i + 1).stream().map(this::leadingType).collect(joining(", "));
        shape.spelled = next.is('{') ? "{ " + fields + " }" : "<{ " + fields + " }>";
      }
    }
  }

  private void readValue(Inst inst) {
    var syntax = inst.syntax();
    if (inst.opcode() != Opcode.INSERTVALUE && inst.opcode() != Opcode.EXTRACTVALUE) {
      return;
    }
    var member =
        walk(
            inst.operand(0).type(),
            syntax.indices().stream().map(index -> new Step(index, true)).toList());
    if (member != null && member.exact == null) {
      member.exact =
          inst.opcode() == Opcode.INSERTVALUE
              ? inst.operand(1).type()
              : requireNonNull(inst.result()).uses().stream()
                  .map(Edges::typeOf)
                  .filter(Objects::nonNull)
                  .findFirst()
                  .orElse(null);
    }
  }

  private void readAddress(Inst inst) {
    if (inst.opcode() != Opcode.GETELEMENTPTR || inst.operandCount() < 3) {
      return;
    }
    var steps = new ArrayList<Step>();
    for (var index : inst.syntax().operands().subList(2, inst.operandCount())) {
      boolean constant = index.kind() == Operand.Kind.INTEGER || index.kind() == Operand.Kind.ZERO;
      var type = requireNonNull(index.type()).scalar();
      steps.add(
          new Step(constant ? index.integer() : 0, constant && type.equals(new Type.Int(32))));
    }
    var member = walk(inst.syntax().type(), steps);
    for (var use : requireNonNull(inst.result()).uses()) {
      var type =
          use.isReal()
              ? MissingNames.accessed(requireNonNull(use.user()).syntax(), use.operand())
              : null;
      boolean plain = type != null && !type.toString().matches(".*(%|vscale|target\\().*");
      if (member != null && plain && member.accessed == null) {
        member.accessed = type;
      }
    }
  }

  /** The model does not keep the insides of constants. */
  private void readConstantAddresses(Placed placed) {
    if (placed.statement().refs().stream().noneMatch(ref -> shapes.containsKey(ref.name()))) {
      return;
    }
    var tokens = snapshot.text().tokens(placed.span());
    for (int i = 0; i < tokens.size(); i++) {
      int open = i + 1;
      while (tokens.get(i).is("getelementptr")
          && open < tokens.size()
          && tokens.get(open).text().matches("inbounds|nus?w")) {
        open++;
      }
      if (!tokens.get(i).is("getelementptr")
          || open == tokens.size()
          || !tokens.get(open).is('(')) {
        continue;
      }
      var items = items(tokens, open);
      if (items.size() > 3 && items.get(0).get(0).kind() == Token.Kind.LOCAL) {
        var steps = items.stream().skip(3).map(MissingTypes::step).toList();
        walk(new Type.Named(items.get(0).get(0).in(Name.Space.TYPE)), steps);
      }
    }
  }

  private static Step step(List<Token> index) {
    var value = index.get(index.size() - 1).text();
    boolean constant = value.matches("\\d{1,18}");
    return new Step(
        constant ? Long.parseLong(value) : 0, constant && index.get(0).text().equals("i32"));
  }

  /** The member that the steps lead to, if it is one of a missing type. */
  private @Nullable Shape walk(@Nullable Type start, List<Step> steps) {
    var type = start;
    Shape shape = null;
    for (var step : steps.subList(0, Math.min(steps.size(), DEEPEST))) {
      type = shape == null ? type : shape.exact;
      if (type instanceof Type.Named named && shapes.containsKey(named.name())) {
        shape = requireNonNull(shapes.get(named.name())).member(step.index, step.fitsStruct);
      } else if (type != null) {
        type = member(type, step.index);
        shape = null;
      } else if (shape != null) {
        shape = shape.member(step.index, step.fitsStruct);
      }
    }
    return shape;
  }

  private @Nullable Type member(Type aggregate, long index) {
    var type = aggregate;
    if (type instanceof Type.Named named) {
      var defined = snapshot.definition(named.name()).map(Placed::statement).orElse(null);
      type = defined instanceof Statement.TypeDefinition definition ? definition.body() : null;
    }
    if (type instanceof Type.Struct struct) {
      return index >= 0 && index < struct.fields().size() ? struct.fields().get((int) index) : null;
    }
    return type instanceof Type.Array array ? array.element() : null;
  }

  /** What stands between the commas within a bracket. */
  private static List<List<Token>> items(List<Token> tokens, int open) {
    var items = new ArrayList<List<Token>>();
    int start = open + 1;
    int depth = 0;
    for (int i = start; i < tokens.size() && depth >= 0; i++) {
      depth += tokens.get(i).nesting();
      if ((depth < 0 || (depth == 0 && tokens.get(i).is(','))) && i > start) {
        items.add(tokens.subList(start, i));
        start = i + 1;
      }
    }
    return items;
  }

  /** The type of a typed constant. */
  private String leadingType(List<Token> constant) {
    int end = 0;
    int depth = 0;
    do {
      depth += constant.get(end++).nesting();
    } while (end < constant.size()
        && (depth > 0
            || constant.get(end).is("addrspace")
            || constant.get(end).is('*')
            || constant.get(end).is('(')));
    return snapshot.text().slice(new Span(constant.get(0).start(), constant.get(end - 1).end()));
  }
}
