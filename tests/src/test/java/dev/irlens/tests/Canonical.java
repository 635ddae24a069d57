package dev.irlens.tests;

import java.util.Optional;

/** What plain LLVM prints for a text, which is the same for all ways to write one module. */
final class Canonical {
  private Canonical() {}

  /** Empty if LLVM rejects the text. */
  static Optional<String> of(String text) {
    return printed(text, "verify");
  }

  /** With numbers in place of all names that the linker does not see. Debug information stays. */
  static Optional<String> nameless(String text) {
    return printed(text, "strip-nondebug");
  }

  private static Optional<String> printed(String text, String pass) {
    var run =
        Run.of(new ProcessBuilder(Run.words(Needs.tool("opt-22"), "-S", "-passes=" + pass)), text);
    return run.status() == 0 ? Optional.of(run.out()) : Optional.empty();
  }
}
