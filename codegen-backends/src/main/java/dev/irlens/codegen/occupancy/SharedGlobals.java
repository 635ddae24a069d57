package dev.irlens.codegen.occupancy;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Longs;
import dev.irlens.codegen.backend.Job;
import dev.irlens.codegen.backend.Reach;
import dev.irlens.codegen.backend.SharedMemory;
import dev.irlens.model.document.Placed;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.ir.Attribute;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Statement;
import dev.irlens.model.types.DataLayout;
import dev.irlens.passes.failure.Attempt;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Breaks the shared memory of kernels down by global. */
final class SharedGlobals {
  private static final String SHARED_SPACE = "3";

  private final Job job;

  SharedGlobals(Job job) {
    this.job = job;
  }

  /** None if the globals do not add up to the total that the tools give. */
  Optional<SharedMemory> of(Name kernel, long bytes) {
    var written = new SharedMemory(bytes, usedBy(kernel, job.snapshot()));
    if (written.rest() >= 0) {
      return Optional.of(written);
    }
    // Passes have removed some of them.
    var slice = job.extract().slice(List.of(kernel)).bytes();
    return Attempt.opt(job.pipeline().steps(job.snapshot()), List.of("-S"), slice, job.llvm())
        .success()
        .map(text -> new SharedMemory(bytes, usedBy(kernel, Snapshot.of(new String(text, UTF_8)))))
        .filter(optimised -> optimised.rest() >= 0);
  }

  private static List<SharedMemory.Global> usedBy(Name kernel, Snapshot snapshot) {
    var layouts = new DataLayout(snapshot);
    var globals = new ArrayList<SharedMemory.Global>();
    for (var use : Reach.of(snapshot, kernel).entrySet()) {
      var statement = snapshot.definition(use.getKey()).map(Placed::statement).orElse(null);
      if (statement instanceof Statement.Global global
          && valueOf(global, "addrspace").equals(Optional.of(SHARED_SPACE))) {
        // An array without a size is dynamic shared memory, which the launch asks for.
        var layout = layouts.of(global.valueType()).filter(each -> each.size() > 0).orElse(null);
        if (layout != null) {
          long align = valueOf(global, "align").map(Longs::tryParse).orElse(layout.align());
          globals.add(new SharedMemory.Global(use.getKey(), layout.size(), align, use.getValue()));
        }
      }
    }
    globals.sort(Comparator.comparingLong(SharedMemory.Global::bytes).reversed());
    return globals;
  }

  private static Optional<String> valueOf(Statement.Global global, String key) {
    return Attribute.find(global.attributes(), key).map(Attribute::value);
  }
}
