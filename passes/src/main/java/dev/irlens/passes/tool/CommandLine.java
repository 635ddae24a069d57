package dev.irlens.passes.tool;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.util.ArrayList;
import java.util.List;

/** Writes commands to paste into a POSIX shell or, on Windows, cmd. Nothing here runs them. */
public final class CommandLine {
  private static final boolean ON_WINDOWS = File.separatorChar == '\\';

  private CommandLine() {}

  /** The commands joined by pipes, the first reading the file. */
  public static String pipe(List<List<String>> commands, String file) {
    return joined(commands, " < " + inTerminal(file));
  }

  /** The same, with the first reading a text that does not hold the marker of its end. */
  public static String pipeFrom(List<List<String>> commands, String text, String end) {
    return joined(commands, " <<'" + end + "'")
        + "\n"
        + text
        + (text.endsWith("\n") ? "" : "\n")
        + end
        + "\n";
  }

  private static String joined(List<List<String>> commands, String input) {
    var parts = new ArrayList<String>();
    commands.forEach(
        words -> parts.add(words.stream().map(CommandLine::inTerminal).collect(joining(" "))));
    parts.set(0, parts.get(0) + input);
    return String.join(" | ", parts);
  }

  private static String inTerminal(String word) {
    return ON_WINDOWS ? WindowsArguments.forCmd(word) : quote(word);
  }

  /** A word as a POSIX shell and lit read it. */
  public static String quote(String word) {
    return word.matches("[\\w@%+=:,./-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
