package dev.irlens.model.binding;

import com.google.common.base.CharMatcher;
import com.google.common.base.Suppliers;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Section;
import dev.irlens.model.flow.Body;
import dev.irlens.model.flow.Local;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Ref;
import dev.irlens.model.ir.Statement;
import dev.irlens.model.ir.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** A function as it stood at one time. */
final class Version {
  private final Section section;
  private final Body body;
  private final Supplier<List<Line>> lines = Suppliers.memoize(this::split);
  private final Supplier<ListMultimap<Name, Local>> byName;

  Version(Section section) {
    this.section = section;
    body = Body.of(section);
    byName = Suppliers.memoize(() -> Multimaps.index(body.locals(), Local::name));
  }

  Body body() {
    return body;
  }

  List<Line> lines() {
    return lines.get();
  }

  /** All definitions of a name. */
  List<Local> called(Name name) {
    return byName.get().get(name);
  }

  /** Whether the text alone says what each use of these names means. */
  boolean isPlain(Predicate<Name> names) {
    if (body.repeated().stream().anyMatch(names)) {
      return false;
    }
    for (var ref : body.unresolved()) {
      if (ref.role() == Ref.Role.USE && names.test(ref.name())) {
        return false;
      }
    }
    for (var local : body.locals()) {
      boolean counted = local.name().isNumbered() && names.test(local.name());
      if (counted && !local.uses().stream().allMatch(use -> isOfKind(local, use))) {
        return false;
      }
    }
    return true;
  }

  /** Whether it is a block where the use wants a label, and a value where it wants one. */
  static boolean isOfKind(Local local, Local.Use use) {
    var user = use.user();
    if (user == null || !use.isReal()) {
      return true;
    }
    boolean wantsBlock = Type.Simple.LABEL.equals(user.operand(use.operand()).type());
    return wantsBlock == (local.kind() == Local.Kind.BLOCK);
  }

  private List<Line> split() {
    var text = section.text();
    var defined = new TreeMap<Integer, Local>();
    var uses = new TreeMap<Integer, Local.Use>();
    var all = new ArrayList<Line>();
    for (var local : body.locals()) {
      if (local.kind() != Local.Kind.BLOCK || local.isWritten()) {
        defined.put(local.span().start(), local);
      }
      local.uses().forEach(use -> uses.put(use.span().start(), use));
    }
    body.unresolvedUses().forEach(use -> uses.put(use.span().start(), use));
    for (var placed : section.statements()) {
      var spans = List.of(placed.span());
      if (placed.statement() instanceof Statement.Signature header) {
        spans = header.parameters().stream().map(each -> each.span().shift(placed.base())).toList();
      }
      var inst =
          placed.statement() instanceof Statement.Instruction
              ? body.instructionFrom(placed.span().start())
              : null;
      for (var span : spans) {
        var own = defined.subMap(span.start(), span.end()).values();
        all.add(
            new Line(
                squeezed(text, span),
                formOf(placed.statement()),
                own.isEmpty() ? null : own.iterator().next(),
                inst == null ? null : inst.block(),
                List.copyOf(uses.subMap(span.start(), span.end()).values())));
      }
    }
    return all;
  }

  private static String squeezed(String text, Span span) {
    return CharMatcher.whitespace().removeFrom(text.substring(span.start(), span.end()));
  }

  private static String formOf(Statement statement) {
    return statement instanceof Statement.Instruction instruction
        ? instruction.opcode().toString()
        : statement.getClass().getSimpleName();
  }
}
