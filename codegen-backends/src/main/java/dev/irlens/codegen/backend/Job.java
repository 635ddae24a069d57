package dev.irlens.codegen.backend;

import dev.irlens.model.diagnostic.Tuning;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.failure.Attempt;
import dev.irlens.passes.source.Extract;
import dev.irlens.passes.tool.Llvm;
import dev.irlens.passes.tool.Outcome;
import dev.irlens.passes.transform.Pipeline;
import dev.irlens.passes.verify.Verifier;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * All that one run of code generation depends on.
 *
 * @param vendorTools the folders in which to look for the tools of a GPU's maker
 */
public record Job(
    Extract extract, Pipeline pipeline, Target target, Llvm llvm, List<Path> vendorTools) {
  private static final String REMARKS = "result.yaml";

  public Job on(Extract other) {
    return new Job(other, pipeline, target, llvm, vendorTools);
  }

  /** Which run a figure is of, for a sentence. */
  public String title() {
    return title(target, pipeline);
  }

  public static String title(Target target, Pipeline pipeline) {
    return target.label() + (pipeline.isNone() ? " without opt" : " after " + pipeline.title());
  }

  public Snapshot snapshot() {
    return extract.snapshot();
  }

  /** The function of the text that a symbol in the output of {@code llc} comes from. */
  public Optional<Name> sourceOf(String symbol) {
    return extract.sourceOf(symbol).or(() -> extract.sourceOf(target.backend().nameOf(symbol)));
  }

  public Attempt<Outcome> llc(byte[] module, List<String> flags) {
    return Attempt.of("llc", llvm.run("llc", target.arguments(flags), module));
  }

  /** The pipeline and then {@code llc}, on the extract or on a copy of it. */
  public Attempt<Outcome> compile(byte[] text, List<String> flags) {
    return pipeline.prepare(snapshot(), text, llvm).then(module -> llc(module, flags));
  }

  /** The flags with which {@link #read} finds the figures. */
  public List<String> measuringFlags() {
    var remarks =
        List.of(
            "-pass-remarks-output=" + REMARKS,
            "-pass-remarks-filter=regalloc|prolog-?epilog|kernel-resource-usage");
    return Stream.concat(remarks.stream(), target.backend().reportingFlags().stream()).toList();
  }

  /**
   * Those for a run that is only tallied. A CPU's figures are all in the remarks, and with debug
   * information its assembly is several times as long as the text.
   *
   * @param checks the flag of the machine verifier, if that is to run
   */
  public List<String> tallyingFlags(List<String> checks) {
    var flags = new ArrayList<>(measuringFlags());
    flags.addAll(checks);
    if (!target.backend().isGpu()) {
      flags.add("-o=/dev/null");
    }
    return flags;
  }

  /**
   * The machine verifier alone, on a module whose figures come from another run. Told to stop at a
   * pass that no pipeline has, {@code llc} runs all its passes and is spared the assembly.
   */
  public Attempt<Outcome> verify(byte[] module, List<String> checks) {
    var flags = new ArrayList<>(checks);
    flags.addAll(List.of("-filetype=null", "-stop-before=mir-namer"));
    flags.addAll(Verifier.SPARED);
    return llc(module, flags);
  }

  public Compilation read(Outcome outcome) {
    return new Compilation(this, outcome.text(), Remarks.read(outcome.file(REMARKS)));
  }

  /** The same on the text with some tunings. */
  public Job tuned(List<Tuning> tunings) {
    return on(extract.in(snapshot().apply(Tunings.edits(snapshot(), tunings))));
  }

  /** Compiles the extract, for its figures. */
  public Attempt<Compilation> compile() {
    return compile(extract.bytes(), measuringFlags())
        .then(outcome -> new Attempt.Done<>(read(outcome)));
  }
}
