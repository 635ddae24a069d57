package dev.irlens.server.schedule;

import dev.irlens.codegen.advice.SpillAdvice;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Difference;
import dev.irlens.model.document.Snapshot;
import dev.irlens.passes.lit.Script;
import dev.irlens.server.settings.SettingsComment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The step from one version of a text to another, as LLVM's findings are concerned. */
final class Change {
  private final Snapshot before;
  private final Snapshot after;
  private final Difference difference;
  private final Directives old;
  private final Directives now;

  /** The comments that decide what runs. */
  private record Directives(Map<Integer, String> settings, Script script) {
    static Directives of(Snapshot snapshot) {
      return new Directives(SettingsComment.texts(snapshot), Script.read(snapshot));
    }

    boolean sayTheSameAs(Directives other) {
      return List.copyOf(settings.values()).equals(List.copyOf(other.settings.values()))
          && commands().equals(other.commands())
          && script.conditions().equals(other.script.conditions());
    }

    private List<String> commands() {
      return script.lines().stream().map(Script.Line::command).toList();
    }
  }

  Change(Snapshot before, Snapshot after) {
    this.before = before;
    this.after = after;
    difference = Difference.between(before, after);
    old = Directives.of(before);
    now = Directives.of(after);
  }

  Snapshot before() {
    return before;
  }

  Snapshot after() {
    return after;
  }

  Difference difference() {
    return difference;
  }

  boolean keepsRuns() {
    return old.sayTheSameAs(now);
  }

  /** Whether every tool would answer as before. With RUN lines, any comment may be a check. */
  boolean isInvisible() {
    return after.mir() == null
        && difference.keepsTokens()
        && keepsRuns()
        && now.script.lines().isEmpty();
  }

  /** The same finding in the new text, if all its places are still there. */
  Optional<Diagnostic> move(Diagnostic finding) {
    var span = place(finding.span());
    var related = new ArrayList<Diagnostic.Related>();
    for (var other : finding.related()) {
      place(other.span()).ifPresent(at -> related.add(new Diagnostic.Related(other.message(), at)));
    }
    return span.filter(any -> related.size() == finding.related().size())
        .map(at -> SpillAdvice.renumbered(finding.movedTo(at, related), after.text()));
  }

  /**
   * The first line stands for the whole file too, so it has a place only where both readings agree.
   */
  private Optional<Span> place(Span span) {
    if (span.start() > 0 || !span.equals(before.text().line(0))) {
      return difference.place(span);
    }
    var first = after.text().line(0);
    if (!before.text().tokens(span).isEmpty()) {
      return difference.place(span).filter(first::equals);
    }
    boolean settingsMoved = old.settings.containsKey(0) && !now.settings.containsKey(0);
    return settingsMoved ? Optional.empty() : Optional.of(first);
  }
}
