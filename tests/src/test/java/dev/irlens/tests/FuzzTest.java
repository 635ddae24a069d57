package dev.irlens.tests;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A short, seeded run of the fuzz target on spliced examples and cases. */
class FuzzTest {
  @Test
  void splicedFilesBreakNoFeature() throws IOException {
    var random = new Random(10);
    List<String> seeds;
    try (var examples = Files.list(Run.example(""));
        var cases = Files.list(Run.RESOURCES.resolve("cases"))) {
      var files = Stream.concat(examples, cases);
      seeds = files.sorted().map(Run::read).toList();
    }
    for (int round = 0; round < 600; round++) {
      var text = new StringBuilder(seeds.get(random.nextInt(seeds.size())));
      for (int cut = random.nextInt(5); cut >= 0; cut--) {
        var other = seeds.get(random.nextInt(seeds.size()));
        int from = random.nextInt(other.length() - 40);
        int at = random.nextInt(text.length());
        text.replace(at, at + random.nextInt(20), other.substring(from, from + random.nextInt(40)));
      }
      org.assertj.core.api.Assertions.assertThatCode(
              () -> Fuzz.fuzzerTestOneInput(text.toString().getBytes(UTF_8)))
          .as(text::toString)
          .doesNotThrowAnyException();
    }
  }
}
