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

  /** A call of {@code opt} or {@code llc}, by its line and the end of its name. */
  private record Tool(String name, int line, int end) {}

  public Bisection run() {
    var found = new ArrayList<Execution>();
    int probed = 0;
    int all = 0;
    for (var tool : tools()) {
      var whole = attempt(tool, Execution.ALL);
      var executions =
          whole.holds ? List.<Execution>of() : Execution.in(whole.transcript, tool.name);
      int stride = Math.max(1, (executions.size() + MOST_PROBES - 1) / MOST_PROBES);
      all += executions.size();
      for (int bad = executions.size(); bad > 0; bad -= stride) {
        int earlier = Math.max(0, bad - stride);
        probed++;
        if (attempt(tool, earlier).holds) {
          found.add(
              executions.get(
                  Execution.lastGood(earlier, bad, limit -> attempt(tool, limit).holds)));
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

  /** The line with the check and, if it reads a temporary file, those that may make that. */
  private List<Script.Line> lines() {
    int last = script.lines().stream().map(Script.Line::span).toList().indexOf(runLine);
    boolean readsFiles = script.lines().get(last).command().contains("%t");
    return script.lines().subList(readsFiles ? 0 : last, last + 1);
  }

  private List<Tool> tools() {
    var tools = new ArrayList<Tool>();
    var lines = lines();
    for (int i = 0; i < lines.size(); i++) {
      var command = lines.get(i).command();
      boolean counts = i == lines.size() - 1 || command.contains("%t");
      for (var found = TOOL.matcher(command); counts && found.find(); ) {
        tools.add(new Tool(found.group(1), i, found.end()));
      }
    }
    return tools;
  }

  private Result attempt(Tool tool, int limit) {
    progress.accept(tool.name + " " + Execution.limit(limit));
    var lines = new ArrayList<>(lines());
    var line = lines.get(tool.line);
    var command = new StringBuilder(line.command()).insert(tool.end, " " + Execution.limit(limit));
    lines.set(tool.line, new Script.Line(line.span(), command.toString()));
    var test = LitTest.run(snapshot, new Script(lines, Map.of(), script.suite()), file, llvm);
    var result = test.results().get(lines.size() - 1);
    var faults = test.faults().getOrDefault(runLine, List.of());
    boolean holds =
        result.status() != RunResult.Status.SKIPPED
            && faults.stream().allMatch(this::leavesCheckAlone);
    return new Result(holds, test.results().get(tool.line).output());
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
