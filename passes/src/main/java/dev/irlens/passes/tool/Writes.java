package dev.irlens.passes.tool;

/** Where a tool may write. */
public enum Writes {
  /** Its flags are irlens's or the user's own. */
  ANYWHERE,
  /** Its flags come from the text, and so run at every pause in typing. */
  TEMPORARY_FOLDER
}
