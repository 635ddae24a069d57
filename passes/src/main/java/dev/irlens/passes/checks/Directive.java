package dev.irlens.passes.checks;

import com.google.common.collect.Iterables;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.syntax.Token;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * A comment that FileCheck reads as a directive.
 *
 * @param kind such as {@code LABEL}, or empty for a plain one
 * @param name where the prefix, the kind and the colon are
 * @param pattern all after the colon
 * @param literal whether brackets and braces in it are only themselves
 */
public record Directive(
    String prefix, String kind, Span comment, Span name, String pattern, boolean literal) {
  static final List<String> KINDS = List.of("NEXT", "SAME", "EMPTY", "NOT", "DAG", "LABEL");
  static final Pattern KIND = Pattern.compile("-(NEXT|SAME|EMPTY|NOT|DAG|LABEL|COUNT-\\d+)$");
  private static final Pattern COLON = Pattern.compile("(\\{[A-Z, ]*})?:");

  /** Those with one of the prefixes, in the order of the text. */
  public static List<Directive> in(Snapshot snapshot, Set<String> prefixes) {
    var found = new ArrayList<Directive>();
    if (prefixes.isEmpty()) {
      return found;
    }
    snapshot.forEachFound(
        Head.BY_WORD,
        (part, heads) -> {
          for (var head : Iterables.concat(heads.values())) {
            of(head.shift(part.start()), prefixes).ifPresent(found::add);
          }
        });
    found.sort(Comparator.comparingInt(each -> each.comment.start()));
    return found;
  }

  public static Optional<Directive> of(Token comment, Set<String> prefixes) {
    return prefixes.isEmpty()
        ? Optional.empty()
        : Head.of(comment).flatMap(head -> of(head, prefixes));
  }

  static Optional<Directive> of(Head head, Set<String> prefixes) {
    var colon = COLON.matcher(head.after());
    var prefix = prefixes.contains(head.word()) ? head.word() : prefixOf(head.word());
    if (!colon.lookingAt() || !prefixes.contains(prefix)) {
      return Optional.empty();
    }
    var kind = prefix.equals(head.word()) ? "" : head.word().substring(prefix.length() + 1);
    var name = new Span(head.start(), head.span().end() + colon.end());
    var pattern = head.after().substring(colon.end());
    return Optional.of(
        new Directive(
            prefix, kind, head.comment(), name, pattern, colon.group().contains("LITERAL")));
  }

  /** The word without its kind. */
  static String prefixOf(String word) {
    return KIND.matcher(word).replaceFirst("");
  }

  public boolean isLabel() {
    return kind.equals("LABEL");
  }

  /** The place in the text of a part of the pattern. */
  public Span place(int from, int to) {
    return new Span(name.end() + from, name.end() + to);
  }
}
