package dev.irlens.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Rewrites on other people's files, judged by LLVM. */
class CorpusEditingTest {
  private static final Pattern LOCAL = Pattern.compile("(?m)^ *(%[\\w.]+) = (?!type)|^([\\w.]+):");

  /** Slips that a rewrite could make, each of which changes a valid module into another. */
  private static final Map<String, String> SLIPS =
      Map.of(
          "(?m)^([^;\\n]*br i1 [^,;\\n]+, label )(%[\\w.]+), label (?!\\2\\b)(%[\\w.]+)",
              "$1$3, label $2",
          "(?m)^([^;\\n]*= (?:f?sub|f?mul|f?add|icmp) [\\w ]+ )(%[\\w.]+), (?!\\2\\b)%[\\w.]+",
              "$1$2, $2",
          "(?m)^([^;\\n]*= (?:add|sub|mul) )nsw ", "$1");

  private final Map<String, Integer> counts = new TreeMap<>();

  /** The file at hand, as LLVM prints it without names. */
  private String nameless;

  @Test
  void rewritesKeepTheModuleAndFixesKeepItValid() {
    Needs.tool("opt-22");
    var files =
        Corpus.sample(
            Corpus.all().stream()
                .filter(
                    entry ->
                        entry.valid("22")
                            && !entry.mayBeATemplate()
                            && entry.file().toFile().length() < 60_000)
                .toList(),
            3 * Corpus.stride());
    var random = new Random(8);
    // An unknown toolchain keeps LLVM from running in the background.
    try (var editor = new Editor(Map.of("llvm", "1"))) {
      for (var entry : files) {
        var text = entry.text();
        var printed = Canonical.of(text).orElse(null);
        // Such a text is not UTF-8, or needs flags that llvm-as does without.
        if (text.contains("\uFFFD") || printed == null) {
          continue;
        }
        nameless = Canonical.nameless(text).orElseThrow();
        catchesWrongRewrites(entry);
        var buffer = editor.open(text);
        var diagnostics = buffer.settled();
        var formatted = buffer.with(buffer.request("formatting", "options", Map.of()));
        assertThat(Canonical.of(formatted)).as("format of %s", entry).contains(printed);
        counts.merge("format", 1, Integer::sum);
        var locals = LOCAL.matcher(text).results().toList();
        if (!locals.isEmpty()) {
          var local = locals.get(random.nextInt(locals.size()));
          var place = buffer.position(local.start(local.group(1) == null ? 2 : 1));
          if (!buffer.request("prepareRename", "position", place).isNull()) {
            same(
                entry,
                "rename",
                buffer.with(buffer.request("rename", "position", place, "newName", "re named")));
          }
          buffer.actions(place).stream()
              .filter(action -> action.path("kind").asText().startsWith("refactor"))
              .forEach(
                  action ->
                      same(entry, action.path("title").asText(), buffer.with(action.path("edit"))));
        }
        diagnostics.stream()
            .filter(each -> each.path("code").asText().startsWith("dead"))
            .limit(2)
            .flatMap(each -> buffer.actions(each.at("/range/start")).stream())
            .filter(action -> action.path("kind").asText().equals("quickfix"))
            .forEach(action -> valid(entry, "delete", buffer.with(action.path("edit"))));
        breakAndFix(
            editor, entry, "(?m)^declare [^@\\n]*@(?!llvm)\\w+\\([^()\\n]*\\)[^\\n]*$", "Declare");
        breakAndFix(
            editor, entry, "(?m)(?<=\\]), \\[ [^\\[\\]\\n]*, %[\\w.]+ \\]$", "Add the missing phi");

        spreadAndRenumber(editor, entry);
        var asPrinted = editor.open(printed);
        assertThat(asPrinted.request("formatting", "options", Map.of()))
            .as("LLVM's printing of %s", entry)
            .isEmpty();
        asPrinted.close();
        buffer.close();
      }
    }
    System.out.println("Rewrites checked on the corpus: " + counts);
    assertThat(counts)
        .containsKeys(
            "format",
            "wrong and caught",
            "rename",
            "Renumber unnamed values",
            "Name all unnamed values",
            "delete",
            "Declare",
            "Add the missing phi");
  }

  /** Files seldom have gaps in their numbers, so some are made. */
  private void spreadAndRenumber(Editor editor, Corpus entry) {
    var spread =
        Pattern.compile("(?m)(?<=%)\\d{1,6}\\b|^\\d{1,6}(?=:)")
            .matcher(entry.text())
            .replaceAll(
                number ->
                    Integer.parseInt(number.group()) < 3 ? number.group() : number.group() + "0");
    var first = Pattern.compile("%\\d+0 = (?!type)").matcher(spread);
    if (first.find() && isSame(spread)) {
      var buffer = editor.open(spread);
      buffer.actions(buffer.position(first.start())).stream()
          .filter(action -> action.path("title").asText().startsWith("Renumber"))
          .forEach(
              action ->
                  same(entry, action.path("title").asText(), buffer.with(action.path("edit"))));
      buffer.close();
    }
  }

  private void breakAndFix(Editor editor, Corpus entry, String removed, String title) {
    var buffer = editor.open(entry.text().replaceFirst(removed, ""));
    buffer.settled().stream()
        .filter(each -> each.path("code").asText().matches("undefined|ssa"))
        .limit(1)
        .flatMap(each -> buffer.actions(each.at("/range/start")).stream())
        .filter(action -> action.path("title").asText().startsWith(title))
        .forEach(action -> valid(entry, title, buffer.with(action.path("edit"))));
    buffer.close();
  }

  /** Shows that the comparison can fail, on texts that LLVM accepts. */
  private void catchesWrongRewrites(Corpus entry) {
    SLIPS.forEach(
        (right, wrong) -> {
          var text = entry.text().replaceFirst(right, wrong);
          var slipped = text.equals(entry.text()) ? null : Canonical.nameless(text).orElse(null);
          if (slipped != null) {
            assertThat(slipped).as("%s in %s", right, entry).isNotEqualTo(nameless);
            counts.merge("wrong and caught", 1, Integer::sum);
          }
        });
  }

  private boolean isSame(String text) {
    return Canonical.nameless(text).filter(nameless::equals).isPresent();
  }

  private void same(Corpus entry, String what, String text) {
    assertThat(Canonical.nameless(text)).as("%s of %s", what, entry).contains(nameless);
    counts.merge(what, 1, Integer::sum);
  }

  private void valid(Corpus entry, String what, String text) {
    var verdict = Run.of(new ProcessBuilder("llvm-as-22", "-disable-output"), text);
    assertThat(verdict.status()).as("%s of %s: %s", what, entry, verdict.err()).isZero();
    counts.merge(what, 1, Integer::sum);
  }
}
