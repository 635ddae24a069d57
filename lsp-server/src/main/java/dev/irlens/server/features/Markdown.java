package dev.irlens.server.features;

import static java.util.stream.Collectors.joining;

import dev.irlens.model.diagnostic.SourceLine;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Builds Markdown in which the user's text stays text. */
public final class Markdown {
  private static final int LONGEST_BLOCK = 1500;
  private static final int LONGEST_CODE = 120;

  private final List<String> paragraphs = new ArrayList<>();

  /** The file that relative links count from. */
  private final @Nullable Path module;

  Markdown(@Nullable Path module) {
    this.module = module;
  }

  /** A link to a line of the source, or its bare name where there can be none. */
  String link(SourceLine place) {
    var label = escape(place.toString());
    return SourceLinks.uri(place, module)
        .map(uri -> "[" + label + "](" + uri + "#L" + place.line() + ")")
        .orElse(label);
  }

  static String escape(String text) {
    return text.replaceAll("[\\\\`*_\\[\\]<>|&~#!$@]|(?<=\\w):(?=//)|(?<=www)\\.", "\\\\$0")
        .replaceAll("\\R", " ");
  }

  /** A code span, which is safe in a table too. */
  static String code(@Nullable Object value) {
    var text =
        shorten(String.valueOf(value), LONGEST_CODE).replaceAll("\\R", " ").replace("|", "\\7C");
    var fence = fence(text, 1);
    return fence.length() == 1 ? fence + text + fence : fence + " " + text + " " + fence;
  }

  /** A paragraph that is Markdown already. */
  Markdown add(String markdown) {
    paragraphs.add(markdown);
    return this;
  }

  Markdown block(String language, String text) {
    var fence = fence(text, 3);
    return add(fence + language + "\n" + shorten(text, LONGEST_BLOCK) + "\n" + fence);
  }

  /**
   * Rows of Markdown cells, the first being the heading. So many columns on the left hold numbers.
   */
  Markdown table(int numeric, List<List<String>> rows) {
    var lines = new ArrayList<>(rows);
    lines.add(
        1,
        IntStream.range(0, rows.get(0).size())
            .mapToObj(column -> column < numeric ? "--:" : ":--")
            .toList());
    return add(
        lines.stream().map(row -> "| " + String.join(" | ", row) + " |").collect(joining("\n")));
  }

  public boolean isEmpty() {
    return paragraphs.isEmpty();
  }

  @Override
  public String toString() {
    return String.join("\n\n", paragraphs);
  }

  private static String fence(String text, int least) {
    return "`"
        .repeat(
            Math.max(
                least,
                Pattern.compile("`+")
                    .matcher(text)
                    .results()
                    .mapToInt(run -> run.group().length() + 1)
                    .max()
                    .orElse(0)));
  }

  private static String shorten(String text, int longest) {
    return text.length() <= longest ? text : text.substring(0, longest) + "...";
  }
}
