package dev.irlens.model.mir;

import dev.irlens.model.diagnostic.Span;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A machine basic block.
 *
 * @param index its place in the function, which is also the number that LLVM gives it
 * @param successors those of its list, or none if it leaves the list to LLVM
 * @param liveIns the physical registers of its list
 */
public record MirBlock(
    int index,
    MirToken label,
    Span span,
    @Nullable List<Mention> successors,
    List<String> liveIns,
    List<MirInstruction> instructions) {
  /** The mention that defines it. */
  public Mention number() {
    return Mention.in(label, Mention.Role.DEFINITION).get(0);
  }
}
