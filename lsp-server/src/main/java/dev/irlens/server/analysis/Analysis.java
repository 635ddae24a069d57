package dev.irlens.server.analysis;

import dev.irlens.codegen.Codegen;
import dev.irlens.codegen.Targets;
import dev.irlens.codegen.backend.Job;
import dev.irlens.codegen.backend.Resources;
import dev.irlens.codegen.backend.Spill;
import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Severity;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.coro.Frame;
import dev.irlens.passes.coro.Mistakes;
import dev.irlens.passes.lit.LitTest;
import dev.irlens.passes.lit.RunResult;
import dev.irlens.passes.source.Extract;
import dev.irlens.passes.tool.Cancellation;
import dev.irlens.passes.tool.Llvm;
import dev.irlens.passes.tool.Refusal;
import dev.irlens.passes.tool.ToolException;
import dev.irlens.passes.tool.Toolchain;
import dev.irlens.passes.tool.Trust;
import dev.irlens.passes.transform.Transform;
import dev.irlens.passes.verify.Verifier;
import dev.irlens.server.settings.Plan;
import dev.irlens.server.settings.SettingsException;
import dev.irlens.server.settings.SettingsJson;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The stages that run LLVM, for one request. */
public final class Analysis {
  private final Engine engine;
  private final Request request;
  private final Snapshot snapshot;
  private final Cancellation cancellation;

  private record Checked(Verdict verdict, Report report) {}

  private record Stages(
      Plan.Origin origin, Transform transform, Transform.Insights insights, Codegen codegen) {}

  public Analysis(Engine engine, Request request, Cancellation cancellation) {
    this.engine = engine;
    this.request = request;
    this.snapshot = request.snapshot();
    this.cancellation = cancellation;
  }

  /**
   * Analyses the whole module, whose model has been checked. Each stage is announced as it starts.
   */
  public Report whole(List<Diagnostic> model, Consumer<Stage> progress) {
    if (!request.last().includes(Stage.VERIFY)
        || model.stream()
            .anyMatch(each -> each.code() == Code.LIMIT || each.code() == Code.TOOLCHAIN)) {
      return Report.NONE;
    }
    try {
      var plan = request.plan();
      boolean runsLines =
          request.trust().granted()
              && request.last().includes(Stage.TRANSFORM)
              && !plan.script().lines().isEmpty();
      var idle =
          RunResult.skipAll(
              plan.script(),
              request.trust().granted()
                  ? "its stage does not run"
                  : "the workspace is not trusted");
      progress.accept(Stage.VERIFY);
      var checked = cancellation.within(early -> verifyAndCompile(plan, model, early, progress));
      var verdict = checked.verdict;
      var report = checked.report;
      var test =
          runsLines
              ? LitTest.run(snapshot, plan.script(), request.file(), verdict.llvm())
              : new LitTest(idle, List.of());
      var diagnostics = new ArrayList<>(verdict.diagnostics());
      var unmet = LitTest.unmet(plan.script(), verdict.llvm().toolchain());
      report.diagnostics().stream()
          .filter(each -> !toldByRunLine(each, test))
          .forEach(
              each ->
                  diagnostics.add(
                      unmet.isPresent() && each.code() == Code.TOOLCHAIN && each.isError()
                          ? each.excused("It is not meant for this LLVM: " + unmet.get() + ".")
                          : each));
      test.diagnostics().stream().filter(each -> !repeats(each, report)).forEach(diagnostics::add);
      return new Report(
          verdict.llvm().toolchain(),
          diagnostics.stream().distinct().toList(),
          report.resources(),
          report.frames(),
          report.spills(),
          test.results(),
          test.expectsErrors(plan.script()));
    } catch (ToolException | SettingsException e) {
      return Report.of(null, List.of(obstacle(e)));
    }
  }

  /**
   * Analyses one function with what it uses. Gives nothing if LLVM rejects the slice, as only the
   * whole module can say where.
   */
  public Optional<Report> slice(Name function, Toolchain toolchain) {
    try {
      var plan = request.plan();
      var llvm = llvm(toolchain, plan);
      var slice = Extract.whole(snapshot).slice(List.of(function));
      return Optional.of(compile(plan, slice, llvm, stage -> {}))
          .filter(
              report ->
                  !Diagnostic.anyError(report.diagnostics()) || Verifier.accepts(slice, llvm));
    } catch (ToolException | SettingsException e) {
      return Optional.empty();
    }
  }

  /**
   * The jobs of a valid module, the primary one first. Whatever stands in their way is thrown as a
   * {@link ToolException}.
   */
  public List<Job> jobs() {
    var plan = request.plan();
    var model = ModelStage.run(snapshot);
    var verdict = Diagnostic.anyError(model) ? null : Verdict.of(snapshot, candidates(plan));
    var error =
        (verdict == null ? model : verdict.diagnostics())
            .stream().filter(Diagnostic::isError).findFirst();
    if (verdict == null || error.isPresent()) {
      throw new ToolException(
          "The module has an error on line "
              + (snapshot.text().position(error.orElseThrow().span().start()).line() + 1)
              + ": "
              + error.orElseThrow().message());
    }
    return Stream.concat(Stream.of(plan.primary()), plan.runs().stream())
        .distinct()
        .map(run -> job(run, plan, Extract.whole(snapshot), verdict.llvm()))
        .toList();
  }

  /** The files besides the text that a report depends on: settings, tools and plugins. */
  public List<Path> dependencies(Report report) {
    var files = new ArrayList<Path>();
    var file = request.file();
    if (file != null) {
      Stream.iterate(file.getParent(), Objects::nonNull, Path::getParent)
          .map(folder -> folder.resolve(SettingsJson.FILE))
          .filter(
              each ->
                  Files.exists(each)
                      || request.trust().workspace().stream().anyMatch(each::startsWith))
          .forEach(files::add);
    }
    var toolchain = report.toolchain();
    if (toolchain != null && request.trust().granted()) {
      Stream.of("opt", "llc").flatMap(tool -> toolchain.tool(tool).stream()).forEach(files::add);
      request.plan().runs().stream()
          .flatMap(run -> Llvm.plugins(run.pipeline().flags()))
          .filter(File::isFile)
          .map(File::toPath)
          .forEach(files::add);
    }
    return files;
  }

  /** A C++ or Rust name as its source has it. */
  public Optional<String> demangle(Name name, @Nullable Toolchain toolchain) {
    try {
      return toolchain == null
              || !toolchain.has("llvm-cxxfilt")
              || !name.plain().matches("_[ZR][\\w.$]{1,10000}")
          ? Optional.empty()
          : Optional.of(
                  new Llvm(toolchain, engine.processes(), Duration.ofSeconds(2), cancellation)
                      .ask("llvm-cxxfilt", List.of(name.plain()))
                      .text()
                      .strip())
              .filter(text -> !text.isEmpty() && !text.equals(name.plain()));
    } catch (ToolException e) {
      return Optional.empty();
    }
  }

  /** Most texts are valid, so for a long one an idle core does not wait for the verdict. */
  private Checked verifyAndCompile(
      Plan plan, List<Diagnostic> model, Cancellation early, Consumer<Stage> progress) {
    var error = model.stream().filter(Diagnostic::isError).min(Diagnostic.IN_TEXT_ORDER);
    if (error.isPresent()) {
      return new Checked(Verdict.before(error.get(), snapshot, candidates(plan)), Report.NONE);
    }
    boolean compiles = request.last().includes(Stage.TRANSFORM);
    var whole = Extract.whole(snapshot);
    var likeliest =
        new Llvm(candidates(plan).get(0).toolchain(), engine.processes(), plan.limit(), early);
    var ahead =
        compiles && snapshot.text().length() >= Engine.LONG_TEXT && engine.processes().hasIdleCore()
            ? engine.processes().aside(() -> compile(plan, whole, likeliest, progress))
            : null;
    var verdict = Verdict.of(snapshot, candidates(plan));
    if (!compiles || Diagnostic.anyError(verdict.diagnostics())) {
      return new Checked(verdict, Report.NONE);
    } else if (ahead != null && verdict.llvm().toolchain().equals(likeliest.toolchain())) {
      return new Checked(verdict, ahead.get());
    }
    early.cancel();
    try {
      return new Checked(verdict, compile(plan, whole, verdict.llvm(), progress));
    } catch (Refusal e) {
      var notice =
          Diagnostic.of(
              Code.TOOLCHAIN, Severity.INFORMATION, snapshot.text().line(0), e.getMessage());
      return new Checked(verdict, Report.of(verdict.llvm().toolchain(), List.of(notice)));
    }
  }

  private List<Llvm> candidates(Plan plan) {
    // A folder that the user names on the command line is no choice of the file's author.
    var trust =
        request.flags().llvm() != null && !plan.llvm().matches("auto|\\d+")
            ? new Trust(true, List.of())
            : request.trust();
    return engine.toolchains().choose(plan.llvm(), request.file(), trust).stream()
        .map(toolchain -> llvm(toolchain, plan))
        .toList();
  }

  private Llvm llvm(Toolchain toolchain, Plan plan) {
    return new Llvm(toolchain, engine.processes(), plan.limit(), cancellation);
  }

  private Job job(Plan.Run run, Plan plan, Extract extract, Llvm llvm) {
    var targets = new Targets(snapshot, llvm);
    var target =
        run.target() == null || !llvm.toolchain().has("llc")
            ? targets.plain(run.llcFlags())
            : targets.named(run.target(), run.llcFlags());
    var pipeline =
        run.target() == null ? run.pipeline() : run.pipeline().withFlags(target.machineFlags());
    boolean hasRunFlags = request.trust().granted() && !plan.script().lines().isEmpty();
    var tools = hasRunFlags ? llvm.confined() : llvm;
    return new Job(
        extract.adapted(target.adaptation()), pipeline, target, tools, plan.vendorTools());
  }

  private Report compile(Plan plan, Extract extract, Llvm llvm, Consumer<Stage> progress) {
    var diagnostics = new LinkedHashSet<Diagnostic>();
    var jobs = new LinkedHashMap<Job, Plan.Run>();
    for (var run : plan.runs()) {
      try {
        jobs.merge(
            job(run, plan, extract, llvm),
            run,
            (first, later) -> first.generatesCode() ? first : later);
      } catch (ToolException e) {
        diagnostics.add(placed(obstacle(e), plan.originOf(run).target()));
      }
    }
    var noCodegen = llvm.toolchain().whyNoCodegen();
    if (noCodegen.isPresent()
        && request.last().includes(Stage.CODEGEN)
        && plan.runs().stream().anyMatch(Plan.Run::generatesCode)) {
      diagnostics.add(
          Diagnostic.of(
              Code.TOOLCHAIN, Severity.WARNING, snapshot.text().line(0), noCodegen.get()));
    }
    var resources = new LinkedHashSet<Resources>();
    var frames = new LinkedHashMap<Name, Frame>();
    var spills = new ArrayList<Spill>();
    for (var stages :
        engine.each(
            List.copyOf(jobs.entrySet()),
            job -> stages(job.getKey(), job.getValue(), plan, progress))) {
      stages
          .transform
          .diagnostics()
          .forEach(each -> diagnostics.add(placed(each, stages.origin.passes())));
      stages
          .codegen
          .diagnostics()
          .forEach(each -> diagnostics.add(placed(each, stages.origin.target())));
      diagnostics.addAll(stages.insights.diagnostics());
      stages.insights.frames().forEach(frame -> frames.putIfAbsent(frame.function(), frame));
      resources.addAll(stages.codegen.resources());
      spills.addAll(stages.codegen.spills());
    }
    var functions = extract.roots() == null ? extract.functions() : List.copyOf(extract.roots());
    return new Report(
        llvm.toolchain(),
        Mistakes.explainCrashes(snapshot, functions, List.copyOf(diagnostics)),
        List.copyOf(resources),
        List.copyOf(frames.values()),
        spills,
        List.of(),
        false);
  }

  private Stages stages(Job job, Plan.Run run, Plan plan, Consumer<Stage> progress) {
    boolean generatesCode = run.generatesCode() && request.last().includes(Stage.CODEGEN);
    progress.accept(Stage.TRANSFORM);
    var transform = Transform.run(job.extract(), job.pipeline(), generatesCode, job.llvm());
    var insights = engine.processes().aside(() -> transform.insights(job.pipeline(), job.llvm()));
    progress.accept(generatesCode ? Stage.CODEGEN : Stage.TRANSFORM);
    var codegen =
        generatesCode && job.llvm().toolchain().has("llc")
            ? Codegen.run(job, transform)
            : Codegen.NOTHING;
    return new Stages(plan.originOf(run), transform, insights.get(), codegen);
  }

  /** A refusal of passes or a target belongs on the line that chose them. */
  private static Diagnostic placed(Diagnostic found, Optional<Span> choice) {
    return found.code() == Code.TOOLCHAIN && found.isError()
        ? found.movedTo(choice.orElse(found.span()), found.related())
        : found;
  }

  /** A RUN line that ran reports by itself that a tool refused it. */
  private static boolean toldByRunLine(Diagnostic found, LitTest test) {
    return found.code() == Code.TOOLCHAIN
        && found.isError()
        && test.diagnostics().stream()
            .anyMatch(each -> each.code() == Code.RUN_LINE && each.span().equals(found.span()));
  }

  /** A RUN line crashes just as the pipeline that was read from it, which also says where. */
  private static boolean repeats(Diagnostic ofRunLine, Report report) {
    return (ofRunLine.code() == Code.PASS_CRASH || ofRunLine.code() == Code.CODEGEN_ERROR)
        && report.diagnostics().stream()
            .anyMatch(
                each ->
                    each.isError()
                        && (each.code() == ofRunLine.code()
                            || each.code() == Code.COROUTINE
                            || each.code() == Code.MACHINE_VERIFIER));
  }

  private Diagnostic obstacle(RuntimeException cause) {
    return Diagnostic.error(
        Code.TOOLCHAIN, snapshot.text().line(0), String.valueOf(cause.getMessage()));
  }
}
