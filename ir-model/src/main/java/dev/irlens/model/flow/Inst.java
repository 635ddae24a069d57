package dev.irlens.model.flow;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.ir.Opcode;
import dev.irlens.model.ir.Operand;
import dev.irlens.model.ir.Statement;
import org.jspecify.annotations.Nullable;

/** An instruction in its place in a function. */
public final class Inst {
  private final Statement.Instruction syntax;
  private final int base;
  private final Block block;
  private final int index;
  final @Nullable Local[] operands;
  @Nullable Local result;

  Inst(Statement.Instruction syntax, int base, Block block, int index) {
    this.syntax = syntax;
    this.base = base;
    this.block = block;
    this.index = index;
    this.operands = new Local[syntax.operands().size()];
  }

  /** The statement, whose offsets {@link #place} turns into the function's. */
  public Statement.Instruction syntax() {
    return syntax;
  }

  public Opcode opcode() {
    return syntax.opcode();
  }

  public Block block() {
    return block;
  }

  /** Its position among all instructions of the function. */
  public int index() {
    return index;
  }

  public @Nullable Local result() {
    return result;
  }

  /** What an operand names, if it is a local that is defined. */
  public @Nullable Local local(int operand) {
    return operand < operands.length ? operands[operand] : null;
  }

  public Operand operand(int operand) {
    return syntax.operands().get(operand);
  }

  public int operandCount() {
    return operands.length;
  }

  public Span place(Span span) {
    return span.shift(base);
  }

  public Span span() {
    return place(syntax.span());
  }

  /** The name of its result where one is written, and otherwise the opcode. */
  public Span nameSpan() {
    var definition = syntax.definition();
    return place(definition == null ? syntax.opcodeSpan() : definition.span());
  }
}
