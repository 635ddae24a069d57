package dev.irlens.codegen.backend;

import dev.irlens.passes.source.Site;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** A family of GPUs, whose kernels share registers and memory among their waves. */
public interface Gpu extends Backend {
  /** A kernel that wants more shared memory than the target has. */
  record Excess(String symbol, long bytes, long limit) {}

  @Override
  default boolean isGpu() {
    return true;
  }

  /** What its maker calls address space 3, for a sentence. */
  String sharedMemoryName();

  /** Reads a tool's complaint, if it is of too much shared memory. */
  Optional<Excess> excessIn(String message);

  /** What the registers that limit its kernels are called. */
  String registerName();

  /** Where its pressure is counted, for a sentence. */
  String pressureSource();

  /**
   * The pressure in each function of a module that is ready for {@code llc}, by symbol. What stands
   * in the way is thrown as a {@link ToolException}.
   *
   * @param sites reads the location in a line of the tools' output
   */
  Map<String, MachinePressure> pressure(
      Job job, byte[] module, Function<String, Optional<Site>> sites);

  default boolean countsInMachineIr() {
    return false;
  }

  /**
   * The pressure in each function of machine IR as it stands, by name, where the back end counts
   * it.
   */
  default Map<String, CountedFunction> pressureOfMachineIr(Job job, byte[] machineIr) {
    return Map.of();
  }

  /**
   * None on a GPU that is not known here.
   *
   * @param header of the function as {@code llc} gets it
   */
  Optional<RegisterLimit> limit(Resources resources, Header header, Compilation compilation);

  /** The changes to a kernel's attributes to try. Within a kind, the mildest come first. */
  List<Candidate> candidates(Resources kernel, Compilation compilation);

  /** By symbol, the steps to a higher occupancy that take further runs to confirm. */
  default Map<String, Occupancy.Step> nextSteps(List<Resources> kernels, Job job) {
    return Map.of();
  }
}
