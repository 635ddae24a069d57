package dev.irlens.model.diagnostic;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.text.similarity.DamerauLevenshteinDistance;

/** Finds what a mistyped word was meant to be. */
public final class Spelling {
  private Spelling() {}

  /** The candidates that are a slip or two away from the word, the nearest first. */
  public static List<String> near(String word, Stream<String> candidates) {
    var distance = new DamerauLevenshteinDistance(word.length() < 6 ? 1 : 2);
    return candidates
        .filter(candidate -> distance.apply(word, candidate) > 0)
        .sorted(
            Comparator.comparing((String candidate) -> distance.apply(word, candidate))
                .thenComparing(Comparator.naturalOrder()))
        .toList();
  }
}
