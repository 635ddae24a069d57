package dev.irlens.codegen.occupancy;

import com.google.common.collect.Iterables;
import dev.irlens.codegen.backend.Figure;
import dev.irlens.codegen.backend.Gpu;
import dev.irlens.codegen.backend.Job;
import dev.irlens.codegen.backend.Occupancy;
import dev.irlens.codegen.backend.Resources;
import dev.irlens.codegen.backend.SharedMemory;
import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Severity;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Placed;
import dev.irlens.model.ir.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The diagnostics on kernels that run with few waves, and on the globals in their shared memory.
 */
public final class OccupancyFindings {
  private static final int MOST_RELATED = 6;

  private final Job job;
  private final Gpu gpu;
  private final SharedGlobals globals;

  public OccupancyFindings(Job job, Gpu gpu) {
    this.job = job;
    this.gpu = gpu;
    globals = new SharedGlobals(job);
  }

  /** The same, with what its shared memory holds. */
  public Resources withSharedMemory(Resources resources) {
    long bytes = resources.orZero(Figure.LDS_BYTES) + resources.orZero(Figure.SHARED_BYTES);
    var kernel = resources.function();
    return bytes == 0 || kernel == null
        ? resources
        : resources.withShared(globals.of(kernel, bytes).orElse(null));
  }

  public List<Diagnostic> of(Resources resources) {
    var occupancy = resources.occupancy();
    var kernel = resources.function();
    if (occupancy == null || kernel == null) {
      return List.of();
    }
    var found = new ArrayList<Diagnostic>();
    var shared = occupancy.limitedBy() == Occupancy.Limit.SHARED_MEMORY ? resources.shared() : null;
    if (occupancy.isLow()) {
      found.add(low(resources, kernel, occupancy, shared));
    }
    if (shared != null) {
      var effect = "holds " + kernel + " to " + occupancy.unit().perPlace(occupancy.resident());
      onLargest(shared, Severity.INFORMATION, effect)
          .map(Diagnostic::quieted)
          .ifPresent(found::add);
    }
    return found;
  }

  /**
   * A tool's complaint about too much shared memory, on its kernel and with the globals that take
   * it. Any other finding stays as it is.
   */
  public static List<Diagnostic> explainExcess(Diagnostic finding, Job job) {
    return job.target().backend() instanceof Gpu gpu
        ? new OccupancyFindings(job, gpu).explainExcess(finding)
        : List.of(finding);
  }

  private List<Diagnostic> explainExcess(Diagnostic finding) {
    var excess = gpu.excessIn(finding.message()).orElse(null);
    var kernel = excess == null ? null : job.sourceOf(excess.symbol()).orElse(null);
    if (excess == null || kernel == null) {
      return List.of(finding);
    }
    var message =
        "%s needs %s bytes of %s, and %s allows %s."
            .formatted(
                kernel,
                Occupancy.number(excess.bytes()),
                gpu.sharedMemoryName(),
                job.target().label(),
                Occupancy.number(excess.limit()));
    var error = finding.movedTo(job.extract().spanOf(kernel), List.of()).withMessage(message);
    var shared = globals.of(kernel, excess.bytes()).orElse(null);
    if (shared == null) {
      return List.of(error);
    }
    var effect =
        "is "
            + Occupancy.number(excess.bytes() - excess.limit())
            + " more than "
            + kernel
            + " may have";
    var found = new ArrayList<>(List.of(withGlobals(error, kernel, shared)));
    onLargest(shared, Severity.WARNING, effect).ifPresent(found::add);
    return found;
  }

  private Diagnostic low(
      Resources resources, Name kernel, Occupancy occupancy, @Nullable SharedMemory shared) {
    var message =
        "%s runs at %s of %d on %s, %s."
            .formatted(
                kernel,
                occupancy.unit().perPlace(occupancy.resident()),
                occupancy.most(),
                job.title(),
                occupancy.reason());
    var assumption = occupancy.assumption().isEmpty() ? "" : "\n" + occupancy.assumption();
    var finding =
        Diagnostic.of(
            Code.OCCUPANCY,
            Severity.INFORMATION,
            job.extract().spanOf(kernel),
            message + assumption);
    // The finding on the spills is about the same registers.
    boolean spills =
        resources.orZero(Figure.VGPR_SPILLS)
                + resources.orZero(Figure.SPILL_STORE_BYTES)
                + resources.orZero(Figure.CALLEE_SPILL_STORE_BYTES)
            > 0;
    if (spills && occupancy.limitedBy() == Occupancy.Limit.REGISTERS && occupancy.resident() > 0) {
      return finding.quieted();
    }
    return shared == null ? finding : withGlobals(finding, kernel, shared);
  }

  private Diagnostic withGlobals(Diagnostic finding, Name kernel, SharedMemory shared) {
    var related = new ArrayList<Diagnostic.Related>();
    for (var global : Iterables.limit(shared.globals(), MOST_RELATED)) {
      var sentence = global.name() + " takes " + Occupancy.number(global.bytes()) + " bytes.";
      placeOf(global).ifPresent(span -> related.add(new Diagnostic.Related(sentence, span)));
    }
    return finding
        .withMessage(finding.message() + "\n" + shared.describe(kernel) + ".")
        .withRelated(related);
  }

  private Optional<Diagnostic> onLargest(SharedMemory shared, Severity severity, String effect) {
    if (shared.globals().isEmpty()) {
      return Optional.empty();
    }
    var largest = shared.globals().get(0);
    var message =
        "%s takes %s of %s bytes of %s, which %s on %s."
            .formatted(
                largest.name(),
                Occupancy.number(largest.bytes()),
                Occupancy.number(shared.bytes()),
                gpu.sharedMemoryName(),
                effect,
                job.target().label());
    return placeOf(largest).map(span -> Diagnostic.of(Code.SHARED_MEMORY, severity, span, message));
  }

  private Optional<Span> placeOf(SharedMemory.Global global) {
    return job.snapshot().definition(global.name()).map(Placed::nameSpan);
  }
}
