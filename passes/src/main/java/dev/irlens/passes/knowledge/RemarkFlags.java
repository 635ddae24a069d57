package dev.irlens.passes.knowledge;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** The remarks that a tool's flags ask for: of each kind, those of the passes that match. */
public record RemarkFlags(Map<Remark.Kind, Pattern> passes) {
  private static final Pattern ASKING =
      Pattern.compile("--?pass-remarks(-missed|-analysis)?(?:=(.*))?");
  private static final Pattern RECORDING =
      Pattern.compile("--?pass-remarks-(?:output|filter|format)(=.*)?");

  /** As in LLVM, the last flag of a kind counts. */
  public static RemarkFlags in(List<String> arguments) {
    var passes = new EnumMap<Remark.Kind, Pattern>(Remark.Kind.class);
    for (var words = arguments.iterator(); words.hasNext(); ) {
      var flag = ASKING.matcher(words.next());
      if (flag.matches() && (flag.group(2) != null || words.hasNext())) {
        var kind =
            flag.group(1) == null
                ? Remark.Kind.PASSED
                : flag.group(1).equals("-missed") ? Remark.Kind.MISSED : Remark.Kind.ANALYSIS;
        passes.put(kind, pattern(flag.group(2) != null ? flag.group(2) : words.next()));
      }
    }
    return new RemarkFlags(passes);
  }

  /** The tool itself refuses a broken one. */
  private static Pattern pattern(String expression) {
    try {
      return Pattern.compile(expression);
    } catch (PatternSyntaxException e) {
      return Pattern.compile(expression, Pattern.LITERAL);
    }
  }

  /** The arguments without those that would send remarks elsewhere. */
  static List<String> without(List<String> arguments) {
    var rest = new ArrayList<String>();
    for (var words = arguments.iterator(); words.hasNext(); ) {
      var word = words.next();
      var flag = RECORDING.matcher(word);
      if (!flag.matches()) {
        rest.add(word);
      } else if (flag.group(1) == null && words.hasNext()) {
        words.next();
      }
    }
    return rest;
  }

  public boolean isEmpty() {
    return passes.isEmpty();
  }

  public boolean askFor(Remark remark) {
    var pattern = passes.get(remark.kind());
    return pattern != null && pattern.matcher(remark.pass()).find();
  }
}
