package dev.irlens.passes.lit;

import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.MatchResult;

/**
 * Where in its input FileCheck was when a directive failed. Lines count from 0.
 *
 * @param nearest the line that comes closest, or that matched and should not have
 */
public record Mismatch(int searchedFrom, OptionalInt nearest) {
  private static final String TEST = "%s";

  /** For the directive on a line of the test. */
  public static Optional<Mismatch> at(int line, Checked call) {
    var messages = Faults.MESSAGE.matcher(call.messages()).results().toList();
    for (int i = 0; i < messages.size(); i++) {
      var error = messages.get(i);
      if (error.group(4).equals("error") && error.group(1).equals(TEST) && lineOf(error) == line) {
        var notes = Faults.notesOnInput(messages, i, TEST);
        var nearest =
            notes.stream().filter(Faults::isNearest).mapToInt(Mismatch::lineOf).findFirst();
        return Optional.of(new Mismatch(notes.isEmpty() ? 0 : lineOf(notes.get(0)), nearest));
      }
    }
    return Optional.empty();
  }

  private static int lineOf(MatchResult message) {
    return Integer.parseInt(message.group(2)) - 1;
  }
}
