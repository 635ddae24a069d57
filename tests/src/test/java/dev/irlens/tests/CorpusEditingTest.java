package dev.irlens.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Rewrites on other people's files, judged by LLVM. */
class CorpusEditingTest {
  private static final Pattern LOCAL = Pattern.compile("(?m)^ *(%[\\w.]+) = (?!type)|^([\\w.]+):");

  @TempDir Path folder;
  private final Map<String, Integer> counts = new TreeMap<>();

  @Test
  void rewritesKeepTheModuleAndFixesKeepItValid() {
    Needs.tool("llvm-diff-22");
    var files =
        Corpus.sample(
            Corpus.all().stream()
                .filter(entry -> entry.valid("22") && entry.file().toFile().length() < 60_000)
                .toList(),
            3 * Corpus.stride());
    var random = new Random(8);
    // An unknown toolchain keeps LLVM from running in the background.
    try (var editor = new Editor(Map.of("llvm", "1"))) {
      for (var entry : files) {
        var text = entry.text();
        // llvm-diff finds some modules different from themselves.
        if (text.contains("\uFFFD")
            || Run.of("llvm-diff-22", entry.file(), entry.file()).status() != 0) {
          continue;
        }
        var buffer = editor.open(text);
        var diagnostics = buffer.settled();
        same(entry, "format", buffer.with(buffer.request("formatting", "options", Map.of())));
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
        var printed = editor.open(Run.of("opt-22", "-S", entry.file()).out());
        assertThat(printed.request("formatting", "options", Map.of()))
            .as("LLVM's printing of %s", entry)
            .isEmpty();
        printed.close();
        buffer.close();
      }
    }
    System.out.println("Rewrites checked on the corpus: " + counts);
    assertThat(counts)
        .containsKeys(
            "format",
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
    var file = Run.write(folder.resolve("spread.ll"), spread);
    if (first.find() && Run.of("llvm-diff-22", entry.file(), file).status() == 0) {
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

  private void same(Corpus entry, String what, String text) {
    var diff = Run.of("llvm-diff-22", entry.file(), valid(entry, what, text));
    assertThat(diff.status()).as("%s of %s: %s", what, entry, diff.err()).isZero();
  }

  private Path valid(Corpus entry, String what, String text) {
    var file = Run.write(folder.resolve("changed.ll"), text);
    var verdict = Run.of("llvm-as-22", "-disable-output", file);
    assertThat(verdict.status()).as("%s of %s: %s", what, entry, verdict.err()).isZero();
    counts.merge(what, 1, Integer::sum);
    return file;
  }
}
