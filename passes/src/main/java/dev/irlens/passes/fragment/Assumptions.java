package dev.irlens.passes.fragment;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What a repair tells its user, each sentence once. */
final class Assumptions {
  private static final int MOST_NAMED = 6;
  private static final int LONGEST_NAME = 60;

  private final Map<String, Set<String>> subjects = new LinkedHashMap<>();

  void add(String sentence) {
    subjects.putIfAbsent(sentence, new LinkedHashSet<>());
  }

  /** All subjects of one sentence are listed after it. */
  void add(String sentence, Object subject) {
    var line = CharMatcher.javaIsoControl().replaceFrom(subject.toString().strip(), ' ');
    subjects
        .computeIfAbsent(sentence, none -> new LinkedHashSet<>())
        .add(Ascii.truncate(line, LONGEST_NAME, "..."));
  }

  List<String> sentences() {
    var sentences = new ArrayList<String>();
    subjects.forEach(
        (sentence, all) -> sentences.add(sentence + (all.isEmpty() ? "" : ": " + list(all)) + "."));
    return List.copyOf(sentences);
  }

  static String list(Collection<?> all) {
    var named = all.stream().limit(MOST_NAMED).map(Object::toString).collect(joining(", "));
    return all.size() > MOST_NAMED ? named + " and " + (all.size() - MOST_NAMED) + " more" : named;
  }
}
