package dev.irlens.server.features;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import dev.irlens.model.ir.Name;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Short explanations of LLVM's words, from {@code glossary.txt}. */
final class Glossary {
  private static final String REFERENCE = "https://llvm.org/docs/";

  /** Types as they are mangled into a name. */
  private static final Pattern OVERLOAD =
      Pattern.compile("(?:\\.(?:(?:nx)?v\\d|a\\d|[ifp]\\d|bf16|ppcf128|sl?_)\\w*+)*+");

  private static final List<Entry> ALL = load();

  /** Where a word can stand. */
  enum Kind {
    INSTRUCTION,
    FLAG,
    FUNCTION,
    PARAMETER,
    LINKAGE,
    METADATA,
    INTRINSIC
  }

  /**
   * One word.
   *
   * @param page its place in LLVM's documentation
   * @param signature of an intrinsic, with T for the type it is overloaded on
   */
  record Entry(Kind kind, String word, String page, String signature, String text) {
    /** Whether it is a string attribute. */
    boolean isQuoted() {
      return word.matches(".*-.*|nvvm\\..*");
    }

    String markdown() {
      return Markdown.escape(text)
          + " [Reference]("
          + REFERENCE
          + (page.contains("#") ? page : "LangRef.html#" + page)
          + ")";
    }
  }

  private Glossary() {}

  static Stream<Entry> all(Kind kind) {
    return ALL.stream().filter(entry -> entry.kind == kind);
  }

  /** The entry for a word, where it could be of those kinds. The first of them that has it wins. */
  static Optional<Entry> word(String word, List<Kind> kinds) {
    return kinds.stream()
        .flatMap(Glossary::all)
        .filter(entry -> entry.word.equals(word))
        .findFirst();
  }

  /** The entry that the intrinsic is, or is an overload of. */
  static Optional<Entry> intrinsic(Name name) {
    return all(Kind.INTRINSIC)
        .filter(
            entry ->
                name.spelling().startsWith(entry.word)
                    && OVERLOAD.matcher(name.spelling().substring(entry.word.length())).matches())
        .findFirst();
  }

  /**
   * A line in brackets sets the kind and the default page. Each other is: words | page | signature
   * | text.
   */
  private static List<Entry> load() {
    var entries = new ArrayList<Entry>();
    try {
      var heading = new String[0];
      for (var line :
          Resources.readLines(Resources.getResource(Glossary.class, "glossary.txt"), UTF_8)) {
        if (line.startsWith("[")) {
          heading = line.substring(1, line.length() - 1).split(" ");
        } else if (!line.isBlank()) {
          var cells = line.split(" *\\| *");
          for (var word : cells[0].split(" ")) {
            var page =
                (cells[1].isEmpty() ? heading[1] : cells[1])
                    .replace("*", word.replaceAll("[._]", "-"));
            entries.add(
                new Entry(
                    Kind.valueOf(heading[0]),
                    word,
                    page,
                    cells.length > 3 ? cells[2] : "",
                    cells[cells.length - 1]));
          }
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return entries;
  }
}
