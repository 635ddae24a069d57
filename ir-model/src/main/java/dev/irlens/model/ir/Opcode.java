package dev.irlens.model.ir;

import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The instructions of LLVM IR. */
public enum Opcode {
  RET(Group.TERMINATOR),
  BR(Group.TERMINATOR),
  SWITCH(Group.TERMINATOR),
  INDIRECTBR(Group.TERMINATOR),
  INVOKE(Group.TERMINATOR),
  CALLBR(Group.TERMINATOR),
  RESUME(Group.TERMINATOR),
  CATCHSWITCH(Group.TERMINATOR),
  CATCHRET(Group.TERMINATOR),
  CLEANUPRET(Group.TERMINATOR),
  UNREACHABLE(Group.TERMINATOR),
  ADD(Group.INTEGER),
  SUB(Group.INTEGER),
  MUL(Group.INTEGER),
  UDIV(Group.INTEGER),
  SDIV(Group.INTEGER),
  UREM(Group.INTEGER),
  SREM(Group.INTEGER),
  SHL(Group.INTEGER),
  LSHR(Group.INTEGER),
  ASHR(Group.INTEGER),
  AND(Group.INTEGER),
  OR(Group.INTEGER),
  XOR(Group.INTEGER),
  FNEG(Group.FLOAT),
  FADD(Group.FLOAT),
  FSUB(Group.FLOAT),
  FMUL(Group.FLOAT),
  FDIV(Group.FLOAT),
  FREM(Group.FLOAT),
  TRUNC(Group.CAST),
  ZEXT(Group.CAST),
  SEXT(Group.CAST),
  FPTRUNC(Group.CAST),
  FPEXT(Group.CAST),
  FPTOUI(Group.CAST),
  FPTOSI(Group.CAST),
  UITOFP(Group.CAST),
  SITOFP(Group.CAST),
  PTRTOINT(Group.CAST),
  PTRTOADDR(Group.CAST),
  INTTOPTR(Group.CAST),
  BITCAST(Group.CAST),
  ADDRSPACECAST(Group.CAST),
  ICMP(Group.VALUE),
  FCMP(Group.VALUE),
  PHI(Group.VALUE),
  SELECT(Group.VALUE),
  FREEZE(Group.VALUE),
  GETELEMENTPTR(Group.VALUE),
  EXTRACTELEMENT(Group.VALUE),
  INSERTELEMENT(Group.VALUE),
  SHUFFLEVECTOR(Group.VALUE),
  EXTRACTVALUE(Group.VALUE),
  INSERTVALUE(Group.VALUE),
  ALLOCA(Group.EFFECT),
  LOAD(Group.EFFECT),
  STORE(Group.EFFECT),
  FENCE(Group.EFFECT),
  CMPXCHG(Group.EFFECT),
  ATOMICRMW(Group.EFFECT),
  CALL(Group.EFFECT),
  VA_ARG(Group.EFFECT),
  LANDINGPAD(Group.EFFECT),
  CATCHPAD(Group.EFFECT),
  CLEANUPPAD(Group.EFFECT);

  /** Families whose members follow the same rules. */
  public enum Group {
    TERMINATOR,
    /** Arithmetic on integers. */
    INTEGER,
    /** Arithmetic on floating-point values. */
    FLOAT,
    CAST,
    /** Any other instruction that only computes a value. */
    VALUE,
    /** An instruction that may touch memory or the flow of control. */
    EFFECT
  }

  private static final Map<String, Opcode> BY_KEYWORD =
      Arrays.stream(values()).collect(Collectors.toMap(Opcode::toString, opcode -> opcode));

  private final Group group;
  private final String keyword = name().toLowerCase(Locale.ROOT);

  Opcode(Group group) {
    this.group = group;
  }

  public static @Nullable Opcode of(String keyword) {
    return BY_KEYWORD.get(keyword);
  }

  public Group group() {
    return group;
  }

  public boolean isTerminator() {
    return group == Group.TERMINATOR;
  }

  public boolean isCall() {
    return this == CALL || this == INVOKE || this == CALLBR;
  }

  @Override
  public String toString() {
    return keyword;
  }
}
