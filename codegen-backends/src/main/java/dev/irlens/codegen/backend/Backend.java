package dev.irlens.codegen.backend;

import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Severity;
import dev.irlens.model.ir.Statement;
import dev.irlens.passes.parts.Partition;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** One family of targets. */
public interface Backend {
  /** The default triple of each of its architectures, by the first part of the triple. */
  Map<String, String> triples();

  /** What the names of its intrinsics and calling conventions start with. */
  List<String> prefixes();

  /** The id of its assembly language, for editors. */
  String language();

  boolean isGpu();

  /** The architecture that a CPU of such a name belongs to, if the name tells. */
  default Optional<String> architectureOf(String cpu) {
    return Optional.empty();
  }

  /** The CPU that a triple names. */
  default Optional<String> cpuIn(String triple) {
    return Optional.empty();
  }

  /** For a triple in a later LLVM's spelling, the one that every version takes. It names no CPU. */
  default Optional<String> olderSpelling(String triple) {
    return Optional.empty();
  }

  /** Of the features that functions have, the one that only counts when {@code llc} is given it. */
  default Optional<String> moduleFeature(Collection<String> features) {
    return Optional.empty();
  }

  /** Whether LLVM means its code to pass the machine verifier. Some back ends opt out. */
  default boolean passesMachineVerifier(String triple) {
    return true;
  }

  /** Whether a function's figures depend on nothing but what {@link #tie} keeps with it. */
  default boolean compilesInParts() {
    return false;
  }

  /** Keeps together what this back end does not compile each on its own. */
  default void tie(Partition partition) {}

  /** Whether figures come from another maker's assembler. */
  default boolean measuresByAssembling() {
    return false;
  }

  /** For such a family, what shows the machine code. */
  default Optional<Disassembler> disassembler(Job job) {
    return Optional.empty();
  }

  /** Flags that make {@code llc} report more, and change no code. */
  default List<String> reportingFlags() {
    return List.of();
  }

  /**
   * The flag that stops {@code llc} where stack objects and spills can be read, in each spelling
   * that LLVM has had.
   */
  default List<String> stopFlags() {
    return List.of("-stop-before=prologepilog", "-stop-before=prolog-epilog");
  }

  /** The name in the IR of a symbol that the back end has made fit for its assembler. */
  default String nameOf(String symbol) {
    return symbol;
  }

  /**
   * The smallest registers that one of machine IR is made of, under one name for all their aliases.
   */
  default List<String> registerParts(String register) {
    return List.of(register);
  }

  /** What finds the physical registers in its assembly. */
  Pattern registers();

  /** What IR written for no target, or another one, needs before it compiles for this family. */
  default String port(Statement statement, String text, int serial) {
    return text;
  }

  /** The figures of each function, by its symbol. */
  Measured measure(Compilation compilation);

  /** What to say of a function's spills, if it has any. */
  Optional<SpillReport> spills(Resources resources, Compilation compilation);

  /**
   * Figures, and what the tool that gave them objects to.
   *
   * @param functions by symbol, in the order of the assembly
   * @param kernels by symbol, the occupancy of those whose cause is known
   */
  record Measured(
      Map<String, Map<Figure, Long>> functions,
      Map<String, Occupancy> kernels,
      List<Objection> objections) {}

  /**
   * What another maker's assembler says.
   *
   * @param line of the assembly, counting from 1; 0 for none
   */
  record Objection(Code code, Severity severity, int line, String text) {
    public static Objection note(String text) {
      return new Objection(Code.TOOLCHAIN, Severity.INFORMATION, 0, text);
    }

    public boolean isNote() {
      return equals(note(text));
    }
  }

  /**
   * The first sentences of a {@code spill} diagnostic, without the function's name.
   *
   * @param toMemory whether there are spill slots to trace
   */
  record SpillReport(Severity severity, String text, boolean toMemory) {}

  /**
   * For a target whose registers LLVM does not allocate: where its own tools say a function spills
   * and reloads.
   */
  default List<Spill> spillsAfterLlvm(Resources resources, Compilation compilation) {
    return List.of();
  }
}
