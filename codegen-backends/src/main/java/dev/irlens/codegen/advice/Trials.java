package dev.irlens.codegen.advice;

import static java.util.Objects.requireNonNull;

import dev.irlens.codegen.backend.Bench;
import dev.irlens.codegen.backend.Candidate;
import dev.irlens.codegen.backend.Figure;
import dev.irlens.codegen.backend.Gpu;
import dev.irlens.codegen.backend.Reach;
import dev.irlens.codegen.backend.Resources;
import dev.irlens.codegen.pressure.Pressure;
import dev.irlens.model.diagnostic.Tuning;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compiles a kernel with each change that may help it. */
public final class Trials {
  private static final int MOST_CALLEES = 3;
  private static final int MOST_UNROLL_COUNTS = 3;

  /**
   * What came of one change.
   *
   * @param figures none if the kernel does not compile with it
   */
  public record Trial(Candidate candidate, @Nullable Resources figures) {}

  private final Bench bench;
  private final Resources kernel;
  private final List<Candidate> candidates = new ArrayList<>();

  /**
   * @param pressure of the kernel, or of the callee that spills
   */
  public Trials(Bench bench, Gpu gpu, Resources kernel, @Nullable Pressure pressure) {
    this.bench = bench;
    this.kernel = kernel;
    candidates.addAll(gpu.candidates(kernel, bench.compilation()));
    if (pressure != null) {
      pressure.unrolled().forEach(this::addUnrolling);
    }
    addInlining();
    candidates.sort(Comparator.comparing(Candidate::kind));
  }

  /** Those that ask the least of the user come first. */
  public List<Candidate> candidates() {
    return candidates;
  }

  public Trial run(Candidate candidate) {
    return new Trial(
        candidate, bench.with(candidate, kernel.symbol()).filter(Resources::isKernel).orElse(null));
  }

  /** How much a kernel and its callees spill of the registers that cost memory. */
  public static long spilled(Resources kernel) {
    return Stream.of(
            Figure.VGPR_SPILLS,
            Figure.CALLEE_SPILLS,
            Figure.SPILL_STORE_BYTES,
            Figure.CALLEE_SPILL_STORE_BYTES)
        .mapToLong(kernel::orZero)
        .sum();
  }

  /**
   * Whether it spills less, and not by keeping the values in memory from the start, as less
   * unrolling does to a private array.
   */
  public boolean helps(Trial trial) {
    var after = trial.figures;
    return after != null
        && spilled(after) < spilled(kernel)
        && memory(after) <= memory(kernel)
        && canBeLaunched(after);
  }

  public boolean cures(Trial trial) {
    return helps(trial) && spilled(requireNonNull(trial.figures)) == 0;
  }

  /** The first that ends the spills, or else the one that leaves the fewest. */
  public Optional<Trial> best(List<Trial> trials) {
    return trials.stream()
        .filter(each -> each.candidate.aim() == Candidate.Aim.FEWER_SPILLS && helps(each))
        .min(Comparator.comparingLong(each -> spilled(requireNonNull(each.figures))));
  }

  private static boolean canBeLaunched(Resources resources) {
    return resources.figures().getOrDefault(Figure.OCCUPANCY, 1L) > 0;
  }

  private static long memory(Resources resources) {
    return resources.orZero(Figure.SCRATCH_BYTES) + resources.orZero(Figure.STACK_BYTES);
  }

  private void addUnrolling(Pressure.Unrolled loop) {
    var counts = new LinkedHashSet<Integer>();
    for (int count = Integer.highestOneBit(loop.copies() - 1);
        count > 1 && counts.size() < MOST_UNROLL_COUNTS;
        count /= 2) {
      counts.add(count);
    }
    counts.add(1);
    var name =
        "the loop "
            + loop.header()
            + (loop.function().equals(kernel.function()) ? "" : " of " + loop.function());
    for (int count : counts) {
      candidates.add(
          new Candidate(
              Candidate.Kind.UNROLLING,
              Candidate.Aim.FEWER_SPILLS,
              name + (count == 1 ? " not unrolled" : " unrolled " + count + " times"),
              count == 1 ? "Do not unroll " + name : "Unroll " + name + " " + count + " times",
              "then branches more often",
              List.of(new Tuning.Unroll(loop.function(), loop.header(), count))));
    }
  }

  private void addInlining() {
    var snapshot = bench.job().snapshot();
    var reached = Reach.of(snapshot, requireNonNull(kernel.function())).keySet();
    var callees =
        bench.figures().stream()
            .filter(
                each ->
                    !each.isKernel()
                        && each.isOfTheText(bench.job().target().backend())
                        && reached.contains(each.function()))
            .filter(this::isCalled)
            .sorted(Comparator.comparingLong(Resources::spillWeight).reversed())
            .limit(MOST_CALLEES)
            .toList();
    callees.forEach(
        each -> candidates.add(Candidate.inlining(List.of(requireNonNull(each.function())))));
  }

  private boolean isCalled(Resources callee) {
    var mention = Pattern.compile("(?<![\\w.$])" + Pattern.quote(callee.symbol()) + "(?![\\w.$])");
    return bench.compilation().functions().entrySet().stream()
        .anyMatch(
            each ->
                !each.getKey().equals(callee.symbol())
                    && mention.matcher(each.getValue().split("-- End function")[0]).find());
  }
}
