package dev.irlens.model.document;

import dev.irlens.model.diagnostic.Span;
import java.util.Comparator;
import java.util.List;

/** Text that is to stand in place of a span. */
public record Edit(Span span, String text) {
  /** By place, with an insertion before what else starts there. */
  public static final Comparator<Edit> IN_ORDER =
      Comparator.comparingInt((Edit edit) -> edit.span.start())
          .thenComparing(edit -> edit.span.length() > 0);

  public static Edit insert(int offset, String text) {
    return new Edit(new Span(offset, offset), text);
  }

  public static Edit delete(Span span) {
    return new Edit(span, "");
  }

  /**
   * Applies edits at once. Insertions at one place keep their order, and an edit inside another is
   * dropped.
   */
  public static String apply(String text, List<Edit> edits) {
    var out = new StringBuilder(text.length() + 16 * edits.size());
    int at = 0;
    for (var edit : edits.stream().sorted(IN_ORDER).toList()) {
      if (edit.span.start() >= at) {
        out.append(text, at, edit.span.start()).append(edit.text);
        at = edit.span.end();
      }
    }
    return out.append(text, at, text.length()).toString();
  }

  /** The smallest single edit that turns one text into another. */
  public static Edit between(String old, String content) {
    int shorter = Math.min(old.length(), content.length());
    int head = 0;
    while (head < shorter && old.charAt(head) == content.charAt(head)) {
      head++;
    }
    int tail = 0;
    while (tail < shorter - head
        && old.charAt(old.length() - 1 - tail) == content.charAt(content.length() - 1 - tail)) {
      tail++;
    }
    return new Edit(
        new Span(head, old.length() - tail), content.substring(head, content.length() - tail));
  }

  public Edit shift(int delta) {
    return new Edit(span.shift(delta), text);
  }
}
