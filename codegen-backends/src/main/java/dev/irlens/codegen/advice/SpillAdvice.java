package dev.irlens.codegen.advice;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import dev.irlens.codegen.backend.Bench;
import dev.irlens.codegen.backend.Candidate;
import dev.irlens.codegen.backend.Figure;
import dev.irlens.codegen.backend.Gpu;
import dev.irlens.codegen.backend.Job;
import dev.irlens.codegen.backend.Resources;
import dev.irlens.codegen.pressure.Pressure;
import dev.irlens.codegen.pressure.PressureReader;
import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Fix;
import dev.irlens.model.diagnostic.Severity;
import dev.irlens.model.document.Text;
import dev.irlens.passes.tool.ToolException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a {@code spill} finding says of its cause and its cure. */
public final class SpillAdvice {
  private static final String PEAK = "Register pressure peaks here.";
  private static final Pattern LINE =
      Pattern.compile("(?m)(^Pressure peaks at \\d+ \\w+ on line )\\d+");

  private final Job job;
  private final Gpu gpu;
  private final List<String> sentences = new ArrayList<>();
  private final List<Diagnostic.Related> related = new ArrayList<>();
  private @Nullable Fix fix;

  private SpillAdvice(Job job, Gpu gpu) {
    this.job = job;
    this.gpu = gpu;
  }

  /** Whether a function spills the registers that pressure is counted in. */
  public static boolean isWanted(Resources resources) {
    return resources.orZero(Figure.VGPR_SPILLS)
            + resources.orZero(Figure.SPILLS)
            + resources.orZero(Figure.SPILL_STORE_BYTES)
        > 0;
  }

  /**
   * What is to be added to the finding on a function.
   *
   * @param all the figures of the run
   */
  public static Diagnostic of(Job job, Gpu gpu, Resources resources, List<Resources> all) {
    var advice = new SpillAdvice(job, gpu);
    try {
      var bench = Bench.of(job, List.of(resources), all);
      var pressure = advice.explain(bench, resources);
      var kernels = Bench.kernelsOf(resources, job, all);
      if (kernels.size() == 1 && Trials.spilled(kernels.get(0)) > 0) {
        advice.cure(new Trials(bench, gpu, kernels.get(0), pressure), kernels.get(0), resources);
      }
    } catch (ToolException e) {
      advice.sentences.add("No remedy was tried: " + e.getMessage());
    }
    return Diagnostic.of(
            Code.SPILL,
            Severity.WARNING,
            job.extract().spanOf(resources.function()),
            String.join("\n", advice.sentences))
        .withRelated(advice.related)
        .withFix(advice.fix);
  }

  /** A finding that has moved, with the line that its peak is now on. */
  public static Diagnostic renumbered(Diagnostic finding, Text text) {
    for (var place :
        finding.code() == Code.SPILL ? finding.related() : List.<Diagnostic.Related>of()) {
      if (place.message().equals(PEAK)) {
        int line = text.position(place.span().start()).line() + 1;
        return finding.withMessage(LINE.matcher(finding.message()).replaceFirst("$1" + line));
      }
    }
    return finding;
  }

  private @Nullable Pressure explain(Bench bench, Resources resources) {
    Pressure pressure;
    try {
      pressure = new PressureReader(bench, gpu).of(resources).orElse(null);
    } catch (ToolException e) {
      sentences.add(
          "Its register pressure is not known: "
              + CharMatcher.is('.').trimTrailingFrom(e.getMessage())
              + ".");
      return null;
    }
    if (pressure != null) {
      describe(pressure);
    }
    return pressure;
  }

  private void describe(Pressure pressure) {
    var snapshot = job.snapshot();
    var peak = "Pressure peaks at " + pressure.peak() + " " + pressure.unit();
    var place =
        pressure.peakAt() == null ? null : pressure.peakAt().nameSpan(snapshot).orElse(null);
    if (place != null) {
      related.add(new Diagnostic.Related(PEAK, place));
      peak += " on line " + (snapshot.text().position(place.start()).line() + 1);
    }
    peak +=
        pressure.inMemory() > 0 ? ", with " + pressure.inMemory() + " more in local memory." : ".";
    var largest = pressure.live().stream().findFirst().filter(Pressure.Group::named).orElse(null);
    sentences.add(largest == null ? peak : peak + " " + share(largest));
    if (pressure.limit() != null) {
      sentences.add(pressure.limit().sentence() + toGo(pressure, largest) + ".");
    }
  }

  private static String share(Pressure.Group group) {
    var sentence =
        "Of those, "
            + group.registers()
            + (group.registers() == 1 ? " holds " : " hold ")
            + group.description()
            + ".";
    return sentence.replaceFirst("(holds?) probably", "probably $1");
  }

  private static String toGo(Pressure pressure, Pressure.@Nullable Group largest) {
    long excess = pressure.excess();
    if (excess == 0) {
      return ". That would do, but for calls, fixed registers, tuples or spills of scalar registers";
    }
    var amount = excess + (excess == 1 ? " has" : " have") + " to go";
    if (pressure.inMemory() > 0) {
      return ", so about " + amount;
    } else if (largest == null || largest.registers() <= excess) {
      return ", so at least " + amount;
    }
    return ", so at least %s: those %d would have to be %d or fewer"
        .formatted(amount, largest.registers(), largest.registers() - excess);
  }

  private void cure(Trials trials, Resources kernel, Resources spilling) {
    var tried = new ArrayList<Trials.Trial>();
    for (var candidate : trials.candidates()) {
      if (candidate.aim() == Candidate.Aim.FEWER_SPILLS
          && tried.stream().noneMatch(trials::cures)) {
        tried.add(trials.run(candidate));
      }
    }
    var best = trials.best(tried).orElse(null);
    if (best == null || !trials.cures(best)) {
      var kinds =
          tried.stream()
              .map(each -> each.candidate().kind().phrase())
              .distinct()
              .collect(joining(", "));
      sentences.add(
          tried.isEmpty()
              ? "irlens knows no change to try."
              : "Nothing that was tried ends the spills: " + kinds + ".");
    }
    if (best != null) {
      var candidate = best.candidate();
      var after = requireNonNull(best.figures());
      var subject = kernel.equals(spilling) ? "it" : "the kernel " + kernel.function();
      var outcome = subject + " " + effect(after) + ", and " + candidate.obligation();
      var occupancy = after.occupancy();
      var waves =
          occupancy == null
              ? ""
              : " It then runs at " + occupancy.unit().perPlace(occupancy.resident()) + ".";
      sentences.add("With " + candidate.change() + " " + outcome + "." + waves);
      // A file may have such a fix for each of several targets.
      fix =
          new Fix.Tune(
              candidate.action() + " for " + job.target().label() + ": " + outcome,
              candidate.tunings());
    }
  }

  private static String effect(Resources after) {
    var left = new ArrayList<String>();
    for (var figure :
        List.of(
            Figure.VGPR_SPILLS,
            Figure.SGPR_SPILLS,
            Figure.CALLEE_SPILLS,
            Figure.SPILL_STORE_BYTES,
            Figure.CALLEE_SPILL_STORE_BYTES)) {
      if (after.orZero(figure) > 0) {
        left.add(after.describe(figure));
      }
    }
    return left.isEmpty() ? "does not spill" : "has only " + String.join(" and ", left);
  }
}
