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
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.stream.Stream;

/** The result of the codegen stage for one target. */
public record Codegen(List<Resources> resources, List<Spill> spills, List<Diagnostic> diagnostics) {
  public static final String VERIFY = "-verify-machineinstrs";

  /** Compiles what the transform left, whose pipeline the job names. */
  public static Codegen run(Job whole, Transform transform) {
    var job = whole.on(transform.survivors());
    var module = transform.module().orElse(null);
    if (module == null) {
      return new Codegen(List.of(), List.of(), List.of());
    }
    var isolated = isolate(job, module, List.of(VERIFY));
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
    var resources = new ArrayList<Resources>();
    var spills = new ArrayList<Spill>();
    if (outcome != null) {
      var compilation = job.on(isolated.survivors()).read(outcome);
      var measured = job.target().backend().measure(compilation);
      resources.addAll(compilation.resources(measured));
      measured
          .notes()
          .forEach(
              note ->
                  diagnostics.add(
                      Diagnostic.of(
                          Code.TOOLCHAIN, Severity.INFORMATION, job.extract().spanOf(null), note)));
      var findings = new SpillFindings(compilation, resources);
      diagnostics.addAll(findings.diagnostics());
      spills.addAll(findings.spills());
    }
    return new Codegen(
        resources,
        spills,
        diagnostics.stream().map(each -> each.withTarget(job.target().name())).toList());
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
