package dev.irlens.passes.blame;

import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Snapshot;
import dev.irlens.passes.lit.LitTest;
import dev.irlens.passes.lit.RunResult;
import dev.irlens.passes.lit.Script;
import dev.irlens.passes.tool.Llvm;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds the pass execution up to which a failing CHECK line holds. Unlike a crash, a check seldom
 * holds without any pass, so a point at which it does has to be found first.
 *
 * @param runLine the one whose FileCheck fails
 */
public record CheckBisector(
    Snapshot snapshot,
    Script script,
    Span runLine,
    Diagnostic check,
    @Nullable Path file,
    Llvm llvm,
    Consumer<String> progress) {
  private static final Pattern TOOL = Pattern.compile("(?:^|[|;&]) *(opt|llc)(?= )");
  private static final int MOST_PROBES = 48;

  /** What came of a RUN line with a limit. */
  private record Result(boolean holds, String transcript) {}

  public Bisection run() {
    var line =
        script.lines().stream()
            .filter(each -> each.span().equals(runLine))
            .findFirst()
            .orElseThrow();
    var found = new ArrayList<Execution>();
    int probed = 0;
    int all = 0;
    for (var tool : TOOL.matcher(line.command()).results().toList()) {
      var whole = attempt(line, tool, Execution.ALL);
      var executions =
          whole.holds ? List.<Execution>of() : Execution.in(whole.transcript, tool.group(1));
      int stride = Math.max(1, (executions.size() + MOST_PROBES - 1) / MOST_PROBES);
      all += executions.size();
      for (int bad = executions.size(); bad > 0; bad -= stride) {
        int earlier = Math.max(0, bad - stride);
        probed++;
        if (attempt(line, tool, earlier).holds) {
          found.add(
              executions.get(
                  Execution.lastGood(earlier, bad, limit -> attempt(line, tool, limit).holds)));
          break;
        }
      }
    }
    int number = snapshot.text().position(check.span().start()).line() + 1;
    var whyNone =
        all == 0
            ? "The RUN line runs no optional pass of opt or llc."
            : "No pass was found to break it: it fails at each of %d points among the %d pass executions, so a pass may fail to make what it expects."
                .formatted(probed, all);
    return new Bisection(
        "The check on line " + number + " fails: " + check.message().lines().findFirst().orElse(""),
        found,
        whyNone);
  }

  private Result attempt(Script.Line line, MatchResult tool, int limit) {
    progress.accept(tool.group(1) + " " + Execution.limit(limit));
    var command =
        new StringBuilder(line.command()).insert(tool.end(), " " + Execution.limit(limit));
    var lines = new ArrayList<Script.Line>();
    // Earlier lines may make the files that it reads.
    if (line.command().contains("%t")) {
      lines.addAll(script.lines().subList(0, script.lines().indexOf(line)));
    }
    lines.add(new Script.Line(runLine, command.toString()));
    var test = LitTest.run(snapshot, new Script(lines, Map.of(), script.suite()), file, llvm);
    var result = test.results().get(lines.size() - 1);
    var faults = test.faults().getOrDefault(runLine, List.of());
    boolean holds =
        result.status() != RunResult.Status.SKIPPED
            && faults.stream().allMatch(this::leavesCheckAlone);
    return new Result(holds, result.output());
  }

  /** FileCheck stops at a failure, and goes on at the next label. */
  private boolean leavesCheckAlone(Diagnostic fault) {
    if (fault.code() != Code.FILECHECK) {
      return false;
    }
    int at = fault.span().start();
    if (at >= check.span().end()) {
      return true;
    }
    var between =
        snapshot
            .text()
            .slice(
                new Span(
                    snapshot.text().line(snapshot.text().position(at).line()).end(),
                    check.span().end()));
    return between.contains("-LABEL:") && !fault.message().contains("-LABEL:");
  }
}
