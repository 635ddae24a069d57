package dev.irlens.passes.lit;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Reads the targets for which a test of machine IR is written from its RUN lines. */
public final class MirTargets {
  private static final Pattern COMMAND = Pattern.compile("[^|;&]+");
  private static final Pattern TOOL =
      Pattern.compile("(?:^|[\\s%])(?:llc|llvm-reduce)(?:_dwarf)?\\s");

  /** The flags that decide what {@code llc} accepts. None of them runs code or opens a file. */
  private static final Pattern FLAG =
      Pattern.compile(
          "(?<=\\s)--?(?:(mtriple|mcpu|mattr|march|target-abi)(?:=|\\s+)[\"']?([\\w.,+-]*)[\"']?"
              + "|((?:emit-call-site-info|debug-entry-values|disable-gisel-legality-check|disable-verify)"
              + "(?:=\\w+)?))(?=\\s|$)");

  private MirTargets() {}

  /** One for each command that reads the file, in the order of the text. It needs no trust. */
  public static List<Invocation> in(Script script) {
    var found = new ArrayList<Invocation>();
    for (var line : script.lines()) {
      for (var command :
          COMMAND.matcher(line.command()).results().map(MatchResult::group).toList()) {
        if (command.contains("%s") && TOOL.matcher(command).find()) {
          var flags = FLAG.matcher(command).results().map(MirTargets::spelt).toList();
          found.add(
              new Invocation(
                  line.span(),
                  Optional.empty(),
                  Optional.of(flags),
                  List.of(),
                  MachineVerifier.USUAL,
                  List.of()));
        }
      }
    }
    return found;
  }

  private static String spelt(MatchResult flag) {
    return "-" + (flag.group(1) == null ? flag.group(3) : flag.group(1) + "=" + flag.group(2));
  }
}
