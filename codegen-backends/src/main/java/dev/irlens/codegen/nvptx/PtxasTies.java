package dev.irlens.codegen.nvptx;

import static java.util.stream.Collectors.toSet;

import dev.irlens.codegen.backend.KernelTies;
import dev.irlens.passes.parts.Entity;
import dev.irlens.passes.parts.Partition;
import dev.irlens.passes.parts.PrintedModule;

/** What must stay together for {@code ptxas}, besides what must on any GPU. */
final class PtxasTies {
  private PtxasTies() {}

  static void tie(Partition partition) {
    KernelTies.tie(partition);
    // Every kernel's shared memory is padded to the alignment of the module's dynamic one.
    KernelTies.tieSharedIfAnyHas("= external ", partition);
    // Constant memory has one limit for the module.
    partition.tieAll(
        each -> each.kind() == Entity.Kind.VARIABLE && each.text().contains(" addrspace(4) "));
    // One call may change how all of a module is assembled, and a function that nothing calls is
    // assembled only where there is no kernel.
    if (KernelTies.hasCalls(partition.module()) || !hasOnlyKernels(partition.module())) {
      partition.tieAll(any -> true);
    }
  }

  private static boolean hasOnlyKernels(PrintedModule module) {
    var annotated =
        module.all(Entity.Kind.METADATA).stream()
            .filter(node -> node.text().contains("!\"kernel\", i32 1"))
            .flatMap(node -> module.usedBy(node).stream())
            .collect(toSet());
    return module.all(Entity.Kind.FUNCTION).stream()
        .allMatch(each -> KernelTies.isKernel(each) || annotated.contains(each));
  }
}
