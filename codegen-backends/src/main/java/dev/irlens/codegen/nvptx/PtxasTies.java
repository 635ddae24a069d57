package dev.irlens.codegen.nvptx;

import static java.util.stream.Collectors.toSet;

import dev.irlens.codegen.backend.KernelTies;
import dev.irlens.passes.parts.Entity;
import dev.irlens.passes.parts.Partition;
import dev.irlens.passes.parts.PrintedModule;
import java.util.Set;
import java.util.regex.Pattern;

/** What must stay together for {@code ptxas}, besides what must on any GPU. */
final class PtxasTies {
  private static final Pattern DISCARDABLE =
      Pattern.compile("define (?:internal|private|linkonce|available_externally)");

  private static final Pattern DECLARES_SHARED = Pattern.compile("(?<![\\w:])\\.shared\\b");

  private PtxasTies() {}

  static void tie(Partition partition) {
    KernelTies.tie(partition);
    // Every kernel's shared memory is padded to the alignment of the module's dynamic one.
    KernelTies.tieSharedIfAnyHas("= external ", partition);
    if (partition.module().all(Entity.Kind.FUNCTION).stream().anyMatch(PtxasTies::declaresShared)) {
      partition.tieAll(each -> KernelTies.isShared(each) || declaresShared(each));
    }
    // Constant memory has one limit for the module.
    partition.tieAll(
        each -> each.kind() == Entity.Kind.VARIABLE && each.text().contains(" addrspace(4) "));
    // One call may change how all of a module is assembled.
    if (KernelTies.hasCalls(partition.module())) {
      partition.tieAll(any -> true);
    }
    tieFunctionsToKernels(partition);
  }

  /** Inline assembly can declare shared memory, of either kind. */
  private static boolean declaresShared(Entity entity) {
    // An escaped line end or tab may stand before the directive.
    return entity.text().contains(".shared")
        && DECLARES_SHARED.matcher(entity.text().replaceAll("\\\\0[9A]", " ")).find();
  }

  /** A function that nothing calls is assembled only where there is no kernel. */
  private static void tieFunctionsToKernels(Partition partition) {
    var functions = partition.module().all(Entity.Kind.FUNCTION);
    var kernels = lastingKernels(partition.module());
    var nearest = functions.stream().filter(kernels::contains).findFirst().orElse(null);
    if (nearest == null) {
      partition.tieAll(any -> true);
      return;
    }
    for (var function : functions) {
      if (kernels.contains(function)) {
        nearest = function;
      } else {
        partition.tie(function, nearest);
      }
    }
  }

  private static Set<Entity> lastingKernels(PrintedModule module) {
    var annotated =
        module.all(Entity.Kind.METADATA).stream()
            .filter(node -> node.text().contains("!\"kernel\", i32 1"))
            .flatMap(node -> module.usedBy(node).stream())
            .collect(toSet());
    return module.all(Entity.Kind.FUNCTION).stream()
        .filter(each -> KernelTies.isKernel(each) || annotated.contains(each))
        .filter(each -> !DISCARDABLE.matcher(each.text()).lookingAt())
        .collect(toSet());
  }
}
