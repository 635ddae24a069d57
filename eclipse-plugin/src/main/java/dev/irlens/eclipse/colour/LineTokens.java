package dev.irlens.eclipse.colour;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Finds the tokens of one line of a text that the server does not hold, by their looks alone. */
public final class LineTokens {
  /** Its offsets count from the start of the line, and its type is one of the palette's. */
  public record Piece(int start, int end, String type) {}

  private static final List<String> TYPES =
      List.of("comment", "string", "label", "macro", "variable", "keyword", "number");

  /** A group for each of the types, in their order. */
  private static final Pattern CODE =
      Pattern.compile(
          String.join(
              "|",
              "(//.*|(?:^|(?<=\\s))(?:;|#(?=\\s|$)).*)",
              "(\"[^\"]*\")",
              "(^[\\w$.]+:)",
              "((?<!\\S)\\.[a-z]\\w*)",
              "([%@$][\\w$.]+|\\b[vsaxwRP](?:\\d+\\b|\\[\\d+:\\d+]))",
              "((?:(?<=^\\s{1,8}|= )|^)[A-Za-z][\\w.]*)",
              "((?<![\\w.])-?\\d\\w*)"));

  private LineTokens() {}

  /** The language is one of those in the results of the server's commands. */
  public static List<Piece> in(String line, String language) {
    return switch (language) {
      case "", "plaintext" -> List.of();
      case "diff" -> ofDiff(line);
      default -> ofCode(line);
    };
  }

  private static List<Piece> ofDiff(String line) {
    var type =
        switch (line.isEmpty() ? ' ' : line.charAt(0)) {
          case '+' -> "number";
          case '-' -> "string";
          case '@' -> "label";
          default -> "";
        };
    return type.isEmpty() ? List.of() : List.of(new Piece(0, line.length(), type));
  }

  private static List<Piece> ofCode(String line) {
    return CODE.matcher(line).results().map(LineTokens::piece).toList();
  }

  private static Piece piece(MatchResult found) {
    int group = 1;
    while (found.group(group) == null) {
      group++;
    }
    return new Piece(found.start(), found.end(), TYPES.get(group - 1));
  }
}
