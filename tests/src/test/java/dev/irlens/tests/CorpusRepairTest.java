package dev.irlens.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irlens.passes.fragment.Repair;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Pieces that are cut from valid modules of the corpus at random, repaired, and given to LLVM. */
class CorpusRepairTest {
  private static final int LARGEST_FILE = 300_000;
  private static final Pattern FUNCTION = Pattern.compile("(?ms)^define [^\\n]*\\{[ \\t]*$.*?^\\}");
  private static final Pattern ASSIGNMENT = Pattern.compile("(?m)^\\s+%[\\w.]+ = (\\w+) ");

  @Test
  void wholeFunctions() {
    sweep("functions", 200, (function, random) -> function);
  }

  @Test
  void anyRunOfLines() {
    sweep(
        "runs of lines",
        50,
        (function, random) -> {
          var lines = function.lines().toList();
          int from = random.nextInt(lines.size());
          int to = Math.min(lines.size(), from + 2 + random.nextInt(60));
          return String.join("\n", lines.subList(from, to));
        });
  }

  private static void sweep(String what, int sample, BiFunction<String, Random, String> cut) {
    var as = Needs.tool("llvm-as-22");
    var modules =
        Corpus.all().stream()
            .filter(each -> each.valid("22") && each.file().toFile().length() < LARGEST_FILE)
            .toList();
    int count = Corpus.stride() == 1 ? 2000 : sample;
    var random = new Random(20);
    var rejected = new ArrayList<String>();
    for (int done = 0; done < count; ) {
      var module = modules.get(random.nextInt(modules.size()));
      var functions = FUNCTION.matcher(module.text()).results().map(MatchResult::group).toList();
      var piece =
          functions.isEmpty()
              ? ""
              : cut.apply(functions.get(random.nextInt(functions.size())), random);
      if (!ASSIGNMENT.matcher(piece).find()) {
        continue;
      }
      done++;
      var repaired = Repair.of(piece).text();
      var verdict = Run.of(new ProcessBuilder(as.toString(), "-disable-output"), repaired);
      if (verdict.status() != 0) {
        rejected.add(
            module.file() + ": " + String.join("\n  ", verdict.err().lines().limit(3).toList()));
      }
      // Nothing would be easier to accept than an empty module. The last line may be cut short.
      var opcodes = opcodes(piece);
      if (opcodes.size() > 1) {
        assertThat(opcodes(repaired))
            .as("%s%n%s", piece, repaired)
            .containsSubsequence(opcodes.subList(0, opcodes.size() - 1));
      }
    }
    System.out.printf(
        "Repair: LLVM accepts %d of %d %s.%n%s%n",
        count - rejected.size(), count, what, String.join("\n", rejected));
    assertThat(rejected).hasSizeLessThanOrEqualTo(count / 20);
  }

  private static List<String> opcodes(String text) {
    return ASSIGNMENT.matcher(text).results().map(found -> found.group(1)).toList();
  }
}
