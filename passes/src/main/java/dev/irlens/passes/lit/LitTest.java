package dev.irlens.passes.lit;

import com.google.common.collect.Streams;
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
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The result of running a file's RUN lines.
 *
 * @param faults the findings of each line that fails
 */
public record LitTest(List<RunResult> results, Map<Span, List<Diagnostic>> faults) {
  private static final String EXPECTED_FAILURE = "It fails, as XFAIL expects.";
  private static final Pattern SHARED_FILE = Pattern.compile("%\\{?[/:]?e?[tT]");

  public static LitTest skipped(Script script, String reason) {
    return new LitTest(RunResult.skipAll(script, reason), Map.of());
  }

  public static LitTest run(Snapshot snapshot, Script script, @Nullable Path file, Llvm llvm) {
    var programs = new Programs(llvm, script.suite());
    var features = new Features(llvm.toolchain(), script.suite());
    var commands = script.lines().stream().map(Script.Line::command);
    if (Stream.concat(commands, conditions(script, "REQUIRES"))
        .anyMatch(each -> each.contains("ptxas"))) {
      features.addPtxas(programs.askPtxas("--version"));
    }
    var unmet = unmet(script, features);
    if (unmet.isPresent()) {
      return skipped(script, unmet.get());
    }
    var test = new LitTest(new ArrayList<>(), new LinkedHashMap<>());
    try (var scratch = new Scratch()) {
      var interpreter = new Interpreter(snapshot, file, scratch, llvm, programs);
      boolean filesMissing = false;
      boolean elsewhere = false;
      for (var line : script.lines()) {
        // After a cd, any name may be that of a file which another line makes.
        elsewhere |= line.command().matches("(.*[|&;] *)?(cd|export) .*");
        boolean sharesFiles = elsewhere || SHARED_FILE.matcher(line.command()).find();
        try {
          var decided = Conditionals.decide(line.command(), features::holds);
          if (decided.command().isEmpty()) {
            var reason = "It has no command" + because(decided.unmet()) + ".";
            test.results.add(new RunResult(line.span(), RunResult.Status.PASS, reason, ""));
          } else if (filesMissing && sharesFiles) {
            throw new Shell.Unsupported("it may need a file from a line that was skipped");
          } else {
            test.add(new Script.Line(line.span(), decided.command()), interpreter, snapshot);
          }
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
      test.results.replaceAll(result -> result.among(interpreter.checked()));
    }
    return conditions(script, "XFAIL").anyMatch(features::holds) ? test.inverted() : test;
  }

  /** Why lit would not run the test with this toolchain, if it would not. */
  public static Optional<String> unmet(Script script, Toolchain toolchain) {
    return unmet(script, new Features(toolchain, script.suite()));
  }

  /** Whether the test passes and is about input that LLVM rejects. */
  public boolean expectsErrors(Script script) {
    return results.stream().noneMatch(result -> result.status() == RunResult.Status.FAIL)
        && IntStream.range(0, results.size())
            .anyMatch(
                i ->
                    results.get(i).status() == RunResult.Status.PASS
                        && (results.get(i).reason().equals(EXPECTED_FAILURE)
                            || script.lines().get(i).expectsRejection()));
  }

  private void add(Script.Line line, Interpreter interpreter, Snapshot snapshot) {
    var fault = interpreter.run(line);
    if (fault.isEmpty()) {
      results.add(new RunResult(line.span(), RunResult.Status.PASS, "", interpreter.transcript()));
      return;
    }
    var found = Faults.explain(fault.get(), line, snapshot, interpreter.copy());
    faults.put(line.span(), found);
    var reason = found.get(0).message().lines().findFirst().orElse("");
    results.add(
        new RunResult(line.span(), RunResult.Status.FAIL, reason, interpreter.transcript()));
  }

  private static String because(List<String> unmet) {
    return unmet.isEmpty() ? "" : ", as " + unmet.get(unmet.size() - 1) + " does not hold";
  }

  private static Optional<String> unmet(Script script, Features features) {
    var required = conditions(script, "REQUIRES").filter(each -> !features.holds(each));
    var unsupported = conditions(script, "UNSUPPORTED").filter(features::holds);
    var ofFolder = conditions(script, LocalConfig.FILE).filter(features::holds);
    return Streams.concat(
            required.map(each -> "the test requires " + each),
            unsupported.map(each -> "the test is unsupported with " + each),
            ofFolder.map(each -> LocalConfig.FILE + " makes the test unsupported with " + each))
        .findFirst();
  }

  private LitTest inverted() {
    if (results.stream().allMatch(result -> result.status() == RunResult.Status.PASS)) {
      var reason = "The test passes, but XFAIL expects it to fail.";
      var first = results.get(0).span();
      return new LitTest(
          results.stream()
              .map(
                  result ->
                      new RunResult(
                          result.span(),
                          RunResult.Status.FAIL,
                          reason,
                          result.output(),
                          result.checked()))
              .toList(),
          Map.of(first, List.of(Diagnostic.error(Code.RUN_LINE, first, reason))));
    }
    return new LitTest(
        results.stream()
            .map(
                result ->
                    result.status() == RunResult.Status.FAIL
                        ? new RunResult(
                            result.span(),
                            RunResult.Status.PASS,
                            EXPECTED_FAILURE,
                            result.output(),
                            result.checked())
                        : result)
            .toList(),
        Map.of());
  }

  private static Stream<String> conditions(Script script, String word) {
    return script.conditions().getOrDefault(word, List.of()).stream();
  }
}
