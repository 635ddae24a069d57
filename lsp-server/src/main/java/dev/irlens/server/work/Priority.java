package dev.irlens.server.work;

/** Who waits for a piece of work, the most urgent first. */
public enum Priority {
  /** The function being edited, or a whole file that takes no longer. */
  EDITED_FUNCTION,
  /** A command. */
  ASKED,
  /** The file that was last edited or opened, and each file of the command line. */
  EDITED_FILE,
  OTHER_FILE,
  /** What will probably be needed. It takes only an idle core. */
  GUESS
}
