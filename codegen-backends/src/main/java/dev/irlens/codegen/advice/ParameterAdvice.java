package dev.irlens.codegen.advice;

import static java.util.Objects.requireNonNull;

import dev.irlens.codegen.backend.Bench;
import dev.irlens.codegen.backend.Candidate;
import dev.irlens.codegen.backend.Figure;
import dev.irlens.codegen.backend.Job;
import dev.irlens.codegen.backend.Resources;
import dev.irlens.codegen.spill.AddressUses;
import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Fix;
import dev.irlens.model.diagnostic.Tuning;
import dev.irlens.model.flow.Body;
import dev.irlens.model.flow.Local;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.tool.ToolException;
import java.util.ArrayList;
import java.util.List;

/** The cure for a {@code byval} parameter that is copied to local memory. */
public final class ParameterAdvice {
  private static final String GRID_CONSTANT = "\"nvvm.grid_constant\"";

  private ParameterAdvice() {}

  public static boolean isWanted(Diagnostic finding) {
    return finding.code() == Code.STACK_MEMORY && finding.message().contains(AddressUses.COPIED);
  }

  /**
   * The finding with what was seen to end the copy, or with the word that nothing did.
   *
   * @param all the figures of the run
   */
  public static Diagnostic added(Diagnostic finding, Job job, List<Resources> all) {
    var part = job.snapshot().functionAt(finding.span().start()).orElseThrow();
    var own =
        all.stream()
            .filter(
                each ->
                    each.isOfTheText(job.target().backend())
                        && requireNonNull(each.function()).equals(part.name()))
            .findFirst()
            .orElse(null);
    var parameter =
        Body.of(part).parameters().stream()
            .filter(each -> each.span().shift(part.start()).equals(finding.span()))
            .findFirst()
            .orElse(null);
    if (own == null || parameter == null) {
      return finding;
    }
    try {
      var candidates = candidates(job, requireNonNull(own.function()), parameter);
      var bench = Bench.of(job, List.of(own), all);
      for (var candidate : candidates) {
        var after = bench.with(candidate, own.symbol()).orElse(null);
        if (after != null && after.orZero(Figure.LOCAL_BYTES) < own.orZero(Figure.LOCAL_BYTES)) {
          var outcome =
              "the function takes "
                  + after.orZero(Figure.LOCAL_BYTES)
                  + " bytes of local memory on "
                  + own.label()
                  + ", and "
                  + candidate.obligation();
          return with(finding, "With " + candidate.change() + " " + outcome + ".")
              .withFix(new Fix.Tune(candidate.action() + ": " + outcome, candidate.tunings()));
        }
      }
      return with(
          finding,
          "No safe change ends the copy. A parameter stays in place where it is only loaded from.");
    } catch (ToolException e) {
      return with(finding, "No remedy was tried: " + e.getMessage());
    }
  }

  private static List<Candidate> candidates(Job job, Name function, Local parameter) {
    var candidates = new ArrayList<Candidate>();
    var uses = AddressUses.throughCalls(job.snapshot(), parameter);
    if (!uses.mayBeWritten()) {
      candidates.add(
          new Candidate(
              Candidate.Kind.PARAMETER,
              Candidate.Aim.SPEED,
              GRID_CONSTANT + " on " + parameter,
              "Set " + GRID_CONSTANT + " on " + parameter,
              "must then never write to the parameter, nor may its callees",
              List.of(new Tuning.ParameterAttribute(function, parameter.name(), GRID_CONSTANT))));
    }
    if (!uses.callees().isEmpty()) {
      candidates.add(Candidate.inlining(uses.callees()));
    }
    return candidates;
  }

  private static Diagnostic with(Diagnostic finding, String sentence) {
    return finding.withMessage(finding.message() + "\n" + sentence);
  }
}
