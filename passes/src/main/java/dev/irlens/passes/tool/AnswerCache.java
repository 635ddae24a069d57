package dev.irlens.passes.tool;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import java.util.function.Supplier;

/** What tools have lately answered. Only successes are kept, as a failure may be the machine's. */
final class AnswerCache {
  private static final int MOST_BYTES = 4 << 20;
  private static final int BYTES_OF_ENTRY = 1024;

  private record Question(Launch launch, HashCode input) {}

  private final Cache<Question, Outcome> answers =
      Caffeine.newBuilder()
          .maximumWeight(MOST_BYTES)
          .weigher((Question question, Outcome outcome) -> outcome.weight() + BYTES_OF_ENTRY)
          .build();

  Outcome get(Launch launch, byte[] input, Supplier<Outcome> run) {
    var question = new Question(launch, Hashing.murmur3_128().hashBytes(input));
    var outcome = answers.getIfPresent(question);
    if (outcome == null) {
      outcome = run.get();
      if (outcome.succeeded() && outcome.weight() < MOST_BYTES / 4) {
        answers.put(question, outcome);
      }
    }
    return outcome;
  }
}
