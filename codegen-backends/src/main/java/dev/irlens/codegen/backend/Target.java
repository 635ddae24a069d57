package dev.irlens.codegen.backend;

import dev.irlens.passes.source.Adaptation;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A target as the tools are told of it.
 *
 * @param name the CPU, or the architecture where none is set
 * @param machineFlags the triple, CPU and features that the file does not state itself, for {@code
 *     opt} and {@code llc}
 * @param llcFlags further flags for {@code llc} alone
 * @param adaptation what the text needs before it suits the target
 * @param unflaggedCpu the CPU that only the functions name
 */
public record Target(
    String name,
    Backend backend,
    List<String> machineFlags,
    List<String> llcFlags,
    @Nullable Adaptation adaptation,
    @Nullable String unflaggedCpu) {
  /**
   * A GPU's assembly names its CPU once for the module. No assembler takes it unless llc has that
   * from a flag.
   */
  public Target forAssembler() {
    return unflaggedCpu == null || !backend.isGpu()
        ? this
        : new Target(
            name,
            backend,
            Stream.concat(machineFlags.stream(), Stream.of("-mcpu=" + unflaggedCpu)).toList(),
            llcFlags,
            adaptation,
            null);
  }

  public List<String> arguments(List<String> more) {
    return Stream.of(machineFlags, llcFlags, more).flatMap(List::stream).toList();
  }

  /** The name with the flags that tell it from another run for the same CPU. */
  public String label() {
    return llcFlags.isEmpty() ? name : name + " " + String.join(" ", llcFlags);
  }

  /** Whether the fast register allocator runs, which reports nothing. */
  public boolean isUnoptimised() {
    return llcFlags.stream()
        .anyMatch(
            flag ->
                flag.matches(
                    "--?(O=?0|regalloc=(?!greedy|default).*|optimize-regalloc=(0|false))"));
  }
}
