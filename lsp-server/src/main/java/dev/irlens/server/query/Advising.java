package dev.irlens.server.query;

import com.google.common.collect.Iterables;
import dev.irlens.codegen.advice.ParameterAdvice;
import dev.irlens.codegen.advice.SpillAdvice;
import dev.irlens.codegen.backend.Gpu;
import dev.irlens.codegen.backend.Job;
import dev.irlens.codegen.backend.Occupancy;
import dev.irlens.codegen.backend.Resources;
import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Severity;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.names.Demangling;
import dev.irlens.passes.source.Extract;
import dev.irlens.passes.tool.ToolException;
import dev.irlens.server.analysis.Report;
import dev.irlens.server.analysis.Results;
import dev.irlens.server.analysis.Run;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Adds to the findings on GPU kernels what takes further runs to learn: the next step in occupancy,
 * and the cause and cure of spills. The figures do not wait for it.
 *
 * @param roots those of the slice that the results are of; none for the whole module
 */
public record Advising(@Nullable Set<Name> roots, Demangling names) {
  /** Those of the findings that it adds to. */
  public static final Set<Code> CODES = Set.of(Code.SPILL, Code.OCCUPANCY, Code.STACK_MEMORY);

  /** Each takes several compilations. */
  private static final int MOST_ADVISED = 8;

  public static Report ofWhole(Queries queries, Report report) {
    return report.withFindings(
        report.general(), new Advising(null, report.names()).of(queries, report.runs()));
  }

  /** For a module in parts, whose figures are there well before its spills are traced. */
  static List<Diagnostic> ahead(Queries queries, Run run) {
    if (!run.generatesCode()
        || !run.target().backend().isGpu()
        || queries.ask(new Transformed.ForCodegen(run, Scope.WHOLE)).isWhole()
        || queries.ask(new Unverified(run)).isPresent()) {
      return List.of();
    }
    var survivors = Transformed.job(queries, run, Scope.WHOLE).extract();
    return queries
        .ask(new Tallied(run, Scope.WHOLE, run.checks()))
        .map(tally -> remedies(queries, run, survivors, tally.resources()))
        .orElse(List.of());
  }

  public static boolean isWanted(List<Results> runs) {
    return runs.stream()
        .anyMatch(
            each ->
                !withoutSteps(each).isEmpty()
                    || !spilling(each.run(), each.resources()).isEmpty()
                    || each.diagnostics().stream().anyMatch(ParameterAdvice::isWanted));
  }

  public List<Results> of(Queries queries, List<Results> runs) {
    return isWanted(runs) ? queries.each(runs, this::advise) : runs;
  }

  private Results advise(Queries queries, Results results) {
    var run = results.run();
    if (!(run.target().backend() instanceof Gpu gpu) || !isWanted(List.of(results))) {
      return results;
    }
    var scope = new Scope(roots);
    var survivors = queries.ask(new Generated.Of(run, scope)).survivors();
    var steps = queries.fork(other -> nextSteps(gpu, results, other.job(run, scope).on(survivors)));
    var advice = remedies(queries, run, survivors, results.resources());
    var findings = new ArrayList<>(results.diagnostics());
    var copied = findings.stream().filter(ParameterAdvice::isWanted).limit(MOST_ADVISED).toList();
    var cured =
        queries.each(
            copied,
            (other, each) ->
                ParameterAdvice.added(
                    each, other.job(run, scope).on(survivors), results.resources()));
    findings.replaceAll(
        each -> copied.contains(each) ? names.in(cured.get(copied.indexOf(each))) : each);
    advice.forEach(each -> findings.replaceAll(finding -> amended(finding, names.in(each))));
    for (var each : Iterables.skip(spilling(run, results.resources()), MOST_ADVISED)) {
      var note = "No remedy was tried, as " + MOST_ADVISED + " other functions spill more.";
      var addition =
          Diagnostic.of(Code.SPILL, Severity.WARNING, survivors.spanOf(each.function()), note);
      findings.replaceAll(finding -> amended(finding, addition));
    }
    var resources = new ArrayList<Resources>();
    for (var each : results.resources()) {
      var before = each.occupancy();
      var step = queries.get(steps).get(each.symbol());
      if (before == null || step == null) {
        resources.add(each);
        continue;
      }
      var after = before.withNext(step);
      var place = survivors.spanOf(each.function());
      resources.add(each.withOccupancy(after));
      findings.replaceAll(
          finding ->
              finding.code() == Code.OCCUPANCY && finding.span().equals(place)
                  ? finding.withMessage(finding.message().replace(before.reason(), after.reason()))
                  : finding);
    }
    return new Results(
        run, results.line(), findings, resources, results.frames(), results.spills());
  }

  private static List<Diagnostic> remedies(
      Queries queries, Run run, Extract survivors, List<Resources> all) {
    var worst = spilling(run, all).stream().limit(MOST_ADVISED).toList();
    return queries.each(worst, (other, each) -> other.ask(new Remedy(run, survivors, each, all)));
  }

  private static Map<String, Occupancy.Step> nextSteps(Gpu gpu, Results results, Job job) {
    try {
      return gpu.nextSteps(withoutSteps(results), job);
    } catch (ToolException e) {
      // A step that cannot be confirmed is not given.
      return Map.of();
    }
  }

  private static Diagnostic amended(Diagnostic finding, Diagnostic addition) {
    if (finding.code() != Code.SPILL
        || !finding.span().equals(addition.span())
        || addition.message().isEmpty()) {
      return finding;
    }
    return finding
        .withMessage(finding.message() + "\n" + addition.message())
        .withRelated(addition.related())
        .withFix(addition.fix());
  }

  private static List<Resources> withoutSteps(Results results) {
    return ofTheText(results.run(), results.resources())
        .filter(
            each ->
                each.occupancy() != null
                    && each.occupancy().next() == null
                    && each.occupancy().limitedBy() != Occupancy.Limit.NOTHING)
        .toList();
  }

  /** The worst first. */
  private static List<Resources> spilling(Run run, List<Resources> all) {
    return ofTheText(run, all)
        .filter(SpillAdvice::isWanted)
        .sorted(Comparator.comparingLong(Resources::spillWeight).reversed())
        .toList();
  }

  private static Stream<Resources> ofTheText(Run run, List<Resources> all) {
    var backend = run.target().backend();
    return backend.isGpu() ? all.stream().filter(each -> each.isOfTheText(backend)) : Stream.of();
  }
}
