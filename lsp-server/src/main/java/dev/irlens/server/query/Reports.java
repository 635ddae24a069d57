package dev.irlens.server.query;

import dev.irlens.model.debug.DebugInfo;
import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Severity;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.lit.LitTest;
import dev.irlens.passes.lit.Template;
import dev.irlens.passes.names.Demangling;
import dev.irlens.passes.source.Extract;
import dev.irlens.passes.tool.ToolException;
import dev.irlens.passes.tool.Toolchain;
import dev.irlens.passes.verify.Verifier;
import dev.irlens.server.analysis.ModelStage;
import dev.irlens.server.analysis.Report;
import dev.irlens.server.analysis.Results;
import dev.irlens.server.analysis.Stage;
import dev.irlens.server.settings.Plan;
import dev.irlens.server.settings.SettingsException;
import dev.irlens.server.settings.UnknownRun;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Runs the stages in their order, each when those before it found no error. */
public final class Reports {
  private static final int LONG_TEXT = 256 << 10;

  /** Hears how the work goes. */
  public interface Observer {
    Observer NONE = new Observer() {};

    default void starts(Stage stage) {}

    /** Warnings that should not wait for the runs that they are about. */
    default void foresees(List<Diagnostic> warnings) {}

    default boolean awaitsFigures() {
      return false;
    }

    /** The figures and frames of one run, ahead of its findings. */
    default void measures(Results figures) {}

    /** The report but for the frames of its crashes, which can take long to name. */
    default void drafts(Report report) {}
  }

  /** The findings of the model and of LLVM. */
  public record Checked(List<Diagnostic> model, Report report) {}

  private Reports() {}

  /**
   * The whole module.
   *
   * @param only the id, or words of the ids, of the runs that are wanted; none for all
   */
  public static Checked whole(Queries queries, @Nullable String only, Observer observer) {
    return Language.of(queries.snapshot()).check(queries, only, observer);
  }

  static Checked ofModule(Queries queries, @Nullable String only, Observer observer) {
    var request = queries.request();
    boolean isLong = isLong(queries);
    // An editor has the model at hand, and waits for no grammar to load.
    boolean fromScratch = !observer.awaitsFigures();
    // Most texts are valid, so an idle core does not wait for the model or the verifier.
    var ahead =
        request.last().includes(Stage.TRANSFORM) && (isLong || fromScratch)
            ? queries.guess(other -> runAhead(other, only, observer))
            : null;
    if (ahead == null && request.last().includes(Stage.VERIFY)) {
      // A first run finds its tools while the parser loads.
      queries.guess(other -> other.toolchains(request.plan()));
    }
    // Of two cores, one is left to opt, which all else waits for.
    if (ahead == null || Runtime.getRuntime().availableProcessors() > 2) {
      queries.snapshot().parseAll();
    }
    var template = Template.of(queries.snapshot()).orElse(null);
    List<Diagnostic> model;
    if (template != null) {
      model = ModelStage.ofTemplate(template);
    } else if (isLong && fromScratch && isAccepted(queries)) {
      model = ModelStage.ofAccepted(queries.snapshot());
    } else {
      model = ModelStage.ofModule(queries.snapshot());
    }
    boolean unread =
        model.stream().anyMatch(each -> each.code() == Code.LIMIT || each.code() == Code.TOOLCHAIN);
    if (!request.last().includes(Stage.VERIFY) || unread) {
      return new Checked(model, Report.NONE);
    }
    if (ahead != null && !ahead.hasStarted() && !Diagnostic.anyError(model)) {
      // An editor keeps a core from guesses, but the verifier seldom rejects what the model takes.
      ahead.cancel();
      ahead = queries.fork(other -> runAhead(other, only, observer));
    }
    try {
      var plan = request.plan();
      observer.starts(Stage.VERIFY);
      var verdict =
          template == null
              ? queries.ask(Verdict.Of.asPlanned(queries, plan, model))
              : Verdict.ofTemplate(queries, plan, template);
      var stoppedAt = stoppedAt(model, verdict);
      boolean guessedRight =
          stoppedAt == null && verdict.toolchain().equals(queries.toolchains(plan).get(0));
      if (ahead != null && !(guessedRight && ahead.hasStarted())) {
        ahead.cancel();
      }
      var report = afterVerdict(queries, plan, verdict, stoppedAt, only, observer);
      return new Checked(model, symbolized(report, queries, plan, observer));
    } catch (UnknownRun e) {
      throw e;
    } catch (ToolException | SettingsException e) {
      var place = queries.snapshot().text().line(0);
      return new Checked(
          model,
          Report.of(
              null,
              List.of(Diagnostic.error(Code.TOOLCHAIN, place, String.valueOf(e.getMessage())))));
    }
  }

  private static boolean isAccepted(Queries queries) {
    if (!queries.request().last().includes(Stage.VERIFY)) {
      return false;
    }
    try {
      var plan = queries.request().plan();
      var llvm = queries.llvm(queries.toolchains(plan).get(0), plan.limit());
      return Verifier.accepts(Extract.whole(queries.snapshot()), llvm);
    } catch (ToolException | SettingsException e) {
      // The verdict meets it again, and says so.
      return false;
    }
  }

  /** The same, with the advice that takes further runs. */
  public static Checked advised(Queries queries, @Nullable String only, Observer observer) {
    if (queries.request().last().includes(Stage.CODEGEN) && isLong(queries)) {
      queries.guess(
          other ->
              other.each(
                  likelyRuns(other, only), (each, entry) -> Advising.ahead(each, entry.run())));
    }
    var checked = whole(queries, only, observer);
    return new Checked(checked.model, Advising.ofWhole(queries, checked.report));
  }

  /**
   * The runs on a slice of a text that the model accepts. Gives nothing if LLVM rejects the slice,
   * as only the whole module can say where.
   */
  public static Optional<List<Results>> slice(
      Queries queries, Set<Name> roots, Toolchain toolchain, Demangling names, Observer observer) {
    try {
      var plan = queries.request().plan();
      var scope = new Scope(roots);
      var runs = Runs.of(queries, plan, plan.choices(), toolchain);
      var results = new RunReader(scope, Stage.CODEGEN, observer).readAll(queries, runs.entries());
      boolean valid =
          results.stream().noneMatch(each -> Diagnostic.anyError(each.diagnostics()))
              || Verifier.accepts(
                  scope.of(queries.snapshot()), queries.llvm(toolchain, plan.limit()));
      return valid
          ? Optional.of(RunReader.once(results, inSourceTerms(queries.snapshot(), names)))
          : Optional.empty();
    } catch (ToolException | SettingsException e) {
      return Optional.empty();
    }
  }

  private static Report afterVerdict(
      Queries queries,
      Plan plan,
      Verdict verdict,
      @Nullable Stage stoppedAt,
      @Nullable String only,
      Observer observer) {
    var last = queries.request().last();
    var toolchain = verdict.toolchain();
    var runs =
        stoppedAt == null && last.includes(Stage.TRANSFORM)
            ? Runs.of(queries, plan, plan.choices(), toolchain).only(only)
            : Runs.NONE;
    var warnings =
        runs.entries().stream()
            .flatMap(entry -> entry.notices().stream())
            .filter(each -> each.severity() == Severity.WARNING)
            .distinct()
            .toList();
    if (!warnings.isEmpty()) {
      observer.foresees(warnings);
    }
    var demangled = queries.fork(other -> other.ask(new Demangled(toolchain)));
    if (!runs.entries().isEmpty()) {
      queries.guess(other -> other.ask(new Risks.InText(Scope.WHOLE)));
    }
    if (isLong(queries)) {
      runs.entries().forEach(entry -> Insights.guessAhead(queries, entry.run()));
    }
    var results = new RunReader(Scope.WHOLE, last, observer).readAll(queries, runs.entries());
    var test = runLines(queries, plan, toolchain);

    var merger = new RunLineFindings(test, LitTest.unmet(plan.script(), toolchain));
    var general = new LinkedHashSet<>(verdict.diagnostics());
    Notices.ofTemplate(queries.request(), plan).ifPresent(general::add);
    for (var refused : runs.refused()) {
      general.addAll(
          merger.ofRun(
              List.of(refused.reason()), refused.choice().lines().runLine().stream().toList()));
    }
    general.addAll(merger.ofLines(runs.entries(), results));
    var shown = new ArrayList<Results>();
    for (int i = 0; i < results.size(); i++) {
      var own = results.get(i);
      shown.add(
          own.withDiagnostics(merger.ofRun(own.diagnostics(), runs.entries().get(i).runLines())));
    }
    var names = queries.get(demangled);
    var wording = inSourceTerms(queries.snapshot(), names);
    return new Report(
        toolchain,
        stoppedAt,
        wording.apply(List.copyOf(general)),
        RunReader.once(shown, wording),
        test.results(),
        test.expectsErrors(plan.script()),
        names);
  }

  /** The bundled LLVM has no symbols but those by which it names its frames itself. */
  private static Report symbolized(Report report, Queries queries, Plan plan, Observer observer) {
    var toolchain = report.toolchain();
    if (toolchain == null
        || toolchain.origin() == Toolchain.Origin.BUNDLED
        || report.diagnostics().stream().allMatch(each -> each.stack().addresses().isEmpty())) {
      return report;
    }
    observer.drafts(report);
    var symbolizer = queries.symbolizer(toolchain, plan);
    UnaryOperator<List<Diagnostic>> named = all -> all.stream().map(symbolizer::named).toList();
    return report.withFindings(
        named.apply(report.general()),
        report.runs().stream()
            .map(run -> run.withDiagnostics(named.apply(run.diagnostics())))
            .toList());
  }

  /** Gives findings their source lines, and their functions the names that the source has. */
  private static UnaryOperator<List<Diagnostic>> inSourceTerms(
      Snapshot snapshot, Demangling names) {
    var debugInfo = new DebugInfo(snapshot);
    // The parser's and FileCheck's messages are about how the text is spelled.
    UnaryOperator<Diagnostic> named =
        each ->
            each.code() == Code.VERIFIER || each.code() == Code.FILECHECK ? each : names.in(each);
    return findings -> debugInfo.locate(findings.stream().map(named).toList());
  }

  /** They run despite errors, as a test may be about invalid input. */
  static LitTest runLines(Queries queries, Plan plan, Toolchain toolchain) {
    var request = queries.request();
    if (!request.trust().granted()) {
      return LitTest.skipped(plan.script(), "the workspace is not trusted");
    } else if (!request.last().includes(Stage.TRANSFORM) || plan.script().lines().isEmpty()) {
      return LitTest.skipped(plan.script(), "its stage does not run");
    }
    return LitTest.run(
        queries.snapshot(), plan.script(), request.file(), queries.llvm(toolchain, plan.limit()));
  }

  private static @Nullable Stage stoppedAt(List<Diagnostic> model, Verdict verdict) {
    if (Diagnostic.anyError(model)) {
      return Stage.MODEL;
    }
    return Diagnostic.anyError(verdict.diagnostics()) ? Stage.VERIFY : null;
  }

  /** The machine verifier is not to get ahead of figures that someone waits for. */
  private static List<Results> runAhead(Queries queries, @Nullable String only, Observer observer) {
    var last = observer.awaitsFigures() ? Stage.TRANSFORM : queries.request().last();
    return new RunReader(Scope.WHOLE, last, Observer.NONE)
        .readAll(queries, likelyRuns(queries, only));
  }

  /** The runs that follow if the first toolchain accepts the text. */
  private static List<Runs.Entry> likelyRuns(Queries queries, @Nullable String only) {
    var plan = queries.request().plan();
    var toolchain = queries.toolchains(plan).get(0);
    return Runs.of(queries, plan, plan.choices(), toolchain).only(only).entries();
  }

  private static boolean isLong(Queries queries) {
    return queries.snapshot().text().length() >= LONG_TEXT;
  }
}
