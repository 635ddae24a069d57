package dev.irlens.model.diagnostic;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** The kinds of diagnostic. Scripts rely on their ids, so none is ever renamed. */
public enum Code {
  SYNTAX,
  UNDEFINED,
  REDEFINED,
  TYPE,
  SSA,
  VERIFIER,
  COROUTINE,
  PASS_CRASH,
  CODEGEN_ERROR,
  CODEGEN_WARNING,
  DATA_LAYOUT,
  MACHINE_VERIFIER,
  FILECHECK,
  CHECK_LINE,
  RUN_LINE,
  DEAD_ALLOCA,
  DEAD_INSTRUCTION,
  DEAD_AFTER_PASS,
  COROUTINE_FRAME,
  SPILL,
  SPILLED_VALUE,
  STACK_MEMORY,
  STACK_FRAME,
  OCCUPANCY,
  SHARED_MEMORY,
  UNDEFINED_BEHAVIOR,
  ALLOCA_IN_LOOP,
  LARGE_AGGREGATE,
  CONVERGENCE,
  REMARK,
  REGRESSION,
  TOOLCHAIN,
  TIMEOUT,
  LIMIT;

  public static Optional<Code> of(String id) {
    return Arrays.stream(values()).filter(code -> code.id().equals(id)).findFirst();
  }

  public String id() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** Whether the code marks text that can be deleted, which editors fade. */
  public boolean marksDeadCode() {
    return this == DEAD_ALLOCA || this == DEAD_INSTRUCTION;
  }
}
