package dev.irlens.passes.blame;

import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;

/** A pipeline as {@code -passes} takes it. */
record PipelineText(String text) {
  /** A pass with its parameters. One that holds others has a bracket after it. */
  private static final Pattern LEAF =
      Pattern.compile("(?<![^,(])([\\w-]++)(?:<[^>]*+>)?+(?![^,)])");

  private static final Pattern EMPTY_HOLDER =
      Pattern.compile("(?<![^,(])[\\w-]++(?:<[^>]*+>)?+\\(\\)");
  private static final Pattern IDLE = Pattern.compile("require|invalidate|verify|print|no-op-.*");

  /** Each pass that may change the module, once. */
  List<String> names() {
    return LEAF.matcher(text)
        .results()
        .map(leaf -> leaf.group(1))
        .filter(name -> !IDLE.matcher(name).matches())
        .distinct()
        .toList();
  }

  /** Whether it names every pass, and none of LLVM's ready-made pipelines. */
  boolean isSpelledOut() {
    return names().stream().noneMatch(name -> name.matches("default|(thin|fat)?lto(-pre-link)?"));
  }

  String without(Collection<String> names) {
    var rest = LEAF.matcher(text).replaceAll(leaf -> names.contains(leaf.group(1)) ? "" : "$0");
    for (var earlier = ""; !rest.equals(earlier); ) {
      earlier = rest;
      rest = EMPTY_HOLDER.matcher(rest.replaceAll("(?<![^,(]),|,(?![^)])", "")).replaceAll("");
    }
    return rest.isEmpty() ? "verify" : rest;
  }
}
