package dev.irlens.tests;

import static org.assertj.core.api.Assertions.assertThatCode;

import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** A short, seeded run of each fuzz target on its seeds, cut up and spliced. */
class FuzzTest {
  @Property(tries = 2100, seed = "10")
  void noSplicedTextBreaksAReader(@ForAll Fuzz kind, @ForAll long seed) {
    var random = new Random(seed);
    var seeds = kind.seeds.get();
    var text = new StringBuilder(seeds.get(random.nextInt(seeds.size())));
    for (int cut = random.nextInt(5); cut >= 0; cut--) {
      var other = seeds.get(random.nextInt(seeds.size()));
      int from = random.nextInt(other.length() - 40);
      int at = random.nextInt(text.length());
      text.replace(at, at + random.nextInt(20), other.substring(from, from + random.nextInt(40)));
    }
    assertThatCode(() -> kind.target.accept(text.toString()))
        .as(text::toString)
        .doesNotThrowAnyException();
  }
}
