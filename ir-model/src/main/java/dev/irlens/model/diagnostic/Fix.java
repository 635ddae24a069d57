package dev.irlens.model.diagnostic;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What would mend a finding. It holds no offsets, so it stays true when the finding moves. */
public sealed interface Fix {
  /** Text that probably belongs in place of the finding's span. */
  record Replace(String text) implements Fix {}

  /** The instruction of the finding's span as it should be, under a title. */
  record Reword(String title, String text) implements Fix {}

  /**
   * The finding's alloca moves to the entry block.
   *
   * @param keepers the callees that may keep its address for a later turn of the loop
   */
  record Hoist(List<String> keepers) implements Fix {}

  /**
   * An intrinsic copies what the finding's load reads, or clears what its store zeroes.
   *
   * @param bytes a constant of type {@code i64}
   */
  record MemoryIntrinsic(String bytes, boolean mayOverlap) implements Fix {}

  /**
   * An attribute for the function that the finding is in.
   *
   * @param effect what a trial with it showed, as a clause: "it does not spill"
   */
  record SetAttribute(String attribute, @Nullable String effect) implements Fix {}

  /** Changes that were tried together, under a title that says what came of it. */
  record Tune(String title, List<Tuning> tunings) implements Fix {}

  /** The data layout that belongs in place of the statement that the finding is on. */
  record UseLayout(String layout) implements Fix {}

  /** A setting for the file's {@code irlens:} comment, such as {@code passes=none}. */
  record AddSetting(String setting) implements Fix {}

  /** The text is a piece of a module, and is completed to a whole one. */
  record MakeModule() implements Fix {}

  /** The type that {@code llvm.coro.end} is to return, all over the module. */
  enum CoroEndReturns implements Fix {
    I1("i1"),
    VOID("void");

    private final String type;

    CoroEndReturns(String type) {
      this.type = type;
    }

    public String type() {
      return type;
    }
  }
}
