package dev.irlens.passes.source;

import dev.irlens.model.ir.Statement;

/** A change to each statement on its way to LLVM, by which a module is fitted to another target. */
public interface Adaptation {
  /**
   * The text to give LLVM for a statement.
   *
   * @param serial differs for each statement, to make fresh names with
   */
  String adapt(Statement statement, String text, int serial);
}
