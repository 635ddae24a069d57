package dev.irlens.model.flow;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Ref;
import dev.irlens.model.ir.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A parameter, value or block of a function. */
public final class Local {
  /** What is named. */
  public enum Kind {
    PARAMETER,
    VALUE,
    BLOCK
  }

  /**
   * One token that uses a local.
   *
   * @param base what the offsets of the token count from
   * @param user none in a debug record or in a statement that does not parse
   * @param operand the index among the user's operands, or -1 inside metadata
   */
  public record Use(Ref ref, int base, @Nullable Inst user, int operand) {
    public Span span() {
      return new Span(base + ref.start(), base + ref.end());
    }

    /** Whether the program needs the value here, which debug information does not. */
    public boolean isReal() {
      return user != null && operand >= 0;
    }
  }

  private final Name name;
  private final Kind kind;
  private final int start;
  private final int end;
  private final boolean written;
  private final long leastNumber;
  private List<Use> uses = List.of();
  @Nullable Inst inst;
  @Nullable Block block;
  @Nullable Type parameterType;

  Local(Name name, Kind kind, int start, int end, boolean written, long leastNumber) {
    this.name = name;
    this.kind = kind;
    this.start = start;
    this.end = end;
    this.written = written;
    this.leastNumber = leastNumber;
  }

  /** Its name, or the number that LLVM gives it where none is written. */
  public Name name() {
    return name;
  }

  public Kind kind() {
    return kind;
  }

  /** The name where it is defined, or what stands there instead of one. */
  public Span span() {
    return new Span(start, end);
  }

  /** Whether its name stands in the text. */
  public boolean isWritten() {
    return written;
  }

  /** The lowest number that was still free where it is defined. */
  public long leastNumber() {
    return leastNumber;
  }

  public List<Use> uses() {
    return uses.size() > 1 ? Collections.unmodifiableList(uses) : uses;
  }

  void takeUsesOf(Local other) {
    other.uses.forEach(this::add);
    other.uses = List.of();
  }

  void add(Use use) {
    if (use.user != null && use.isReal()) {
      use.user.operands[use.operand] = this;
    }
    // Most values have one use, which needs no list that can grow.
    if (uses.isEmpty()) {
      uses = List.of(use);
    } else {
      uses = uses.size() == 1 ? new ArrayList<>(uses) : uses;
      uses.add(use);
    }
  }

  /** The instruction that computes a value, unless it does not parse. */
  public @Nullable Inst inst() {
    return inst;
  }

  /** The block that a label names. */
  public @Nullable Block block() {
    return block;
  }

  public @Nullable Type parameterType() {
    return parameterType;
  }

  @Override
  public String toString() {
    return name.toString();
  }
}
