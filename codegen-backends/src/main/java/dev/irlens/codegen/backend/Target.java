package dev.irlens.codegen.backend;

import dev.irlens.passes.source.Adaptation;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A target as the tools are told of it.
 *
 * @param name the CPU, or the architecture where none is set
 * @param label the name, with the flags that tell it from the file's other runs
 * @param triple the one that {@code llc} compiles for
 * @param cpu none for the architecture's generic one
 * @param optFlags what makes {@code opt} work for the same target
 * @param machineFlags the triple, CPU and features that {@code llc} is given
 * @param llcFlags its further flags
 * @param adaptation what the text needs before it suits the target
 */
public record Target(
    String name,
    String label,
    Backend backend,
    String triple,
    @Nullable String cpu,
    List<String> optFlags,
    List<String> machineFlags,
    List<String> llcFlags,
    @Nullable Adaptation adaptation) {

  public List<String> arguments(List<String> more) {
    return Stream.of(machineFlags, llcFlags, more).flatMap(List::stream).toList();
  }

  public Target labelled(String other) {
    return new Target(
        name, other, backend, triple, cpu, optFlags, machineFlags, llcFlags, adaptation);
  }

  /** No real GPU runs such code, and it lacks the instructions that make code for one short. */
  public boolean isGenericGpu() {
    return cpu == null && backend.isGpu();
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
