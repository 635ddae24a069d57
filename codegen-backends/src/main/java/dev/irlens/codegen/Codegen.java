package dev.irlens.codegen;

import static java.util.stream.Collectors.joining;

import dev.irlens.codegen.backend.Job;
import dev.irlens.codegen.backend.Resources;
import dev.irlens.codegen.backend.Spill;
import dev.irlens.codegen.spill.SpillFindings;
import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Severity;
import dev.irlens.passes.failure.Isolation;
import dev.irlens.passes.tool.Outcome;
import dev.irlens.passes.transform.Transform;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The result of the codegen stage for one target. */
public record Codegen(List<Resources> resources, List<Spill> spills, List<Diagnostic> diagnostics) {
  public static final String VERIFY = "-verify-machineinstrs";
  public static final Codegen NOTHING = new Codegen(List.of(), List.of(), List.of());
  private static final int LARGE_MODULE = 256 << 10;

  /** Compiles what the transform left, whose pipeline the job names. */
  public static Codegen run(Job whole, Transform transform) {
    var job = whole.on(transform.survivors());
    var module = transform.module().orElse(null);
    if (module == null) {
      return NOTHING;
    }
    // The machine verifier doubles the time of llc, so an idle core gets on with the figures.
    var processes = job.llvm().processes();
    Supplier<Optional<Codegen>> early =
        module.length > LARGE_MODULE && processes.hasIdleCore()
            ? processes.aside(
                () ->
                    job.llc(module, job.measuringFlags())
                        .success()
                        .map(outcome -> measure(job, outcome)))
            : Optional::empty;
    var isolated = isolate(job, module, List.of(VERIFY));
    var ready = early.get();
    var diagnostics = new LinkedHashSet<>(isolated.limit());
    isolated.culprits().forEach(culprit -> diagnostics.add(BackendErrors.explain(culprit, job)));
    // Plain llc compiles what only the machine verifier objects to, so those functions have figures
    // too.
    if (diagnostics.stream().anyMatch(each -> each.code() == Code.MACHINE_VERIFIER)) {
      var known = isolated.culprits().stream().map(Isolation.Culprit::function).toList();
      isolated = isolate(job, module, List.of());
      isolated.culprits().stream()
          .filter(culprit -> !known.contains(culprit.function()))
          .forEach(culprit -> diagnostics.add(BackendErrors.explain(culprit, job)));
    }
    var outcome = isolated.result();
    diagnostics.addAll(
        Warnings.read(
            Stream.concat(
                    isolated.culprits().stream().map(culprit -> culprit.failure().log()),
                    Stream.ofNullable(outcome).map(Outcome::errors))
                .collect(joining("\n")),
            job));
    var survivors = job.on(isolated.survivors());
    var measured =
        outcome == null
            ? NOTHING
            : ready
                .filter(any -> survivors.equals(job))
                .orElseGet(() -> measure(survivors, outcome));
    diagnostics.addAll(measured.diagnostics);
    return new Codegen(
        measured.resources,
        measured.spills,
        diagnostics.stream().map(each -> each.withTarget(job.target().name())).toList());
  }

  private static Codegen measure(Job job, Outcome outcome) {
    var compilation = job.read(outcome);
    var measured = job.target().backend().measure(compilation);
    var resources = compilation.resources(measured);
    var notes =
        measured.notes().stream()
            .map(
                note ->
                    Diagnostic.of(
                        Code.TOOLCHAIN, Severity.INFORMATION, job.extract().spanOf(null), note));
    var findings = new SpillFindings(compilation, resources);
    return new Codegen(
        resources,
        findings.spills(),
        Stream.concat(notes, findings.diagnostics().stream()).toList());
  }

  private static Isolation.Result<Outcome> isolate(Job job, byte[] module, List<String> more) {
    var flags = Stream.concat(job.measuringFlags().stream(), more.stream()).toList();
    return new Isolation<Outcome>(
            part ->
                part.equals(job.extract())
                    ? job.llc(module, flags)
                    : job.compile(part.bytes(), flags))
        .run(job.extract());
  }
}
