package dev.irlens.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** irlens against {@code llc} on public tests of machine IR. */
class CorpusMirTest {
  private static final Pattern COMPLAINED =
      Pattern.compile("(?m)^- instruction: (?:.* = )?(?:[a-z-]+ )*(\\w+)");

  private record Entry(Path file, List<String> flags, String verdict, String line) {
    Run llc(String text) {
      var llc = new ProcessBuilder(Run.words("llc-22", flags, "-x=mir", "-run-pass=none"));
      llc.environment().put("LLVM_DISABLE_SYMBOLIZATION", "1");
      return Run.of(llc, text);
    }
  }

  @Test
  void theVerdictsAndTheirLinesAreThoseOfLlc() {
    var corpus = Corpus.sample(all(), Corpus.stride());
    var reports = Run.report("check", "--llvm", "22", corpus.stream().map(Entry::file).toList());
    var otherVerdict = new ArrayList<Path>();
    int located = 0;
    int complaints = 0;
    for (int i = 0; i < corpus.size(); i++) {
      var entry = corpus.get(i);
      var errors = Run.errors(reports.get(i));
      var code = errors.isEmpty() ? "" : errors.get(0).path("code").asText();
      var verdict =
          code.isEmpty()
              ? "valid"
              : code.equals("machine-verifier") ? "verifier-error" : "parse-error";
      var lines = errors.stream().map(error -> error.path("line").asInt()).toList();
      if (!verdict.equals(entry.verdict)) {
        assertThat(entry.verdict).as("%s: %s", entry, errors).isNotEqualTo("valid");
        otherVerdict.add(entry.file);
      } else if (!entry.line.isEmpty()) {
        assertThat(lines).as("%s", entry).contains(Integer.parseInt(entry.line));
        located++;
      } else if (verdict.equals("verifier-error")) {
        complaints += assertOpcodesAreMarked(entry, lines);
      }
    }
    System.out.printf(
        "Machine IR: %d files, %d errors on llc's line, %d complaints on their opcode. Other verdicts: %s%n",
        corpus.size(), located, complaints, otherVerdict);
    // The table leaves out the flag of its RUN line with which llc accepts this one.
    assertThat(otherVerdict).allMatch(file -> file.endsWith("call-site-info-error4.mir"));
    assertThat(located).isPositive();
  }

  @Test
  void renumberingChangesNothingThatLlcPrints() {
    int renumbered = 0;
    try (var editor = new Editor(Map.of("llvm", "22"))) {
      for (var entry :
          Corpus.sample(
              all().stream().filter(each -> each.verdict.equals("valid")).toList(),
              Corpus.stride())) {
        var original = Run.read(entry.file);
        var buffer = editor.open(entry.file);
        var edits = Run.JSON.createArrayNode();
        for (var name : Pattern.compile("(?m)^name:").matcher(original).results().toList()) {
          for (var action : buffer.actions(buffer.position(name.start()))) {
            assertThat(action.has("disabled")).as("%s: %s", entry, action).isFalse();
            action.at("/edit/changes").forEach(own -> own.forEach(edits::add));
          }
        }
        var sorted =
            edits
                .valueStream()
                .sorted(
                    Comparator.comparingInt((JsonNode edit) -> edit.at("/range/start/line").asInt())
                        .thenComparingInt(edit -> edit.at("/range/start/character").asInt()))
                .toList();
        var text = buffer.with(Run.JSON.valueToTree(sorted));
        buffer.close();
        if (!text.equals(original)) {
          assertThat(withoutAddresses(entry.llc(text)))
              .as("%s", entry)
              .isEqualTo(withoutAddresses(entry.llc(original)));
          renumbered++;
        }
      }
    }
    System.out.println("Machine IR: " + renumbered + " files renumbered.");
    assertThat(renumbered).isPositive();
  }

  /** The nodes of a function's own metadata are listed in the order of their addresses. */
  private static String withoutAddresses(Run llc) {
    return llc.ok().out().replaceAll("(?m)<0x\\p{XDigit}+>|^  - '!.*\n", "");
  }

  /** Gives the number of complaints that name an instruction. */
  private static int assertOpcodesAreMarked(Entry entry, List<Integer> lines) {
    var text = Run.read(entry.file);
    var written = text.lines().toList();
    var opcodes =
        COMPLAINED.matcher(entry.llc(text).err()).results().map(each -> each.group(1)).toList();
    for (var opcode : opcodes) {
      assertThat(lines)
          .as("%s: %s", entry, opcode)
          .anyMatch(line -> written.get(line - 1).contains(opcode));
    }
    return opcodes.size();
  }

  private static List<Entry> all() {
    Needs.tool("llc-22");
    var root = Needs.file(Run.ROOT.resolve("../shared/corpus-mir").normalize().toString());
    return Run.read(root.resolve("verdicts.tsv"))
        .lines()
        .skip(1)
        .map(line -> line.split("\t", -1))
        .map(
            cells ->
                new Entry(
                    root.resolve(cells[0]),
                    cells[1].isEmpty() ? List.of() : List.of(cells[1].split(" ")),
                    cells[2],
                    cells[3]))
        .toList();
  }
}
