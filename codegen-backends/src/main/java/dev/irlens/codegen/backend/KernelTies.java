package dev.irlens.codegen.backend;

import dev.irlens.passes.parts.Entity;
import dev.irlens.passes.parts.ModulePart;
import dev.irlens.passes.parts.Partition;
import dev.irlens.passes.parts.PrintedModule;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * What must stay together on a GPU, for LLVM's standard pipelines and for {@code llc}. Only code
 * that neither makes nor takes a call is left to stand alone.
 */
public final class KernelTies {
  private static final Pattern SHARED = Pattern.compile("[^=]*= [^\\[{<]*addrspace\\(3\\) .*");
  private static final Pattern WITHOUT_VALUE =
      Pattern.compile("[^=]*= (?:external .*|[^\"@]* (?:undef|poison)(?:, align \\d+)?)");
  private static final Pattern KERNEL =
      Pattern.compile("define [a-z_ ]*(?:amdgpu|ptx|spir)_kernel ");

  /** The back end makes a kernel that calls what they list. */
  private static final Set<String> CALLED_LISTS =
      Set.of("@llvm.global_ctors", "@llvm.global_dtors");

  private static final Pattern CALLED_INTRINSIC =
      Pattern.compile("llvm\\.[\\w.]+@(?:gotpcrel|abs)32");

  /** How the calls of AMDGPU and of PTX start. */
  private static final List<String> CALLS =
      List.of("\ts_swappc", "\ts_swap_pc", "\ts_call_", "\tcall");

  private KernelTies() {}

  public static void tie(Partition partition) {
    var module = partition.module();
    var functions = module.all(Entity.Kind.FUNCTION);
    partition.tieUses();
    // Equal constants are merged.
    partition.tieAll(each -> isVariable(each) && !WITHOUT_VALUE.matcher(each.text()).matches());
    // An unknown or recursive call takes the registers of the module's greediest function, and
    // specialisation has one budget for all.
    if (hasCalls(module)) {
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

  public static boolean hasCalls(PrintedModule module) {
    return module.all(Entity.Kind.FUNCTION).stream().anyMatch(Entity::makesCalls)
        || module.all(Entity.Kind.VARIABLE).stream()
            .anyMatch(each -> CALLED_LISTS.contains(each.name()));
  }

  /**
   * Whether LLVM has made a call that no tie has foreseen, as it does for sanitizers,
   * instrumentation and an intrinsic that it does not know.
   */
  public static boolean hasUnforeseenCall(ModulePart part, String assembly) {
    return !part.makesCalls()
        && (CALLS.stream().anyMatch(assembly::contains)
            || CALLED_INTRINSIC.matcher(assembly).find());
  }

  /** Keeps all users of shared memory together, if any variable there has some words. */
  public static void tieSharedIfAnyHas(String words, Partition partition) {
    if (partition.module().all(Entity.Kind.VARIABLE).stream()
        .anyMatch(each -> isShared(each) && each.text().contains(words))) {
      partition.tieAll(KernelTies::isShared);
    }
  }

  private static boolean isVariable(Entity entity) {
    return entity.kind() == Entity.Kind.VARIABLE;
  }

  public static boolean isShared(Entity entity) {
    return isVariable(entity) && SHARED.matcher(entity.text()).matches();
  }

  /** By its calling convention. */
  public static boolean isKernel(Entity function) {
    return KERNEL.matcher(function.text()).lookingAt();
  }
}
