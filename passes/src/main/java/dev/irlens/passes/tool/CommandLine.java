package dev.irlens.passes.tool;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;

/** Writes commands for a user to paste into a terminal. Nothing here runs them. */
public final class CommandLine {
  private CommandLine() {}

  /** The commands joined by pipes, the first reading the file. */
  public static String pipe(List<List<String>> commands, String file) {
    var parts =
        new ArrayList<>(
            commands.stream()
                .map(words -> words.stream().map(CommandLine::quote).collect(joining(" ")))
                .toList());
    parts.set(0, parts.get(0) + " < " + quote(file));
    return String.join(" | ", parts);
  }

  public static String quote(String word) {
    return word.matches("[\\w@%+=:,./-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
