package dev.irlens.passes.blame;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.irlens.passes.tool.Llvm;
import dev.irlens.passes.trace.Trace;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A pass by the name that its tool's flags know.
 *
 * @param tool {@code opt} or {@code llc}
 */
public record Pass(String name, String tool) {
  /** Passes that do the same kind of work, so that one makes up for another that is left out. */
  private static final List<Pattern> KINDS =
      Stream.of(
              "licm",
              "inline",
              "unroll",
              "cse|gvn",
              "vectoriz",
              "sink",
              "sched",
              "sroa|mem2reg|promote-alloca",
              "tail-?dup")
          .map(Pattern::compile)
          .toList();

  private static final String SPECIMEN =
      """
      define void @f(i1 %again) {
        br label %loop
      loop:
        br i1 %again, label %loop, label %end
      end:
        ret void
      }
      """;
  private static final Pattern DUMP = Pattern.compile("IR Dump Before (\\S+) on ");

  /** The groups of several that may stand in for each other. */
  public static List<List<Pass>> kin(List<Pass> passes) {
    return KINDS.stream()
        .map(kind -> passes.stream().filter(pass -> kind.matcher(pass.name).find()).toList())
        .filter(group -> group.size() > 1)
        .toList();
  }

  /** The indices of the steps that it took in a trace. */
  public List<Integer> stepsIn(Trace trace, List<String> targetFlags, Llvm llvm) {
    var title = tool.equals("opt") ? title(targetFlags, llvm) : "";
    var found = new ArrayList<Integer>();
    for (int i = 0; i < trace.steps().size(); i++) {
      var step = trace.steps().get(i);
      boolean isOwn =
          List.of(step.pass().split(", ")).contains(title)
              || step.pass().contains("(" + name + ")");
      if (isOwn && step.tool().equals(tool)) {
        found.add(i);
      }
    }
    return found;
  }

  /** Dumps have the name of a pass's class, which only running it tells. */
  private String title(List<String> targetFlags, Llvm llvm) {
    var arguments = new ArrayList<>(targetFlags);
    arguments.addAll(List.of("-passes=" + name, "-print-before=" + name, "-disable-output"));
    var dump = DUMP.matcher(llvm.run("opt", arguments, SPECIMEN.getBytes(UTF_8)).errors());
    return dump.find() ? dump.group(1) : "";
  }
}
