package dev.irlens.passes.knowledge;

import dev.irlens.passes.failure.Failure;
import dev.irlens.passes.source.Extract;
import dev.irlens.passes.tool.Llvm;
import dev.irlens.passes.tool.Outcome;
import dev.irlens.passes.tool.ToolException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;

/**
 * Collects remarks in runs of their own, on an annotated copy. The runs that give figures keep
 * their input and flags.
 */
public record RemarkFinder(Extract extract, List<List<String>> steps, Llvm llvm) {
  private static final String FILE = "result.yaml";

  /**
   * Those of {@code opt}, in the order in which it made them.
   *
   * @param llcArguments whose remarks are added as far as they ask for any
   */
  public List<Remark> find(List<String> llcArguments) {
    var annotated = extract.annotateWithLoops();
    var reader = new RemarkReader(extract, annotated);
    var remarks = new ArrayList<Remark>();
    var module = annotated.bytes();
    for (var step : steps) {
      module =
          llvm.toolchain().standsIn("opt")
              ? print(step, module, reader, remarks)
              : record(step, module, reader, remarks);
    }
    var ofLlc = RemarkFlags.in(llcArguments);
    if (!ofLlc.isEmpty()) {
      var arguments = new ArrayList<>(llcArguments);
      arguments.add("-filetype=null");
      reader.read("llc", recording("llc", arguments, module).file(FILE)).stream()
          .filter(ofLlc::askFor)
          .forEach(remarks::add);
    }
    return remarks;
  }

  private byte[] record(
      List<String> step, byte[] input, RemarkReader reader, List<Remark> remarks) {
    var outcome = recording("opt", step, input);
    remarks.addAll(reader.read("opt", outcome.file(FILE)));
    return outcome.output();
  }

  private byte[] print(List<String> step, byte[] input, RemarkReader reader, List<Remark> remarks) {
    var kinds = new LinkedHashMap<PrintedRemarks.Printed, Remark.Kind>();
    var output = input;
    // Some analyses are printed whatever the flags, and their own run comes last.
    for (var kind : Remark.Kind.values()) {
      var arguments = new ArrayList<>(step);
      arguments.removeIf(flag -> flag.matches("--?pass-remarks.*"));
      arguments.addAll(PrintedRemarks.flagsFor(kind));
      var outcome = run("opt", arguments, input);
      PrintedRemarks.in(outcome.errors()).forEach(printed -> kinds.put(printed, kind));
      output = outcome.output();
    }
    kinds.entrySet().stream()
        .sorted(Comparator.comparingInt(each -> each.getKey().step()))
        .map(each -> reader.read(each.getKey(), each.getValue()))
        .filter(Objects::nonNull)
        .forEach(remarks::add);
    return output;
  }

  private Outcome recording(String tool, List<String> arguments, byte[] input) {
    var all = new ArrayList<>(RemarkFlags.without(arguments));
    all.add("-pass-remarks-output=" + FILE);
    return run(tool, all, input);
  }

  private Outcome run(String tool, List<String> arguments, byte[] input) {
    var outcome = llvm.run(tool, arguments, input);
    if (!outcome.succeeded()) {
      throw new ToolException(tool + " failed: " + Failure.read(tool, outcome).reason());
    }
    return outcome;
  }
}
