package dev.irlens.server.query;

import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Severity;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Snapshot;
import dev.irlens.passes.lit.LitTest;
import dev.irlens.passes.lit.Template;
import dev.irlens.passes.names.Demangling;
import dev.irlens.passes.tool.ToolException;
import dev.irlens.passes.tool.Toolchain;
import dev.irlens.server.analysis.MirModel;
import dev.irlens.server.analysis.Report;
import dev.irlens.server.analysis.Results;
import dev.irlens.server.analysis.Run;
import dev.irlens.server.analysis.Stage;
import dev.irlens.server.settings.Plan;
import dev.irlens.server.settings.SettingsException;
import dev.irlens.server.settings.UnknownRun;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The stages of machine IR: the model, {@code llc} for each target, and the RUN lines. */
final class MirReports {
  private static final Pattern OF_ANOTHER_TARGET =
      Pattern.compile(
          "unknown (machine instruction|register) name|use of undefined register class");

  private final Queries queries;
  private final Snapshot snapshot;
  private final List<Diagnostic> model;
  private final Plan plan;

  private MirReports(Queries queries, List<Diagnostic> model) {
    this.queries = queries;
    this.model = model;
    snapshot = queries.snapshot();
    plan = queries.request().plan();
  }

  static Reports.Checked of(Queries queries, @Nullable String only, Reports.Observer observer) {
    var model = MirModel.of(queries.snapshot());
    if (!queries.request().last().includes(Stage.VERIFY)
        || MirModel.refusal(queries.snapshot()).isPresent()) {
      return new Reports.Checked(model, Report.NONE);
    }
    observer.starts(Stage.VERIFY);
    try {
      return new Reports.Checked(model, new MirReports(queries, model).report(only));
    } catch (UnknownRun e) {
      throw e;
    } catch (ToolException | SettingsException e) {
      var error =
          Diagnostic.error(
              Code.TOOLCHAIN, queries.snapshot().text().line(0), String.valueOf(e.getMessage()));
      return new Reports.Checked(model, Report.of(null, List.of(error)));
    }
  }

  /** Machine IR is tied to its version of LLVM, so no other is tried. */
  static Toolchain toolchain(Queries queries, Plan plan) {
    var toolchain = queries.toolchains(plan).get(0);
    if (!toolchain.has("llc")) {
      throw new ToolException(
          "There is no llc in "
              + toolchain.folder()
              + ", and only llc reads machine IR. Build it, or choose another toolchain.");
    }
    return toolchain;
  }

  private Report report(@Nullable String only) {
    var toolchain = toolchain(queries, plan);
    var runs = Runs.of(queries, plan, plan.choices(), toolchain).only(only);
    var lines = queries.fork(other -> Reports.runLines(other, plan, toolchain));
    var verdicts =
        queries.each(runs.entries(), (other, entry) -> other.ask(new MirAccepted(entry.run())));
    var test = queries.get(lines);
    var merger = new RunLineFindings(test, LitTest.unmet(plan.script(), toolchain));
    var general = new ArrayList<Diagnostic>();
    for (var refused : runs.refused()) {
      general.addAll(
          merger.ofRun(
              List.of(refused.reason()), refused.choice().lines().runLine().stream().toList()));
    }
    if (Template.isOne(plan.script())) {
      var message = Notices.TEMPLATE + ", so llc is given it only by those lines.";
      general.add(
          Diagnostic.of(Code.TOOLCHAIN, Severity.INFORMATION, snapshot.text().line(0), message));
    }
    var results = new ArrayList<Results>();
    var told = new HashSet<List<Object>>();
    var explained = new HashSet<Span>();
    for (int i = 0; i < verdicts.size(); i++) {
      var entry = runs.entries().get(i);
      // A further target on which the test wants llc to fail is no fault of the text.
      boolean expected = test.expectsErrors(plan.script()) || (i > 0 && wantsRejection(entry));
      var shown = new ArrayList<Diagnostic>();
      for (var each : merger.ofRun(verdicts.get(i).diagnostics(), entry.runLines())) {
        if (each.isError() && each.code() != Code.TOOLCHAIN) {
          explained.addAll(entry.runLines());
        }
        if (!repeatsTheModel(each) && told.add(List.of(each.span(), each.message()))) {
          boolean ofAll = verdicts.stream().allMatch(other -> other.diagnostics().contains(each));
          var worded = ofAll ? withAdvice(each, entry) : onTarget(each, entry.run());
          shown.add((expected ? excused(worded) : worded).withRun(entry.run().id()));
        }
      }
      var line =
          entry
              .choice()
              .lines()
              .runLine()
              .map(span -> snapshot.text().position(span.start()).line() + 1);
      results.add(
          new Results(entry.run(), line.orElse(null), shown, List.of(), List.of(), List.of()));
    }
    test.faults().forEach((line, faults) -> general.addAll(unexplained(line, faults, explained)));
    return new Report(
        toolchain,
        null,
        general,
        results,
        test.results(),
        test.expectsErrors(plan.script()),
        Demangling.NONE);
  }

  /** A line that fails because {@code llc} rejects the text has nothing to add. */
  private List<Diagnostic> unexplained(Span line, List<Diagnostic> faults, Set<Span> explained) {
    return explained.contains(line) && !wantsRejection(line) ? List.of() : faults;
  }

  private boolean wantsRejection(Runs.Entry entry) {
    return !entry.runLines().isEmpty() && entry.runLines().stream().allMatch(this::wantsRejection);
  }

  private boolean wantsRejection(Span runLine) {
    return plan.script().lines().stream()
        .anyMatch(line -> line.span().equals(runLine) && line.expectsRejection());
  }

  /**
   * The model tells all that is wrong with the embedded module, and {@code llc} the first of it.
   */
  private boolean repeatsTheModel(Diagnostic finding) {
    return finding.code() == Code.VERIFIER
        && model.stream().anyMatch(each -> each.isError() && lineOf(each) <= lineOf(finding));
  }

  private int lineOf(Diagnostic finding) {
    return snapshot.text().position(finding.span().start()).line();
  }

  private Diagnostic withAdvice(Diagnostic finding, Runs.Entry entry) {
    boolean unnamed =
        entry.choice().target() == null
            && entry.choice().llcFlags().isEmpty()
            && snapshot.setting("triple").isEmpty();
    if (!unnamed || !OF_ANOTHER_TARGET.matcher(finding.message()).lookingAt()) {
      return finding;
    }
    return finding.withMessage(
        finding.message()
            + "\nNo target is named, so llc reads the file as "
            + entry.run().target().name()
            + ". Name one with -mtriple on a RUN line, or with # irlens: target=gfx90a.");
  }

  private static Diagnostic onTarget(Diagnostic finding, Run run) {
    return finding
        .withMessage("On " + run.target().label() + ": " + finding.message())
        .withTarget(run.target().name());
  }

  private static Diagnostic excused(Diagnostic finding) {
    boolean ofTheText = finding.isError() && Query.areOfTheText(List.of(finding));
    return ofTheText ? finding.excused(Template.REJECTION_EXPECTED) : finding;
  }
}
