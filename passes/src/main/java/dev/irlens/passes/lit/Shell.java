package dev.irlens.passes.lit;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the part of lit's shell language that tests use. It runs nothing. */
final class Shell {
  private static final Pattern TOKEN =
      Pattern.compile(
          "\\s*+(?:(2>&1|1?>&2|&&|\\|\\||[12&]?>>?+&?+|[|<;&])|((?:[^\\s|&;<>'\"\\\\]++|\\\\.|'[^']*+'|\"(?:[^\"\\\\]++|\\\\.)*+\")++))");
  private static final Pattern QUOTING =
      Pattern.compile("\\\\(.)|'([^']*+)'|\"((?:[^\"\\\\]++|\\\\.)*+)\"");

  /** Says why a line is not run. */
  static final class Unsupported extends RuntimeException {
    private static final long serialVersionUID = 1;

    Unsupported(String reason) {
      super(reason, null, false, false);
    }
  }

  /** An operator such as {@code 2>}, with its file where it takes one. */
  record Redirection(String operator, String file) {}

  /**
   * One program with its arguments.
   *
   * @param wildcards the words that have one outside quotes
   */
  record Command(List<String> words, List<Redirection> redirections, Set<String> wildcards) {}

  /**
   * Commands joined by pipes.
   *
   * @param after the {@code &&}, {@code ||} or {@code ;} before it
   */
  record Pipe(String after, List<Command> commands) {}

  private Shell() {}

  static List<Pipe> parse(String line) {
    var pipes = new ArrayList<>(List.of(new Pipe(";", new ArrayList<>(List.of(empty())))));
    var token = TOKEN.matcher(line);
    String redirecting = null;
    for (int at = 0; !line.substring(at).isBlank(); at = token.end()) {
      if (!token.region(at, line.length()).lookingAt()) {
        throw new Unsupported("it has an unclosed quote");
      }
      var commands = pipes.get(pipes.size() - 1).commands;
      var command = commands.get(commands.size() - 1);
      var operator = token.group(1);
      if (operator == null && redirecting != null) {
        command.redirections.add(new Redirection(redirecting, unquote(token.group(2))));
        redirecting = null;
      } else if (operator == null) {
        var bare = QUOTING.matcher(token.group(2)).replaceAll("");
        if (bare.contains("`") || bare.contains("$(")) {
          throw new Unsupported("it puts a command's output into another, which takes a shell");
        } else if (hasWildcard(bare)) {
          command.wildcards.add(unquote(token.group(2)));
        }
        command.words.add(unquote(token.group(2)));
      } else if (redirecting != null || operator.equals("&")) {
        throw new Unsupported("irlens does not read its '" + operator + "'");
      } else {
        switch (operator) {
          case "|" -> commands.add(empty());
          case "&&", "||", ";" -> pipes.add(new Pipe(operator, new ArrayList<>(List.of(empty()))));
          case "2>&1", ">&2", "1>&2" -> command.redirections.add(new Redirection(operator, ""));
          default -> redirecting = operator;
        }
      }
    }
    pipes.removeIf(pipe -> pipe.after.equals(";") && pipe.commands.equals(List.of(empty())));
    if (redirecting != null
        || pipes.stream()
            .flatMap(pipe -> pipe.commands.stream())
            .anyMatch(command -> command.words.isEmpty())) {
      throw new Unsupported("a command or a file name is missing from it");
    }
    return pipes;
  }

  static boolean hasWildcard(String word) {
    return word.contains("*") || word.contains("?");
  }

  private static Command empty() {
    return new Command(new ArrayList<>(), new ArrayList<>(), new HashSet<>());
  }

  private static String unquote(String word) {
    return QUOTING
        .matcher(word)
        .replaceAll(
            part ->
                Matcher.quoteReplacement(
                    part.group(1) != null
                        ? part.group(1)
                        : part.group(2) != null
                            ? part.group(2)
                            : part.group(3).replaceAll("\\\\([\"$\\\\])", "$1")));
  }
}
