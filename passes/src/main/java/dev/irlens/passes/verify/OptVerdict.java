package dev.irlens.passes.verify;

import dev.irlens.passes.tool.Outcome;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Where {@code opt} verifies, it goes on to look up the module's target. What it says of that is no
 * verdict on the module.
 */
final class OptVerdict {
  private static final Pattern ABOUT_TARGET =
      Pattern.compile(
          "(?m)^.*: (?:WARNING: failed to create target machine|warning: failed to infer data layout"
              + "|unrecognized architecture ').*\\R*");

  private OptVerdict() {}

  static Outcome of(Outcome outcome) {
    var errors = ABOUT_TARGET.matcher(outcome.errors()).replaceAll("");
    boolean verified =
        !outcome.crashed() && outcome.errors().contains(": unrecognized architecture '");
    return new Outcome(
        outcome.ending(), verified ? 0 : outcome.status(), outcome.output(), errors, Map.of());
  }
}
