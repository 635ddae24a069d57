package dev.irlens.passes.hazard;

import dev.irlens.model.flow.Inst;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Operand;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Knows the calls by which the threads of a GPU wait for each other or exchange values. */
final class LaneOperations {
  private static final Pattern INTRINSIC =
      Pattern.compile(
          "llvm\\.(?:amdgcn\\.(?:s\\.barrier|read(?:first)?lane|writelane|ballot|ds\\.(?:b?permute|swizzle)"
              + "|(?:mov|update)\\.dpp|permlane|wave\\.reduce)"
              + "|nvvm\\.(?:barrier|bar\\.|shfl|vote|match|redux)).*");

  /** A mnemonic starts the text, or follows a separator, a line break (\0A) or a predicate. */
  private static final Pattern MNEMONIC =
      Pattern.compile(
          "(?:[\"\\s;{]|\\\\0[9A])((?:bar|barrier)(?:\\.cta|\\.warp)?\\.(?:sync|red|arrive)"
              + "|(?:shfl|vote|match\\.a(?:ny|ll)|redux|mma|ldmatrix)\\.sync|activemask|s_barrier|v_read(?:first)?lane_b32"
              + "|ds_(?:b?permute|swizzle)_b32|v_permlanex?(?:16|64)_b32)\\b");

  private static final Pattern COMMENT = Pattern.compile("//.*?(?=\\\\0A|\")");

  /** A barrier that is given a number of threads is meant to be reached by only those. */
  private static final Pattern BARRIER_OF_ALL =
      Pattern.compile(
          "llvm\\.amdgcn\\.s\\.barrier|llvm\\.nvvm\\.(?:barrier0(?:\\.\\w+)?|bar\\.sync|barrier\\.cta\\.sync\\.aligned\\.all)"
              + "|_Z7barrierj|_Z18work_group_barrierj");

  private static final Pattern ASSEMBLED_BARRIER_OF_ALL =
      Pattern.compile("asm[\\w\\s]*\"\\s*(?:bar\\.sync\\s+\\d+\\s*;|s_barrier)\\s*\"");

  private static final Pattern THREAD_ID =
      Pattern.compile(
          "llvm\\.(?:amdgcn\\.(?:workitem\\.id|mbcnt)|nvvm\\.read\\.ptx\\.sreg\\.(?:tid|laneid)).*"
              + "|_Z12get_local_idj|_Z13get_global_idj|__ockl_get_(?:local|global)_id");

  private LaneOperations() {}

  /** Its mnemonic, if the instruction is such an operation in inline assembly. */
  static @Nullable String inAssembly(Inst inst, Subject function) {
    var mnemonic = MNEMONIC.matcher(COMMENT.matcher(assembly(inst, function)).replaceAll(""));
    return mnemonic.find() ? mnemonic.group(1) : null;
  }

  static boolean isIntrinsic(@Nullable Name callee) {
    return callee != null && callee.isIntrinsic() && INTRINSIC.matcher(callee.spelling()).matches();
  }

  /** Whether every thread of the work-group has to reach it. */
  static boolean isBarrierOfAll(Inst inst, Subject function) {
    var callee = inst.syntax().callee();
    return callee != null
        ? BARRIER_OF_ALL.matcher(callee.spelling()).matches()
        : inst.opcode().isCall()
            && ASSEMBLED_BARRIER_OF_ALL.matcher(assembly(inst, function)).lookingAt();
  }

  static boolean isThreadId(Inst inst) {
    var callee = inst.syntax().callee();
    return callee != null && THREAD_ID.matcher(callee.spelling()).matches();
  }

  private static String assembly(Inst inst, Subject function) {
    return inst.opcode().isCall() && inst.operand(0).kind() == Operand.Kind.INLINE_ASM
        ? function.text(inst, inst.operand(0).valueSpan())
        : "";
  }
}
