package dev.irlens.passes.trace;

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
    return flags.stream().filter(ANY.asMatchPredicate().negate()).toList();
  }
}
