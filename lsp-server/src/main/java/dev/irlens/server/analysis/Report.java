package dev.irlens.server.analysis;

import com.google.common.collect.Iterables;
import com.google.common.collect.Ordering;
import dev.irlens.codegen.backend.Resources;
import dev.irlens.codegen.backend.Spill;
import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Severity;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.coro.Frame;
import dev.irlens.passes.lit.RunResult;
import dev.irlens.passes.lit.Template;
import dev.irlens.passes.names.Demangling;
import dev.irlens.passes.tool.Toolchain;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What LLVM said of a text. Only diagnostics and RUN lines hold offsets; the rest goes by names.
 *
 * @param toolchain none if none ran
 * @param stoppedAt the stage whose errors kept the runs from starting, if any did
 * @param general the findings that belong to no run
 * @param runs in the order in which the file or the settings ask for them
 * @param expectsErrors whether the file is a passing test of input that LLVM rejects
 */
public record Report(
    @Nullable Toolchain toolchain,
    @Nullable Stage stoppedAt,
    List<Diagnostic> general,
    List<Results> runs,
    List<RunResult> runLines,
    boolean expectsErrors,
    Demangling names) {

  public static final Report NONE = of(null, List.of());

  private static final Set<Code> REJECTIONS =
      EnumSet.of(
          Code.SYNTAX,
          Code.UNDEFINED,
          Code.REDEFINED,
          Code.TYPE,
          Code.SSA,
          Code.VERIFIER,
          Code.COROUTINE);

  public static Report of(@Nullable Toolchain toolchain, List<Diagnostic> diagnostics) {
    return new Report(toolchain, null, diagnostics, List.of(), List.of(), false, Demangling.NONE);
  }

  /** Whether a finding makes the module invalid, and so keeps the later stages from running. */
  static boolean isRejection(Diagnostic finding) {
    return finding.isError() && REJECTIONS.contains(finding.code());
  }

  public Report withFindings(List<Diagnostic> otherGeneral, List<Results> otherRuns) {
    return new Report(
        toolchain, stoppedAt, otherGeneral, otherRuns, runLines, expectsErrors, names);
  }

  public Report withRunLines(List<RunResult> others) {
    return new Report(toolchain, stoppedAt, general, runs, others, expectsErrors, names);
  }

  public List<Diagnostic> diagnostics() {
    return Stream.concat(general.stream(), ofAllRuns(Results::diagnostics).stream()).toList();
  }

  public List<Resources> resources() {
    return ofAllRuns(Results::resources);
  }

  /** Each once, however many runs agree on it. */
  public List<Frame> frames() {
    return ofAllRuns(Results::frames).stream().distinct().toList();
  }

  /** The runs that agree on a frame. It is shown under the first. */
  public List<Run> runsOf(Frame frame) {
    return runs.stream().filter(each -> each.frames().contains(frame)).map(Results::run).toList();
  }

  public List<Spill> spills() {
    return ofAllRuns(Results::spills);
  }

  /** The frame in the first run that has one. */
  public Optional<Frame> frameOf(@Nullable Name function) {
    return frames().stream().filter(frame -> frame.function().equals(function)).findFirst();
  }

  public Run runOf(Frame frame) {
    return runsOf(frame).get(0);
  }

  /** Only what stays true whatever becomes of the text and the settings. */
  public Report emptied() {
    return new Report(toolchain, null, List.of(), List.of(), List.of(), false, names);
  }

  /** All that the user gets of the model's findings and these, in the order of the text. */
  public List<Diagnostic> with(List<Diagnostic> model, Selection selection) {
    return sorted(selected(model, selection));
  }

  /**
   * So many of those findings: errors, then warnings, then the others, each the nearest to an
   * offset first.
   */
  public List<Diagnostic> nearest(
      List<Diagnostic> model, Selection selection, int offset, int most) {
    var order =
        Comparator.comparingLong(
            (Diagnostic each) -> {
              long gravity =
                  Math.min(
                      each.quiet() ? Severity.HINT.ordinal() : each.severity().ordinal(),
                      Severity.INFORMATION.ordinal());
              return (gravity << Integer.SIZE) + Math.abs(each.span().start() - offset);
            });
    return sorted(Ordering.from(order).leastOf(selected(model, selection), most));
  }

  private <T> List<T> ofAllRuns(Function<Results, List<T>> part) {
    return runs.stream().flatMap(each -> part.apply(each).stream()).toList();
  }

  private List<Diagnostic> selected(List<Diagnostic> model, Selection selection) {
    return selection.of(Iterables.transform(Iterables.concat(model, diagnostics()), this::excused));
  }

  private Diagnostic excused(Diagnostic finding) {
    return expectsErrors && isRejection(finding)
        ? finding.excused(Template.REJECTION_EXPECTED)
        : finding;
  }

  private static List<Diagnostic> sorted(List<Diagnostic> findings) {
    return findings.stream().sorted(Diagnostic.IN_TEXT_ORDER).toList();
  }
}
