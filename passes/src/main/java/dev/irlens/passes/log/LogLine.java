package dev.irlens.passes.log;

import static java.util.Objects.requireNonNull;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A line that is tried against one pattern after another. */
final class LogLine {
  private final String text;
  private @Nullable Matcher last;

  LogLine(String text) {
    this.text = text;
  }

  boolean matches(Pattern pattern) {
    last = pattern.matcher(text);
    return last.matches();
  }

  /** Of the pattern that has just matched. */
  String group(int index) {
    return requireNonNull(last).group(index);
  }
}
