package dev.irlens.codegen.nvptx;

import dev.irlens.codegen.backend.Disassembler;
import dev.irlens.codegen.backend.Job;
import dev.irlens.passes.source.Site;
import dev.irlens.passes.source.Twins;
import dev.irlens.passes.tool.ToolException;
import java.util.List;
import java.util.Optional;

/** SASS as {@code ptxas} and {@code nvdisasm -c} give it. */
record SassListing(Job job) implements Disassembler {
  @Override
  public String text(String ptx) {
    var tools = new CudaTools(job);
    return tools.disassemble(tools.require(ptx, List.of()));
  }

  @Override
  public List<List<String>> commands(String ptx) {
    var tools = new CudaTools(job);
    return tools.commands(tools.require(ptx, List.of()));
  }

  @Override
  public List<Optional<Site>> sources(List<String> plain) {
    var twins = new Twins();
    for (var each : located()) {
      twins.add(withoutLabels(each.text()), Optional.ofNullable(each.site()));
    }
    return twins.sourcesOf(plain.stream().map(SassListing::instruction).toList());
  }

  private List<Sass.Instruction> located() {
    var annotated = job.extract().annotate();
    var ptx = job.compile(annotated.bytes(), List.of()).success().orElse(null);
    if (ptx == null) {
      return List.of();
    }
    try {
      return new Ptxas(job).withLines(ptx.text(), annotated::locatedIn).instructions();
    } catch (ToolException e) {
      // The text stands without its links.
      return List.of();
    }
  }

  private static String instruction(String line) {
    var code = Sass.CODE.matcher(line);
    return code.lookingAt() ? withoutLabels(code.group(2)) : "";
  }

  /** Line tables have labels of their own, which shift the numbers of the others. */
  private static String withoutLabels(String instruction) {
    return instruction.replaceAll("\\.L_x_\\d+", "");
  }
}
