package dev.irlens.server.query;

import dev.irlens.codegen.Measurement;
import dev.irlens.codegen.Tally;
import dev.irlens.codegen.TargetLayout;
import dev.irlens.codegen.VerifierBudget;
import dev.irlens.model.diagnostic.CallStack;
import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Severity;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.passes.coro.Frame;
import dev.irlens.passes.coro.Mistakes;
import dev.irlens.passes.hazard.Hazards;
import dev.irlens.passes.tool.Refusal;
import dev.irlens.passes.tool.ToolException;
import dev.irlens.passes.transform.Transform;
import dev.irlens.server.analysis.Results;
import dev.irlens.server.analysis.Run;
import dev.irlens.server.analysis.Stage;
import dev.irlens.server.settings.Choice;
import dev.irlens.server.work.Promise;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Puts the answers about each run together into its results. */
record RunReader(Scope scope, Stage last, Reports.Observer observer) {
  private static final int LONG_TEXT = 128 << 10;

  List<Results> readAll(Queries queries, List<Runs.Entry> entries) {
    return queries.each(entries, this::read);
  }

  /** Gives a finding that several runs agree on once, under the first of them. */
  static List<Results> once(List<Results> runs, UnaryOperator<List<Diagnostic>> wording) {
    var findings = new HashSet<Diagnostic>();
    var all = new ArrayList<Results>();
    for (var results : runs) {
      var run = results.run();
      var ownFindings =
          results.diagnostics().stream()
              .filter(each -> findings.add(each.withStack(CallStack.NONE)))
              .map(each -> each.withRun(run.id()))
              .toList();
      all.add(results.withDiagnostics(wording.apply(ownFindings)));
    }
    return all;
  }

  private Results read(Queries queries, Runs.Entry entry) {
    var text = queries.snapshot().text();
    var line =
        entry
            .choice()
            .lines()
            .runLine()
            .map(span -> text.position(span.start()).line() + 1)
            .orElse(null);
    var found =
        new ArrayList<>(last.includes(Stage.CODEGEN) ? entry.notices() : List.<Diagnostic>of());
    var frames = List.<Frame>of();
    var measurement = Measurement.NOTHING;
    try {
      observer.starts(Stage.TRANSFORM);
      found.addAll(ofPipeline(queries, entry));
      var insights = besideCodegen(queries, new Insights(entry.run(), scope));
      var risks = besideCodegen(queries, new Risks.Of(entry.run(), scope));
      try {
        if (entry.run().generatesCode() && last.includes(Stage.CODEGEN)) {
          observer.starts(Stage.CODEGEN);
          var layout = queries.fork(other -> layout(other, entry));
          tellFigures(queries, entry, line, insights);
          var generated = queries.ask(new Generated.Of(entry.run(), scope));
          measurement = generated.measurement();
          found.addAll(ofCodegen(generated, entry));
          queries.get(layout).ifPresent(found::add);
          found.addAll(unverified(queries, entry.run()));
        }
      } catch (ToolException e) {
        found.add(obstacle(e, entry.choice().lines().target(), queries));
      }
      frames = queries.get(insights).frames();
      found.addAll(queries.get(insights).diagnostics());
      var hazards = queries.get(risks);
      found.replaceAll(each -> Hazards.explainTimeout(each, hazards, queries.snapshot()));
      found.addAll(hazards);
      found.addAll(queries.ask(new AskedRemarks(entry.run(), scope)));
    } catch (ToolException e) {
      found.add(obstacle(e, entry.choice().lines().passes(), queries));
    }
    var extract = scope.of(queries.snapshot());
    var functions = extract.roots() == null ? extract.functions() : List.copyOf(extract.roots());
    var explained = Mistakes.explainCrashes(queries.snapshot(), functions, found);
    return new Results(
        entry.run(), line, explained, measurement.resources(), frames, measurement.spills());
  }

  /** Where all results come together, short work fills the gaps that {@code llc} leaves. */
  private <T> Promise<T> besideCodegen(Queries queries, Query<T> query) {
    return observer.awaitsFigures()
        ? queries.fork(other -> other.ask(query))
        : queries.guess(other -> other.ask(query));
  }

  /** Where the machine verifier or the tracing of spills would keep the figures back for long. */
  private void tellFigures(
      Queries queries,
      Runs.Entry entry,
      @Nullable Integer line,
      Promise<Transform.Insights> insights) {
    boolean slice = scope.roots() != null;
    if (!observer.awaitsFigures() || (!slice && queries.snapshot().text().length() < LONG_TEXT)) {
      return;
    }
    var figures =
        queries
            .ask(new Tallied(entry.run(), scope, List.of()))
            .map(Tally::resources)
            .orElse(List.of());
    if (figures.stream().anyMatch(each -> !slice || each.spillWeight() > 0)) {
      var frames = queries.get(insights).frames();
      observer.measures(new Results(entry.run(), line, List.of(), figures, frames, List.of()));
    }
  }

  private List<Diagnostic> unverified(Queries queries, Run run) {
    var budget =
        scope.roots() == null ? queries.ask(new Unverified(run)) : Optional.<VerifierBudget>empty();
    return budget.map(each -> each.notices(queries.job(run, scope))).orElse(List.of());
  }

  private List<Diagnostic> ofPipeline(Queries queries, Runs.Entry entry) {
    var transform = queries.ask(new Transformed.Of(entry.run(), scope)).transform();
    var choice = entry.choice().lines().passes();
    var found = new ArrayList<Diagnostic>();
    transform.diagnostics().forEach(each -> found.add(placed(each, choice)));
    var printed = transform.printed();
    var place = choice.orElse(queries.snapshot().text().line(0));
    for (var warning : printed.warnings()) {
      found.add(Diagnostic.of(Code.TOOLCHAIN, Severity.WARNING, place, "opt warns: " + warning));
    }
    // What the passes of a RUN line print is what that line is there to check.
    if (entry.choice().passesFrom() != Choice.Source.RUN_LINE) {
      printed.unread("opt", place).ifPresent(found::add);
    }
    return found;
  }

  private static List<Diagnostic> ofCodegen(Generated generated, Runs.Entry entry) {
    var choice = entry.choice();
    var found = new ArrayList<Diagnostic>();
    generated.diagnostics().forEach(each -> found.add(placed(each, choice.lines().target())));
    for (var each : generated.measurement().diagnostics()) {
      // A test of llc need not give assembly that another maker's assembler takes.
      boolean beyondTheTest =
          each.code() == Code.CODEGEN_ERROR && choice.targetFrom() == Choice.Source.RUN_LINE;
      found.add(beyondTheTest ? each.withSeverity(Severity.WARNING) : each);
    }
    found.replaceAll(each -> each.withTarget(entry.run().target().name()));
    return found;
  }

  /** A RUN line that gives the file straight to {@code llc} has no pass that goes by its layout. */
  private Optional<Diagnostic> layout(Queries queries, Runs.Entry entry) {
    boolean straight =
        entry.choice().passesFrom() == Choice.Source.RUN_LINE && entry.run().pipeline().isNone();
    return straight || scope.roots() != null
        ? Optional.empty()
        : TargetLayout.check(queries.job(entry.run(), scope))
            .map(each -> each.fix() == null ? onRunLine(each, entry) : each)
            .map(each -> each.withTarget(entry.run().target().name()));
  }

  private static Diagnostic onRunLine(Diagnostic found, Runs.Entry entry) {
    return found.movedTo(entry.choice().lines().runLine().orElse(found.span()), found.related());
  }

  /** A complaint about passes or a target belongs on the line that chose them. */
  private static Diagnostic placed(Diagnostic found, Optional<Span> choice) {
    return found.code() == Code.TOOLCHAIN && found.severity() != Severity.INFORMATION
        ? found.movedTo(choice.orElse(found.span()), found.related())
        : found;
  }

  private static Diagnostic obstacle(ToolException cause, Optional<Span> choice, Queries queries) {
    // A RUN line that would write a file is no fault of the text: lit may well run it.
    var severity = cause instanceof Refusal ? Severity.INFORMATION : Severity.ERROR;
    return Diagnostic.of(
        Code.TOOLCHAIN,
        severity,
        choice.orElse(queries.snapshot().text().line(0)),
        cause.getMessage());
  }
}
