package dev.irlens.passes.lit;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Decides the {@code %if C %{ … %} %else %{ … %}} of one command. */
final class Conditionals {
  private static final Pattern MARK = Pattern.compile("%%|%if |%}");
  private static final Pattern ELSE = Pattern.compile("\\s*%else\\s*%\\{");
  private static final int DEEPEST = 32;

  /**
   * What is left of a command.
   *
   * @param unmet the conditions that do not hold
   */
  record Decided(String command, List<String> unmet) {}

  private final String command;
  private final Predicate<String> holds;
  private final Matcher mark;
  private final List<String> unmet = new ArrayList<>();
  private int at;

  private Conditionals(String command, Predicate<String> holds) {
    this.command = command;
    this.holds = holds;
    mark = MARK.matcher(command);
  }

  static Decided decide(String command, Predicate<String> holds) {
    var reader = new Conditionals(command, holds);
    return new Decided(reader.text(0).strip(), reader.unmet);
  }

  /** Up to the end of the branch. */
  private String text(int depth) {
    var out = new StringBuilder();
    while (mark.find(at)) {
      var found = mark.group();
      out.append(command, at, mark.start());
      at = mark.end();
      if (found.equals("%if ")) {
        out.append(branch(depth + 1));
      } else if (found.equals("%}") && depth > 0) {
        return out.toString();
      } else {
        out.append(found);
      }
    }
    if (depth > 0) {
      throw new Shell.Unsupported("its %if lacks a %}");
    }
    return out.append(command, at, command.length()).toString();
  }

  private String branch(int depth) {
    int open = command.indexOf("%{", at);
    if (open < 0 || depth > DEEPEST) {
      throw new Shell.Unsupported(open < 0 ? "its %if lacks a %{" : "its %if is nested too deeply");
    }
    var condition = command.substring(at, open).strip();
    at = open + 2;
    var then = text(depth);
    var otherwise = "";
    var next = ELSE.matcher(command).region(at, command.length());
    if (next.lookingAt()) {
      at = next.end();
      otherwise = text(depth);
    }
    if (holds.test(condition)) {
      return then;
    }
    unmet.add(condition);
    return otherwise;
  }
}
