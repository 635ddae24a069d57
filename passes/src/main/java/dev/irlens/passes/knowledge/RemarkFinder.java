package dev.irlens.passes.knowledge;

import dev.irlens.passes.failure.Failure;
import dev.irlens.passes.source.Extract;
import dev.irlens.passes.tool.Llvm;
import dev.irlens.passes.tool.Outcome;
import dev.irlens.passes.tool.ToolException;
import java.util.ArrayList;
import java.util.List;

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
    if (!steps.isEmpty() && llvm.toolchain().standsIn("opt")) {
      throw new ToolException(
          "The stand-in for opt in the bundled LLVM records no remarks. Install LLVM to see them.");
    }
    var annotated = extract.annotate();
    var reader = new RemarkReader(extract, annotated);
    var remarks = new ArrayList<Remark>();
    var module = annotated.bytes();
    for (var step : steps) {
      var outcome = run("opt", step, module);
      remarks.addAll(reader.read("opt", outcome.file(FILE)));
      module = outcome.output();
    }
    var ofLlc = RemarkFlags.in(llcArguments);
    if (!ofLlc.isEmpty()) {
      var arguments = new ArrayList<>(llcArguments);
      arguments.add("-filetype=null");
      reader.read("llc", run("llc", arguments, module).file(FILE)).stream()
          .filter(ofLlc::askFor)
          .forEach(remarks::add);
    }
    return remarks;
  }

  private Outcome run(String tool, List<String> arguments, byte[] input) {
    var all = new ArrayList<>(RemarkFlags.without(arguments));
    all.add("-pass-remarks-output=" + FILE);
    var outcome = llvm.run(tool, all, input);
    if (!outcome.succeeded()) {
      throw new ToolException(tool + " failed: " + Failure.read(tool, outcome).reason());
    }
    return outcome;
  }
}
