package dev.irlens.model.check;

import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.flow.Inst;
import dev.irlens.model.ir.Opcode;
import dev.irlens.model.ir.Type;
import dev.irlens.model.types.Types;
import org.jspecify.annotations.Nullable;

/** Which types each cast converts between. */
final class Casts {
  private Casts() {}

  static @Nullable Diagnostic check(Inst cast, Types types) {
    var from = types.resolve(cast.operand(0).type());
    var to = types.resolve(cast.syntax().type());
    var rule = from == null || to == null ? null : broken(cast.opcode(), from, to);
    return rule == null
        ? null
        : Diagnostic.error(
            Code.TYPE,
            cast.place(cast.syntax().opcodeSpan()),
            cast.opcode() + " cannot turn " + from + " into " + to + ": it " + rule + ".");
  }

  private static @Nullable String broken(Opcode opcode, Type source, Type result) {
    var from = source.scalar();
    var to = result.scalar();
    boolean integers = from instanceof Type.Int && to instanceof Type.Int;
    boolean floats = from.isFloatingPoint() && to.isFloatingPoint();
    boolean pointers = from instanceof Type.Pointer && to instanceof Type.Pointer;
    if (opcode != Opcode.BITCAST && !source.withScalar(to).equals(result)) {
      return "keeps the number of lanes";
    }
    return switch (opcode) {
      case TRUNC -> unless(integers && bits(from) > bits(to), "makes an integer narrower");
      case ZEXT, SEXT -> unless(integers && bits(from) < bits(to), "makes an integer wider");
      case FPTRUNC ->
          unless(floats && bits(from) > bits(to), "makes a floating-point value narrower");
      case FPEXT -> unless(floats && bits(from) < bits(to), "makes a floating-point value wider");
      case FPTOUI, FPTOSI ->
          unless(
              from.isFloatingPoint() && to instanceof Type.Int,
              "turns a floating-point value into an integer");
      case UITOFP, SITOFP ->
          unless(
              from instanceof Type.Int && to.isFloatingPoint(),
              "turns an integer into a floating-point value");
      case PTRTOINT, PTRTOADDR ->
          unless(
              from instanceof Type.Pointer && to instanceof Type.Int,
              "turns a pointer into an integer");
      case INTTOPTR ->
          unless(
              from instanceof Type.Int && to instanceof Type.Pointer,
              "turns an integer into a pointer");
      case ADDRSPACECAST ->
          unless(pointers && !from.equals(to), "moves a pointer to another address space");
      default ->
          unless(
              bits(source) == 0 || bits(result) == 0 || bits(source) == bits(result),
              "keeps the number of bits");
    };
  }

  private static @Nullable String unless(boolean holds, String rule) {
    return holds ? null : rule;
  }

  /** Zero for a type whose width is not its own to say. */
  private static long bits(Type type) {
    if (type instanceof Type.Vector vector) {
      return vector.count() * bits(vector.element());
    }
    return type instanceof Type.Int integer
        ? integer.bits()
        : Type.Simple.FLOAT_BITS.getOrDefault(type.toString(), 0);
  }
}
