package dev.irlens.model.flow;

import dev.irlens.model.diagnostic.Span;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A basic block. */
public final class Block {
  private final Local label;
  private final int index;
  final List<Inst> instructions = new ArrayList<>();
  final List<Block> successors = new ArrayList<>(2);
  final List<Block> predecessors = new ArrayList<>(2);

  Block(Local label, int index) {
    this.label = label;
    this.index = index;
  }

  public Local label() {
    return label;
  }

  public int index() {
    return index;
  }

  public List<Inst> instructions() {
    return Collections.unmodifiableList(instructions);
  }

  /** One for each edge, so a block may stand here twice. */
  public List<Block> successors() {
    return Collections.unmodifiableList(successors);
  }

  /** One for each edge, so a block may stand here twice. */
  public List<Block> predecessors() {
    return Collections.unmodifiableList(predecessors);
  }

  public boolean branchesTo(Block other) {
    return successors.size() < other.predecessors.size()
        ? successors.contains(other)
        : other.predecessors.contains(this);
  }

  public @Nullable Inst last() {
    return instructions.isEmpty() ? null : instructions.get(instructions.size() - 1);
  }

  public boolean isTerminated() {
    var last = last();
    return last != null && last.opcode().isTerminator();
  }

  /** From its label to the end of its last instruction. */
  public Span span() {
    var last = last();
    return last == null
        ? label.span()
        : new Span(
            Math.min(label.span().start(), instructions.get(0).span().start()), last.span().end());
  }

  @Override
  public String toString() {
    return label.toString();
  }
}
