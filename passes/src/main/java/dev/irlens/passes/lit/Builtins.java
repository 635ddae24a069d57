package dev.irlens.passes.lit;

import static java.util.Map.entry;

import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The ordinary commands that tests use. irlens has its own, as the system's differ from one machine
 * to the next, and can write files and start programs.
 */
final class Builtins {
  /** Gives the exit status. An option that it lacks is a {@link Shell.Unsupported}. */
  interface Builtin {
    int run(Call call) throws IOException;
  }

  private static final Map<String, Builtin> ALL =
      Map.ofEntries(
          entry(":", call -> 0),
          entry("true", call -> 0),
          entry("false", call -> 1),
          entry("cd", FileCommands::cd),
          entry("cp", FileCommands::cp),
          entry("ls", FileCommands::ls),
          entry("mkdir", FileCommands::mkdir),
          entry("mv", FileCommands::mv),
          entry("rm", FileCommands::rm),
          entry("tee", FileCommands::tee),
          entry("test", FileCommands::test),
          entry("touch", FileCommands::touch),
          entry("cmp", Comparisons::cmp),
          entry("diff", Comparisons::diff),
          entry("cat", Filters::cat),
          entry("cut", Filters::cut),
          entry("echo", Filters::echo),
          entry("head", Filters::head),
          entry("sort", Filters::sort),
          entry("tail", Filters::tail),
          entry("tr", Filters::tr),
          entry("uniq", Filters::uniq),
          entry("wc", Filters::wc),
          entry("grep", Grep::run),
          entry("egrep", Grep::run),
          entry("fgrep", Grep::run),
          entry("sed", Sed::run));

  private Builtins() {}

  static @Nullable Builtin named(String name) {
    return ALL.get(name);
  }
}
