package dev.irlens.passes.checks;

import dev.irlens.model.document.Snapshot;
import dev.irlens.passes.lit.Script;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The prefixes that a test's RUN lines give FileCheck, read without running them.
 *
 * @param calls those of each call
 * @param certain whether no substitution or script could hide another
 */
public record Prefixes(List<Set<String>> calls, boolean certain) {
  private static final Pattern CALL = Pattern.compile("(?i)\\bFileCheck(?![\\w./])([^|&;]*)");
  private static final Pattern FLAG =
      Pattern.compile("-check-prefix(?:es)?(?:=|\\s+)[\"']?([^\\s\"']+)");
  private static final Pattern HIDDEN =
      Pattern.compile(
          "(?:^|[|&;]|\\bnot )\\s*(?:%|python|bash|sh |sed )|check-prefix\\S*[ =]\\S*%|FileCheck.*%\\{");

  public static Prefixes of(Snapshot snapshot) {
    var calls = new ArrayList<Set<String>>();
    var lines = Script.read(snapshot).lines();
    boolean certain = !lines.isEmpty();
    for (var line : lines) {
      certain &= !HIDDEN.matcher(line.command()).find();
      calls.addAll(ofCommand(line.command()));
    }
    return new Prefixes(calls, certain);
  }

  /** Those of each call in one RUN line. */
  static List<Set<String>> ofCommand(String command) {
    return CALL.matcher(command).results().map(call -> in(call.group(1))).toList();
  }

  /** Those that FileCheck's arguments name, or its default. */
  static Set<String> in(String arguments) {
    var named = new LinkedHashSet<String>();
    for (var flag : FLAG.matcher(arguments).results().toList()) {
      named.addAll(List.of(flag.group(1).split(",")));
    }
    return named.isEmpty() ? Set.of("CHECK") : named;
  }

  public Set<String> all() {
    var all = new LinkedHashSet<String>();
    calls.forEach(all::addAll);
    return all;
  }
}
