package dev.irlens.passes.checks;

import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** Builds the pattern of one directive, so that neither FileCheck nor lit misreads its text. */
final class PatternText {
  /** The brackets of FileCheck, and the colon that would make a word one of lit's. */
  private static final Pattern SPECIAL =
      Pattern.compile(
          "\\{(?=\\{)|\\[(?=\\[)|(?<=RUN|XFAIL|REQUIRES|UNSUPPORTED|DEFINE|ALLOW_RETRIES|irlens):|(?<=END)\\.");

  /** FileCheck refers back to only so many groups of one pattern. */
  private static final int MOST_GROUPS = 9;

  private final StringBuilder text = new StringBuilder();
  private final Map<String, Integer> groupOf = new HashMap<>();
  private int groups;

  void literal(String characters) {
    int at = 0;
    for (var special : SPECIAL.matcher(characters).results().toList()) {
      text.append(characters, at, special.start());
      regex("[" + special.group() + "]");
      at = special.end();
    }
    text.append(characters, at, characters.length());
  }

  void regex(String expression) {
    open('{');
    text.append(expression).append("}}");
    groups++;
  }

  void define(String variable, String expression) {
    open('[');
    text.append(variable).append(':').append(expression).append("]]");
    groupOf.put(variable, ++groups);
  }

  /** Where the variable cannot be read, the expression stands for it. */
  void use(String variable, String expression) {
    if (groupOf.getOrDefault(variable, 0) > MOST_GROUPS) {
      regex(expression);
    } else {
      open('[');
      text.append(variable).append("]]");
    }
  }

  /** Of three brackets in a row, FileCheck would take the first two for its own. */
  private void open(char bracket) {
    if (!text.isEmpty() && text.charAt(text.length() - 1) == bracket) {
      text.setLength(text.length() - 1);
      regex("[" + bracket + "]");
    }
    text.append(bracket).append(bracket);
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
