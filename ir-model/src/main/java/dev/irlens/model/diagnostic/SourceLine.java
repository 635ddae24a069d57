package dev.irlens.model.diagnostic;

/**
 * A place in the source that a module was compiled from. The module's author chose the file, so it
 * is only ever a link.
 *
 * @param line counts from 1
 * @param column counts from 1, and is 0 where it is not known
 */
public record SourceLine(String file, int line, int column) {
  /** With the file's name alone: "tasks.cpp:44". */
  @Override
  public String toString() {
    return file.substring(Math.max(file.lastIndexOf('/'), file.lastIndexOf('\\')) + 1) + ":" + line;
  }
}
