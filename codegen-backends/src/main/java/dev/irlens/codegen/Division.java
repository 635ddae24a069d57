package dev.irlens.codegen;

import dev.irlens.codegen.backend.Job;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.coro.Coroutines;
import dev.irlens.passes.parts.Dealing;
import dev.irlens.passes.parts.Entity;
import dev.irlens.passes.parts.ModulePart;
import dev.irlens.passes.parts.Partition;
import dev.irlens.passes.parts.PrintedModule;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A module in parts that give the figures of the whole. They run on all cores, and one that an edit
 * has not changed has its answer in the cache.
 *
 * @param parts none where that cannot be assured, or the module is small
 * @param order the place of each function in the module, by its symbol
 */
public record Division(List<ModulePart> parts, Map<String, Integer> order) {
  public static final Division NONE = new Division(List.of(), Map.of());

  /** Any other flag may turn on what looks across functions, such as {@code -enable-ipra}. */
  private static final Pattern PLAIN_FLAG =
      Pattern.compile(
          "--?(?:O=?[0-3]|verify-machineinstrs(?:=.*)?|(?:mtriple|march|mcpu|mattr|relocation-model)=.*)");

  /** The text itself, where the pipeline too treats its parts each on its own. */
  public static Division ofText(Job job) {
    var pipeline = job.pipeline();
    if (!isAllowed(job)
        || !job.target().backend().isGpu()
        || job.snapshot().text().length() < 4 * Partition.PART_SIZE
        || !pipeline.isStandard()
        || pipeline.next() != null
        || !arePlain(pipeline.flags())
        || job.llvm().toolchain().standsIn("opt")
        || Coroutines.usedIn(job.snapshot())) {
      return NONE;
    }
    var division =
        of(PrintedModule.ofText(job.extract().bytes(), pipeline.flags(), job.llvm()), job);
    // After inlining, far less may be tied.
    return division.isLopsided()
            || division.parts.stream().anyMatch(part -> !part.hollow().isEmpty())
        ? NONE
        : division;
  }

  /** The output of the pipeline. */
  public static Division ofOutput(Job job, byte[] module) {
    return module.length >= Partition.PART_SIZE && mayCutOutput(job)
        ? of(PrintedModule.ofBitcode(module, job.llvm()), job)
        : NONE;
  }

  /** As little of the pipeline's output as {@code llc} needs to treat one function alike. */
  public static Optional<ModulePart> partWith(Name function, Job job, byte[] module) {
    if (module.length < Partition.PART_SIZE / 8 || !mayCutOutput(job)) {
      return Optional.empty();
    }
    return PrintedModule.ofBitcode(module, job.llvm())
        .flatMap(printed -> tied(printed, job).partWith(function.plain()));
  }

  public boolean isWhole() {
    return parts.isEmpty();
  }

  private boolean isLopsided() {
    var sizes = parts.stream().mapToLong(part -> part.module().length).summaryStatistics();
    return sizes.getMax() > sizes.getSum() * 2 / 3;
  }

  private static boolean mayCutOutput(Job job) {
    // On a CPU, debug information is most of the work, and each part would have nearly all of it.
    boolean described =
        !job.target().backend().isGpu()
            && !job.snapshot()
                .definitions(Name.plain(Name.Space.METADATA, "llvm.dbg.cu"))
                .isEmpty();
    // Text is for llc itself to read, as it goes by another data layout than opt.
    return isAllowed(job) && !described && !job.pipeline().isNone();
  }

  private static boolean isAllowed(Job job) {
    return job.extract().roots() == null
        && job.snapshot().functions().size() > 1
        && job.target().backend().compilesInParts()
        && !job.target().isGenericGpu()
        && arePlain(job.target().arguments(List.of()));
  }

  private static boolean arePlain(List<String> flags) {
    return flags.stream().allMatch(PLAIN_FLAG.asMatchPredicate());
  }

  private static Division of(Optional<PrintedModule> printed, Job job) {
    if (printed.isEmpty()) {
      return NONE;
    }
    var order = new HashMap<String, Integer>();
    printed.get().all(Entity.Kind.FUNCTION).forEach(each -> order.put(each.symbol(), order.size()));
    var dealing = job.llvm().processes().expectsEdits() ? Dealing.FOR_REUSE : Dealing.FOR_ONE_RUN;
    return new Division(tied(printed.get(), job).parts(dealing), order);
  }

  private static Partition tied(PrintedModule module, Job job) {
    var partition = new Partition(module);
    job.target().backend().tie(partition);
    return partition;
  }
}
