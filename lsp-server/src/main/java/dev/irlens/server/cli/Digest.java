package dev.irlens.server.cli;

import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Severity;
import dev.irlens.server.settings.FindingSettings;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The findings of a file that the terminal gets, the gravest first.
 *
 * @param leftOut how many are quiet, or hints that would bury the rest
 */
record Digest(List<Diagnostic> findings, int leftOut) {
  private static final int MOST_HINTS = 20;

  /** Whatever fails the run is printed, also where the command is about something else. */
  static Digest of(
      List<Diagnostic> relevant,
      List<Diagnostic> all,
      Predicate<Diagnostic> fails,
      FindingSettings.Show show) {
    var wanted = Set.copyOf(relevant);
    var printed = new ArrayList<Diagnostic>();
    int hints = 0;
    int leftOut = 0;
    for (var each : all) {
      if (fails.test(each) || (wanted.contains(each) && show == FindingSettings.Show.ALL)) {
        printed.add(each);
      } else if (wanted.contains(each)) {
        hints += !each.quiet() && each.severity() == Severity.HINT ? 1 : 0;
        if (each.quiet() || (each.severity() == Severity.HINT && hints > MOST_HINTS)) {
          leftOut++;
        } else {
          printed.add(each);
        }
      }
    }
    printed.sort(Comparator.comparing(Diagnostic::severity));
    return new Digest(printed, leftOut);
  }
}
