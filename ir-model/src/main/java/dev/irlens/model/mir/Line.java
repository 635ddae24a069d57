package dev.irlens.model.mir;

import dev.irlens.model.diagnostic.Span;
import java.util.ArrayList;
import java.util.List;

/**
 * A line of a text.
 *
 * @param first the offset of what follows its indentation
 * @param next the offset after its line end
 */
record Line(String text, int start, int first, int end, int next) {
  static List<Line> in(String text, Span span) {
    var lines = new ArrayList<Line>();
    int start = span.start() == 0 && text.startsWith("\uFEFF") ? 1 : span.start();
    while (start < span.end()) {
      int first = start;
      while (first < span.end() && (text.charAt(first) == ' ' || text.charAt(first) == '\t')) {
        first++;
      }
      int end = first;
      while (end < span.end() && text.charAt(end) != '\n' && text.charAt(end) != '\r') {
        end++;
      }
      int next = Math.min(span.end(), end + (text.startsWith("\r\n", end) ? 2 : 1));
      lines.add(new Line(text, start, first, end, next));
      start = next;
    }
    return lines;
  }

  Span span() {
    return new Span(start, end);
  }

  int indent() {
    return first - start;
  }

  String content() {
    return text.substring(first, end);
  }

  boolean startsWith(char character) {
    return first < end && text.charAt(first) == character;
  }

  boolean startsWith(String word) {
    return text.startsWith(word, first);
  }

  /** Whether it is neither blank nor a comment of YAML. */
  boolean hasContent() {
    return first < end && !startsWith('#');
  }

  boolean isMarker(String marker) {
    int after = start + marker.length();
    return text.startsWith(marker, start) && (after >= end || text.charAt(after) <= ' ');
  }

  /** Whether it only starts or ends a document. */
  boolean isBareMarker() {
    return isMarker("...") || (isMarker("---") && content().matches("---\\s*(#.*)?"));
  }
}
