package dev.irlens.passes.tool;

import java.util.ArrayList;
import java.util.List;

/**
 * Windows hands a program one line, which the program splits again. Java joins the arguments
 * without escaping their quotes, so that {@code a" "b} would arrive as two. It copies an argument
 * that starts and ends with a quote as it stands, and those are made here.
 */
final class WindowsArguments {
  private WindowsArguments() {}

  static List<String> quoted(List<String> arguments) {
    // In its other mode Java refuses quotes within quotes.
    System.setProperty("jdk.lang.Process.allowAmbiguousCommands", "true");
    var quoted = new ArrayList<String>();
    for (var written : arguments) {
      // Tests are written with this name, and lit too replaces it.
      var argument = written.replaceFirst("(^|=)/dev/null$", "$1NUL");
      quoted.add(argument.isEmpty() || needsQuotes(argument) ? quoted(argument) : argument);
    }
    return quoted;
  }

  /** A word to type into cmd, which knows no escape within quotes. */
  static String forCmd(String word) {
    if (word.matches("[\\w@+=:,./\\\\-]+")) {
      return word;
    }
    // A doubled quote is one quote to the program, and leaves cmd within quotes.
    var text = word.replaceAll("(\\\\+)(?=[\"%]|\\z)", "$1$1").replace("\"", "\"\"");
    return '"' + text.replace("%", "\"^%\"") + '"';
  }

  /** Java quotes spaces and tabs itself, but LLVM splits at line ends too. */
  private static boolean needsQuotes(String argument) {
    return argument.chars().anyMatch(each -> each == '"' || each == '\n' || each == '\r');
  }

  private static String quoted(String argument) {
    // Releases of Java differ on whether a backslash escapes the closing quote.
    if (argument.endsWith("\\")) {
      throw new ToolException("Windows cannot pass the argument " + argument + " to a tool.");
    }
    // Backslashes are special only before a quote.
    return '"' + argument.replaceAll("(\\\\*)\"", "$1$1\\\\\"") + '"';
  }
}
