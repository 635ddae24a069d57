package dev.irlens.server.features;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Stream;

/**
 * The sets of keywords in {@code vocabulary.txt}. Each line has a set's name and some of its words.
 */
final class Vocabulary {
  private static final ImmutableListMultimap<String, String> SETS = load();

  private Vocabulary() {}

  /** Empty for a name that no set has. */
  static List<String> of(String... sets) {
    return Stream.of(sets).flatMap(set -> SETS.get(set).stream()).toList();
  }

  private static ImmutableListMultimap<String, String> load() {
    var sets = ImmutableListMultimap.<String, String>builder();
    try {
      for (var line :
          Resources.readLines(Resources.getResource(Vocabulary.class, "vocabulary.txt"), UTF_8)) {
        var parts = line.split(": ", 2);
        sets.putAll(parts[0], parts[1].split(" ", -1));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return sets.build();
  }
}
