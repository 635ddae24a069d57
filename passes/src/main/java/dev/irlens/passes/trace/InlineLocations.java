package dev.irlens.passes.trace;

import dev.irlens.passes.tool.Toolchain;
import java.util.HashMap;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Writes each instruction's debug line behind it, as {@code -print-inst-debug-locs} does in the
 * versions that have it. For the others a whole module has to be printed.
 */
final class InlineLocations {
  private static final String FLAG = "-print-inst-debug-locs";
  static final String MODULE_SCOPE = "-print-module-scope";
  private static final int FIRST_VERSION = 22;
  private static final Pattern NODE =
      Pattern.compile("(?m)^!(\\d+) = (?:distinct )?!DILocation\\(line: (\\d+)");
  private static final Pattern USE = Pattern.compile(", !dbg !(\\d+)[^;\\n]*+(?!;)");

  private InlineLocations() {}

  static List<String> flags(Toolchain toolchain) {
    return List.of(toolchain.major() >= FIRST_VERSION ? FLAG : MODULE_SCOPE);
  }

  /** The function of a module that was printed without them. */
  static FunctionText added(FunctionText function, String module) {
    var lines = new HashMap<String, String>();
    NODE.matcher(module).results().forEach(node -> lines.put(node.group(1), node.group(2)));
    return new FunctionText(
        USE.matcher(function.text())
            .replaceAll(use -> "$0 ; irlens.ll:" + lines.getOrDefault(use.group(1), "0")));
  }
}
