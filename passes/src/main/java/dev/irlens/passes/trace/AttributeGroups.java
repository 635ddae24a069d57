package dev.irlens.passes.trace;

import static java.util.stream.Collectors.joining;

import java.util.HashMap;
import java.util.List;
import java.util.regex.Pattern;

/** The attribute groups that a function uses, of which its own text has only the numbers. */
public final class AttributeGroups {
  private static final Pattern GROUP = Pattern.compile("(?m)^attributes (#\\d+) = (.*)\\n");
  private static final Pattern USE = Pattern.compile(" (#\\d+)\\b");

  private AttributeGroups() {}

  /** The function with those of a printed module below it. */
  public static FunctionText added(FunctionText function, String module) {
    var groups = new HashMap<String, String>();
    GROUP.matcher(module).results().forEach(group -> groups.put(group.group(1), group.group()));
    var used =
        USE.matcher(function.text())
            .results()
            .map(use -> groups.getOrDefault(use.group(1), ""))
            .distinct();
    return new FunctionText(function.text() + used.collect(joining()));
  }

  /** The contents of those that were added. */
  public static List<String> of(FunctionText function) {
    return GROUP.matcher(function.text()).results().map(group -> group.group(2)).toList();
  }
}
