package dev.irlens.passes.checks;

/**
 * A directive that is still to get its prefix.
 *
 * @param kind such as {@code NEXT}, or empty for a plain one
 * @param pattern all after the colon
 */
record Expectation(String kind, String pattern) {
  String under(String prefix) {
    return "; " + prefix + (kind.isEmpty() ? "" : "-" + kind) + ":" + pattern;
  }
}
