package dev.irlens.model.check;

import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.flow.Inst;
import dev.irlens.model.flow.Local;
import dev.irlens.model.ir.Operand;
import dev.irlens.model.ir.Type;
import dev.irlens.model.types.Types;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The type written for each operand, against its definition and against what the instruction takes.
 */
final class OperandTypes implements FunctionCheck {

  @Override
  public void check(Subject function, Consumer<Diagnostic> report) {
    var body = function.body();
    // One wrong type shows at each use of the value, and again in the value that is made from it.
    var blamed = new HashSet<Local>();
    body.repeated().forEach(name -> blamed.add(body.local(name)));
    for (var inst : body.instructions()) {
      var error = operands(inst, function, blamed);
      error = error != null ? error : rule(inst, function);
      if (error != null) {
        report.accept(error);
        blamed.add(inst.result());
      }
    }
  }

  private static @Nullable Diagnostic operands(Inst inst, Subject function, Set<Local> blamed) {
    var types = function.types();
    for (int i = 0; i < inst.operandCount(); i++) {
      var operand = inst.operand(i);
      var local = inst.local(i);
      if (local != null) {
        var own = types.of(local);
        boolean certain = function.body().isIntact() || local.isWritten();
        if (certain
            && types.differ(own, operand.type())
            && !Type.Simple.VOID.equals(own)
            && blamed.add(local)) {
          return Diagnostic.error(
                  Code.TYPE,
                  inst.place(operand.valueSpan()),
                  local
                      + " is "
                      + describe(own)
                      + ", but is used here as "
                      + describe(operand.type())
                      + ".")
              .withRelated(local.span(), "Defined here.");
        }
      } else {
        var type = types.resolve(operand.type());
        var constant = type == null ? null : misfit(operand.kind(), type);
        if (constant != null) {
          return Diagnostic.error(
              Code.TYPE,
              inst.place(operand.valueSpan()),
              constant + " cannot have the type " + operand.type() + ".");
        }
      }
    }
    return null;
  }

  private static String describe(@Nullable Type type) {
    return Type.Simple.LABEL.equals(type) ? "a block" : String.valueOf(type);
  }

  private static @Nullable String misfit(Operand.Kind constant, Type type) {
    return switch (constant) {
      case INTEGER ->
          type instanceof Type.Int
              ? null
              : type.isFloatingPoint() ? "A number without a decimal point" : "An integer";
      case REAL -> type.isFloatingPoint() ? null : "A floating-point number";
      case BOOLEAN -> type.equals(Type.Int.BOOLEAN) ? null : "A truth value";
      case NULL -> type instanceof Type.Pointer ? null : "null is a pointer, and";
      case GLOBAL ->
          type instanceof Type.Pointer ? null : "The name of a global is its address, and";
      default -> null;
    };
  }

  private static @Nullable Diagnostic rule(Inst inst, Subject function) {
    var types = function.types();
    return switch (inst.opcode()) {
      case RET -> returned(inst, function);
      case BR ->
          inst.operandCount() == 1
              ? null
              : needs(inst, 0, types, Type.Int.BOOLEAN::equals, "an i1");
      case SWITCH -> needs(inst, 0, types, Type.Int.class::isInstance, "an integer");
      case ICMP ->
          needs(
              inst, 0, types, type -> isIntegers(type) || isPointers(type), "integers or pointers");
      case FCMP ->
          needs(inst, 0, types, type -> type.scalar().isFloatingPoint(), "floating-point values");
      case LOAD, CMPXCHG, ATOMICRMW ->
          needs(inst, 0, types, Type.Pointer.class::isInstance, "a pointer");
      case STORE -> needs(inst, 1, types, Type.Pointer.class::isInstance, "a pointer");
      case GETELEMENTPTR -> needs(inst, 0, types, OperandTypes::isPointers, "a pointer");
      case EXTRACTELEMENT, INSERTELEMENT, SHUFFLEVECTOR ->
          needs(inst, 0, types, Type.Vector.class::isInstance, "a vector");
      case SELECT -> selected(inst, types);
      case CALL, INVOKE, CALLBR -> arguments(inst, types);
      default ->
          switch (inst.opcode().group()) {
            case INTEGER -> needs(inst, 0, types, OperandTypes::isIntegers, "integers");
            case FLOAT ->
                needs(
                    inst,
                    0,
                    types,
                    type -> type.scalar().isFloatingPoint(),
                    "floating-point values");
            case CAST -> Casts.check(inst, types);
            default -> null;
          };
    };
  }

  private static boolean isIntegers(Type type) {
    return type.scalar() instanceof Type.Int;
  }

  private static boolean isPointers(Type type) {
    return type.scalar() instanceof Type.Pointer;
  }

  private static @Nullable Diagnostic needs(
      Inst inst, int operand, Types types, Predicate<Type> fits, String wanted) {
    var type = types.resolve(inst.operand(operand).type());
    return type == null || fits.test(type)
        ? null
        : Diagnostic.error(
            Code.TYPE,
            inst.place(inst.operand(operand).span()),
            inst.opcode() + " takes " + wanted + " here, not " + type + ".");
  }

  private static @Nullable Diagnostic returned(Inst inst, Subject function) {
    var header = function.body().signature();
    return header == null || !function.types().differ(header.type().result(), inst.syntax().type())
        ? null
        : Diagnostic.error(
                Code.TYPE,
                inst.span(),
                header.name().name()
                    + " returns "
                    + header.type().result()
                    + ", not "
                    + inst.syntax().type()
                    + ".")
            .withRelated(header.name().span(), "Defined here.");
  }

  private static @Nullable Diagnostic selected(Inst inst, Types types) {
    if (inst.operandCount() == 3 && types.differ(inst.operand(1).type(), inst.operand(2).type())) {
      return Diagnostic.error(
          Code.TYPE,
          inst.place(inst.operand(2).span()),
          "Both values of a select must have one type, here " + inst.operand(1).type() + ".");
    }
    return needs(
        inst, 0, types, type -> type.scalar().equals(Type.Int.BOOLEAN), "an i1 or a vector of i1");
  }

  /** A call answers to the type it states. One that differs from the callee's is legal. */
  private static @Nullable Diagnostic arguments(Inst inst, Types types) {
    if (!(inst.syntax().type() instanceof Type.Callable stated)) {
      return null;
    }
    var arguments = inst.syntax().argumentList();
    int wanted = stated.parameters().size();
    for (int i = 0; i < Math.min(wanted, arguments.size()); i++) {
      if (types.differ(stated.parameters().get(i), arguments.get(i).type())) {
        return Diagnostic.error(
            Code.TYPE,
            inst.place(arguments.get(i).span()),
            "The call's type wants "
                + stated.parameters().get(i)
                + " here, not "
                + arguments.get(i).type()
                + ".");
      }
    }
    return arguments.size() == wanted || (arguments.size() > wanted && stated.variadic())
        ? null
        : Diagnostic.error(
            Code.TYPE,
            inst.place(inst.operand(0).span()),
            "The number of arguments is "
                + arguments.size()
                + ", but the call's type wants "
                + wanted
                + ".");
  }
}
