package dev.irlens.server.query;

import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.passes.lit.LitTest;
import dev.irlens.server.analysis.Results;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Lets a fault that both a RUN line and the run read from it meet be told once. The line has the
 * last word on whether its flags are refused, and the run knows where a tool crashed.
 *
 * @param unmet why the test is not meant for this toolchain, if it is not
 */
record RunLineFindings(LitTest test, Optional<String> unmet) {
  private static final Set<Code> TOOL_FAILURES =
      EnumSet.of(
          Code.PASS_CRASH, Code.CODEGEN_ERROR, Code.COROUTINE, Code.MACHINE_VERIFIER, Code.TIMEOUT);

  /** What is left to show of the findings of a run, or of a choice that was refused. */
  List<Diagnostic> ofRun(List<Diagnostic> findings, List<Span> runLines) {
    boolean lineFailed = runLines.stream().anyMatch(this::wasRefused);
    var shown = new ArrayList<Diagnostic>();
    for (var each : findings) {
      boolean refusal = each.code() == Code.TOOLCHAIN && each.isError();
      if (refusal && unmet.isPresent()) {
        shown.add(each.excused("It is not meant for this LLVM: " + unmet.get() + "."));
      } else if (!refusal || !lineFailed) {
        shown.add(each);
      }
    }
    return shown;
  }

  /** What is left to show of the lines' own findings. The results are those of the entries. */
  List<Diagnostic> ofLines(List<Runs.Entry> entries, List<Results> results) {
    var explained = new HashSet<Span>();
    for (int i = 0; i < results.size(); i++) {
      if (results.get(i).diagnostics().stream().anyMatch(RunLineFindings::isToolFailure)) {
        explained.addAll(entries.get(i).runLines());
      }
    }
    var shown = new ArrayList<Diagnostic>();
    test.faults()
        .forEach(
            (line, faults) ->
                faults.stream()
                    .filter(each -> !isToolFailure(each) || !explained.contains(line))
                    .forEach(shown::add));
    return shown;
  }

  private static boolean isToolFailure(Diagnostic finding) {
    return finding.isError() && TOOL_FAILURES.contains(finding.code());
  }

  private boolean wasRefused(Span line) {
    return test.faults().getOrDefault(line, List.of()).stream()
        .anyMatch(each -> each.code() == Code.RUN_LINE);
  }
}
