package dev.irlens.passes.knowledge;

/** What a pipeline makes of a value. Texts are LLVM's, with the user's names. */
public sealed interface Fate {
  /** It is still there, maybe as another instruction. */
  record Stays(String instruction) implements Fate {}

  /** It is gone itself, but for a copy, such as that of a peeled turn or a loop's guard. */
  record Copied(String instruction) implements Fate {}

  record Folded(String pass, String constant) implements Fate {}

  /** Its users get another value. */
  record Merged(String pass, String into) implements Fate {}

  /** It is gone, and no one value stands for it. */
  record Removed(String pass) implements Fate {}

  /** It is still there when its coroutine is split, and is not followed into the parts. */
  record Split() implements Fate {}
}
