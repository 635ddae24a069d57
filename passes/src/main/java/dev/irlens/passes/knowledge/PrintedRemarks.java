package dev.irlens.passes.knowledge;

import dev.irlens.passes.source.Annotated;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Reads remarks as LLVM prints them, for the stand-in for {@code opt}, which cannot record them. A
 * printed remark names neither its kind nor its pass. So each kind has a run of its own, in which
 * each pass announces itself.
 */
final class PrintedRemarks {
  private static final Pattern PASS =
      Pattern.compile(" Running pass (\\d{1,9}) (\\S+) on (?:loop .* in function |\\()?(.*?)\\)?");
  private static final Pattern REMARK = Pattern.compile("remark: (\\S+:\\d+:\\d+): (.*)");

  /** The names that recorded remarks have. Any other pass goes by that of its class. */
  private static final Map<String, String> NAMES =
      Map.ofEntries(
          Map.entry("InlinerPass", "inline"),
          Map.entry("AlwaysInlinerPass", "inline"),
          Map.entry("LICMPass", "licm"),
          Map.entry("GVNPass", "gvn"),
          Map.entry("LoopVectorizePass", "loop-vectorize"),
          Map.entry("SLPVectorizerPass", "slp-vectorizer"),
          Map.entry("LoopUnrollPass", "loop-unroll"),
          Map.entry("LoopFullUnrollPass", "loop-unroll"),
          Map.entry("LoopDeletionPass", "loop-delete"),
          Map.entry("LoopIdiomRecognizePass", "loop-idiom"),
          Map.entry("LoopDistributePass", "loop-distribute"),
          Map.entry("TailCallElimPass", "tailcallelim"),
          Map.entry("CoroSplitPass", "coro-split"),
          Map.entry("CoroElidePass", "coro-elide"));

  /**
   * One remark.
   *
   * @param step the number of its pass's run
   * @param unit what that pass ran on, which is mostly a function
   * @param location as {@link Annotated#locatedIn} takes it
   */
  record Printed(int step, String pass, String unit, String location, String message) {}

  private PrintedRemarks() {}

  static List<String> flagsFor(Remark.Kind kind) {
    var suffix = kind == Remark.Kind.PASSED ? "" : "-" + kind.id();
    return List.of("-print-pass-numbers", "-pass-remarks" + suffix + "=.*");
  }

  static List<Printed> in(String log) {
    var remarks = new ArrayList<Printed>();
    var heading = "";
    for (var line : log.lines().toList()) {
      if (line.startsWith(" Running pass ")) {
        heading = line;
        continue;
      }
      var remark = REMARK.matcher(line);
      var pass = PASS.matcher(heading);
      if (remark.matches() && pass.matches()) {
        remarks.add(
            new Printed(
                Integer.parseInt(pass.group(1)),
                NAMES.getOrDefault(pass.group(2), pass.group(2)),
                pass.group(3),
                remark.group(1),
                remark.group(2)));
      }
    }
    return remarks;
  }
}
