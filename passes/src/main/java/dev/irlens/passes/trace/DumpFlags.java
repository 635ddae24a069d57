package dev.irlens.passes.trace;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** The flags that choose what a tool prints of the module. A trace sets them itself. */
final class DumpFlags {
  private static final Pattern ANY =
      Pattern.compile(
          "--?(?:S|print-(?:after|before|changed|module-scope|loop-func-scope|pass-numbers)[\\w-]*"
              + "|filter-(?:print-funcs|passes)|debug-pass(?:-manager)?|ir-dump-directory)(?:=.*)?");

  private DumpFlags() {}

  static List<String> removedFrom(List<String> flags) {
    var kept = new ArrayList<String>();
    boolean isDumpFlag = false;
    for (var word : flags) {
      // A word without a dash is the value of the flag before it.
      if (word.startsWith("-")) {
        isDumpFlag = ANY.matcher(word).matches();
      }
      if (!isDumpFlag) {
        kept.add(word);
      }
    }
    return kept;
  }
}
