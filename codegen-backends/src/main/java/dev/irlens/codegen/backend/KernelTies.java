package dev.irlens.codegen.backend;

import dev.irlens.passes.parts.Entity;
import dev.irlens.passes.parts.Partition;
import java.util.regex.Pattern;

/**
 * What must stay together on a GPU, for LLVM's standard pipelines and for {@code llc}. Only code
 * that neither makes nor takes a call is left to stand alone.
 */
public final class KernelTies {
  private static final Pattern SHARED = Pattern.compile("[^=]*= [^\\[{<]*addrspace\\(3\\) .*");
  private static final Pattern WITHOUT_VALUE =
      Pattern.compile("[^=]*= (?:external .*|[^\"@]* (?:undef|poison)(?:, align \\d+)?)");

  private KernelTies() {}

  public static void tie(Partition partition) {
    var module = partition.module();
    var functions = module.all(Entity.Kind.FUNCTION);
    partition.tieUses();
    // Equal constants are merged.
    partition.tieAll(each -> isVariable(each) && !WITHOUT_VALUE.matcher(each.text()).matches());
    // An unknown or recursive call takes the registers of the module's greediest function, and
    // specialisation has one budget for all.
    if (functions.stream().anyMatch(Entity::makesCalls)) {
      partition.tieAll(each -> !isVariable(each) && (!isKernel(each) || each.makesCalls()));
    }
    // The shared memory of functions is laid out for all kernels at once.
    if (functions.stream()
        .anyMatch(
            each ->
                !isKernel(each) && module.usedBy(each).stream().anyMatch(KernelTies::isShared))) {
      partition.tieAll(KernelTies::isShared);
    }
  }

  private static boolean isVariable(Entity entity) {
    return entity.kind() == Entity.Kind.VARIABLE;
  }

  private static boolean isShared(Entity entity) {
    return isVariable(entity) && SHARED.matcher(entity.text()).matches();
  }

  private static boolean isKernel(Entity function) {
    var header = function.firstLine();
    return header.substring(0, header.indexOf('@')).contains("_kernel ");
  }
}
