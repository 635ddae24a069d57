package dev.irlens.tests;

/** Starts the packaged irlens. */
final class Launcher {
  private Launcher() {}

  static ProcessBuilder irlens(Object... arguments) {
    var command = new ProcessBuilder(Run.words(Run.DIST.resolve("bin/irlens"), arguments));
    // What one test has compiled is not to answer for another.
    command.environment().put("XDG_CACHE_HOME", "/dev/null");
    return command;
  }
}
