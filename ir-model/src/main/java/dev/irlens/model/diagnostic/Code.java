package dev.irlens.model.diagnostic;

import java.util.Locale;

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
  RUN_LINE,
  DEAD_ALLOCA,
  DEAD_INSTRUCTION,
  DEAD_AFTER_PASS,
  COROUTINE_FRAME,
  SPILL,
  SPILLED_VALUE,
  STACK_MEMORY,
  REGRESSION,
  TOOLCHAIN,
  TIMEOUT,
  LIMIT;

  public String id() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** Whether the code marks text that can be deleted, which editors fade. */
  public boolean marksDeadCode() {
    return this == DEAD_ALLOCA || this == DEAD_INSTRUCTION;
  }
}
