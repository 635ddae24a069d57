package dev.irlens.server.features;

/** Matches as editors filter their lists. */
final class Fuzzy {
  private Fuzzy() {}

  /** Whether the name has the characters of the query in it, in order and in any case. */
  static boolean matches(String query, String name) {
    int found = 0;
    for (int i = 0; i < name.length() && found < query.length(); i++) {
      found +=
          Character.toLowerCase(name.charAt(i)) == Character.toLowerCase(query.charAt(found))
              ? 1
              : 0;
    }
    return found == query.length();
  }
}
