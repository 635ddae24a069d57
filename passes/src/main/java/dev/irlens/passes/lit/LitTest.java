package dev.irlens.passes.lit;

import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Snapshot;
import dev.irlens.passes.tool.Llvm;
import dev.irlens.passes.tool.Scratch;
import dev.irlens.passes.tool.Toolchain;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The result of running a file's RUN lines.
 *
 * @param faults the findings of each line that fails
 * @param checked each run of FileCheck, in order. One is missing where a command before it failed.
 */
public record LitTest(
    List<RunResult> results, Map<Span, List<Diagnostic>> faults, List<Checked> checked) {
  public static LitTest skipped(Script script, String reason) {
    return new LitTest(RunResult.skipAll(script, reason), Map.of(), List.of());
  }

  public static LitTest run(Snapshot snapshot, Script script, @Nullable Path file, Llvm llvm) {
    var unmet = unmet(script, llvm.toolchain());
    if (unmet.isPresent()) {
      return skipped(script, unmet.get());
    }
    var test = new LitTest(new ArrayList<>(), new LinkedHashMap<>(), new ArrayList<>());
    try (var scratch = new Scratch()) {
      var interpreter = new Interpreter(snapshot, file, scratch, llvm);
      boolean filesMissing = false;
      boolean elsewhere = false;
      for (var line : script.lines()) {
        // After a cd, any name may be that of a file which another line makes.
        elsewhere |= line.command().matches("(.*[|&;] *)?cd .*");
        boolean sharesFiles = elsewhere || line.command().contains("%t");
        try {
          if (filesMissing && sharesFiles) {
            throw new Shell.Unsupported("it may need a file from a line that was skipped");
          }
          var found =
              interpreter
                  .run(line)
                  .map(fault -> Faults.explain(fault, line, snapshot, interpreter.copy()))
                  .orElse(List.of());
          if (!found.isEmpty()) {
            test.faults.put(line.span(), found);
          }
          var reason =
              found.stream()
                  .findFirst()
                  .flatMap(first -> first.message().lines().findFirst())
                  .orElse("");
          test.results.add(
              new RunResult(
                  line.span(),
                  found.isEmpty() ? RunResult.Status.PASS : RunResult.Status.FAIL,
                  reason,
                  interpreter.transcript()));
        } catch (Shell.Unsupported e) {
          test.results.add(
              new RunResult(
                  line.span(),
                  RunResult.Status.SKIPPED,
                  String.valueOf(e.getMessage()),
                  interpreter.transcript()));
          filesMissing |= sharesFiles;
        }
      }
      test.checked.addAll(interpreter.checked());
    }
    return conditions(script, "XFAIL").anyMatch(new Features(llvm.toolchain())::holds)
        ? test.inverted()
        : test;
  }

  /** Why lit would not run the test with this toolchain, if it would not. */
  public static Optional<String> unmet(Script script, Toolchain toolchain) {
    var features = new Features(toolchain);
    return conditions(script, "REQUIRES")
        .filter(each -> !features.holds(each))
        .map(each -> "the test requires " + each)
        .findFirst()
        .or(
            () ->
                conditions(script, "UNSUPPORTED")
                    .filter(features::holds)
                    .map(each -> "the test is unsupported with " + each)
                    .findFirst());
  }

  /** Whether the test passes and is about input that LLVM rejects, or is several files in one. */
  public boolean expectsErrors(Script script) {
    return results.stream().noneMatch(result -> result.status() == RunResult.Status.FAIL)
        && IntStream.range(0, results.size())
            .anyMatch(
                i ->
                    results.get(i).status() == RunResult.Status.PASS
                        && (!results.get(i).reason().isEmpty()
                            || script.lines().get(i).expectsRejection()));
  }

  private LitTest inverted() {
    if (results.stream().allMatch(result -> result.status() == RunResult.Status.PASS)) {
      var reason = "The test passes, but XFAIL expects it to fail.";
      var first = results.get(0).span();
      return new LitTest(
          results.stream()
              .map(
                  result ->
                      new RunResult(result.span(), RunResult.Status.FAIL, reason, result.output()))
              .toList(),
          Map.of(first, List.of(Diagnostic.error(Code.RUN_LINE, first, reason))),
          checked);
    }
    return new LitTest(
        results.stream()
            .map(
                result ->
                    result.status() == RunResult.Status.FAIL
                        ? new RunResult(
                            result.span(),
                            RunResult.Status.PASS,
                            "It fails, as XFAIL expects.",
                            result.output())
                        : result)
            .toList(),
        Map.of(),
        checked);
  }

  private static Stream<String> conditions(Script script, String word) {
    return script.conditions().getOrDefault(word, List.of()).stream();
  }
}
