package dev.irlens.codegen.backend;

import dev.irlens.model.diagnostic.Severity;
import dev.irlens.model.ir.Statement;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One family of targets. */
public interface Backend {
  /** The default triple of each of its architectures, by the first part of the triple. */
  Map<String, String> triples();

  /** What the names of its intrinsics and calling conventions start with. */
  List<String> prefixes();

  /** The id of its assembly language, for editors. */
  String language();

  boolean isGpu();

  /** Whether figures come from another maker's assembler. */
  default boolean measuresByAssembling() {
    return false;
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

  /** What IR written for no target, or another one, needs before it compiles for this family. */
  default String port(Statement statement, String text, int serial) {
    return text;
  }

  /** The figures of each function, by its symbol. */
  Measured measure(Compilation compilation);

  /** What to say of a function's spills, if it has any. */
  Optional<SpillReport> spills(Resources resources, Compilation compilation);

  /** Changes that may give a function more registers, the mildest first. */
  default List<Remedy> remedies(Resources resources, Compilation compilation) {
    return List.of();
  }

  /**
   * Figures, and what kept some from being measured.
   *
   * @param functions by symbol, in the order of the assembly
   */
  record Measured(Map<String, Map<Figure, Long>> functions, List<String> notes) {}

  /**
   * The first sentences of a {@code spill} diagnostic, without the function's name.
   *
   * @param toMemory whether there are spill slots to trace
   */
  record SpillReport(Severity severity, String text, boolean toMemory) {}

  /**
   * An attribute to try.
   *
   * @param promise what the function then promises or gives up
   */
  record Remedy(String attribute, String promise) {}

  /**
   * For a target whose registers LLVM does not allocate: where its own tools say a function spills
   * and reloads.
   */
  default List<Spill> spillsAfterLlvm(Resources resources, Compilation compilation) {
    return List.of();
  }
}
