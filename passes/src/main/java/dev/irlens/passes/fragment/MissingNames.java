package dev.irlens.passes.fragment;

import dev.irlens.model.document.Part;
import dev.irlens.model.document.Placed;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.flow.Body;
import dev.irlens.model.ir.Attribute;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Ref;
import dev.irlens.model.ir.Statement;
import dev.irlens.model.ir.Type;
import dev.irlens.model.syntax.Token;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Declares the functions, globals, comdats and types that a text uses and does not define. */
final class MissingNames {
  private static final Type BYTE = new Type.Int(8);

  /** What the uses of a global variable say of it. */
  private static final class Variable {
    int space;
    boolean perThread;
    @Nullable Type content;
  }

  private final Draft draft;
  private final Snapshot snapshot;
  private final Map<Name, String> functions = new LinkedHashMap<>();
  private final Map<Name, Variable> variables = new LinkedHashMap<>();
  private final Set<Name> comdats = new LinkedHashSet<>();

  /** Intrinsics whose calls differ. Without a declaration, LLVM picks the overload for each. */
  private final Set<Name> overloaded = new HashSet<>();

  private MissingNames(Draft draft) {
    this.draft = draft;
    snapshot = draft.snapshot();
  }

  static void declare(Draft draft) {
    var names = new MissingNames(draft);
    names.snapshot.functions().forEach(names::readCalls);
    names
        .snapshot
        .statements()
        .filter(each -> !(each.statement() instanceof Statement.Broken))
        .forEach(names::read);
    names.write();
  }

  private boolean isMissing(Name name) {
    return !snapshot.symbols().defines(name);
  }

  private void readCalls(Part function) {
    for (var inst : Body.of(function).instructions()) {
      var callee = inst.syntax().callee();
      if (callee != null && isMissing(callee)) {
        var declaration = Declaration.of(snapshot, function, inst);
        var earlier = functions.putIfAbsent(callee, declaration);
        if (callee.isIntrinsic() && earlier != null && !earlier.equals(declaration)) {
          overloaded.add(callee);
        }
      }
    }
  }

  private void read(Placed placed) {
    var refs = placed.statement().refs();
    if (placed.statement() instanceof Statement.Signature header) {
      readComdat(header.name(), header.suffix(), refs);
    } else if (placed.statement() instanceof Statement.Global global) {
      readComdat(refs.get(0), global.attributes(), refs);
    }
    List<Token> tokens = null;
    int index = 0;
    for (var ref : refs) {
      var name = ref.name();
      if (name.space() == Name.Space.GLOBAL && isMissing(name) && !functions.containsKey(name)) {
        tokens = tokens == null ? snapshot.text().tokens(placed.span()) : tokens;
        while (tokens.get(index).start() < placed.span(ref).start()) {
          index++;
        }
        readUse(placed.statement(), ref, tokens.subList(0, index));
      }
    }
  }

  private void readComdat(Ref owner, List<Attribute> attributes, List<Ref> refs) {
    if (Attribute.find(attributes, "comdat").isPresent()) {
      var comdat =
          refs.stream()
              .map(Ref::name)
              .filter(name -> name.space() == Name.Space.COMDAT)
              .findFirst()
              .orElse(new Name(Name.Space.COMDAT, owner.name().spelling()));
      if (isMissing(comdat)) {
        comdats.add(comdat);
      }
    }
  }

  private void readUse(Statement statement, Ref ref, List<Token> before) {
    var written = before.subList(startOfOperand(before), before.size());
    var callback =
        statement instanceof Statement.Instruction call
            ? Intrinsics.callback(call, ref.name())
            : Optional.<String>empty();
    if (callback.isPresent()) {
      functions.put(ref.name(), callback.get());
      return;
    } else if (written.stream().anyMatch(token -> token.is("personality"))) {
      functions.put(ref.name(), "declare i32 " + ref.name() + "(...)");
      return;
    } else if (written.stream()
        .anyMatch(token -> token.is("dso_local_equivalent") || token.is("no_cfi"))) {
      functions.put(ref.name(), "declare void " + ref.name() + "()");
      return;
    }
    var variable = variables.computeIfAbsent(ref.name(), none -> new Variable());
    variable.space = Math.max(variable.space, addressSpace(written));
    if (statement instanceof Statement.Instruction inst) {
      variable.perThread |= inst.calls("llvm.threadlocal.address");
      for (int i = 0; i < inst.operands().size(); i++) {
        var operand = inst.operands().get(i);
        if (ref.name().equals(operand.name()) && operand.type() instanceof Type.Pointer pointer) {
          variable.space = pointer.space();
          variable.content = variable.content == null ? accessed(inst, i) : variable.content;
        }
      }
    }
  }

  /** The type that an instruction takes the memory at one of its operands for. */
  static @Nullable Type accessed(Statement.Instruction inst, int operand) {
    return switch (inst.opcode()) {
      case LOAD, GETELEMENTPTR -> operand == 0 ? inst.type() : null;
      case STORE -> operand == 1 ? inst.operands().get(0).type() : null;
      case ATOMICRMW, CMPXCHG -> operand == 0 ? inst.operands().get(1).type() : null;
      default -> null;
    };
  }

  /** Back to the comma or the bracket that the last operand follows. */
  private static int startOfOperand(List<Token> before) {
    int depth = 0;
    int start = before.size();
    for (; start > 0; start--) {
      var token = before.get(start - 1);
      depth -= token.nesting();
      if (depth < 0 || (depth == 0 && token.is(','))) {
        break;
      }
    }
    return start;
  }

  private static int addressSpace(List<Token> type) {
    for (int i = type.size() - 3; i >= 0; i--) {
      if (type.get(i).is("addrspace") && type.get(i + 2).text().matches("\\d{1,8}")) {
        return Integer.parseInt(type.get(i + 2).text());
      }
    }
    return 0;
  }

  private void write() {
    var above = new StringBuilder();
    MissingTypes.of(snapshot)
        .forEach(
            (name, body) -> {
              above.append(name).append(" = type ").append(body).append('\n');
              draft.assumptions.add(
                  "Made up types from their uses, so their sizes are not the real ones", name);
            });
    for (var name : comdats) {
      above.append(name).append(" = comdat any\n");
      draft.assumptions.add("Declared comdats", name);
    }
    variables.keySet().removeIf(name -> functions.containsKey(name) || name.isIntrinsic());
    variables.forEach(
        (name, variable) -> {
          above.append(declaration(name, variable)).append('\n');
          draft.assumptions.add("Declared external globals", name);
        });
    if (!above.isEmpty()) {
      draft.insert(belowSettings(), "\n" + above + "\n");
    }
    functions.keySet().removeAll(overloaded);
    if (!functions.isEmpty()) {
      draft.insert(snapshot.text().length(), "\n" + String.join("\n", functions.values()) + "\n");
      functions
          .keySet()
          .forEach(name -> draft.assumptions.add("Declared functions as they are called", name));
    }
    draft.apply();
  }

  private static String declaration(Name name, Variable variable) {
    boolean fits =
        variable.content != null
            && !variable.content.toString().matches(".*(vscale|target\\(|x86_amx).*");
    return name
        + " = external "
        + (variable.perThread ? "thread_local " : "")
        + (variable.space > 0 ? "addrspace(" + variable.space + ") " : "")
        + "global "
        + (fits ? variable.content : BYTE);
  }

  /** LLVM wants the data layout first, and a type before it has to know its size. */
  private int belowSettings() {
    var text = snapshot.text();
    return snapshot
        .statements()
        .takeWhile(placed -> placed.statement() instanceof Statement.Setting)
        .mapToInt(placed -> text.lineStart(text.position(placed.span().end()).line() + 1))
        .max()
        .orElse(0);
  }
}
