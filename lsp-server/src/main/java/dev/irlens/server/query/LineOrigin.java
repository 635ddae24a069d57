package dev.irlens.server.query;

import com.google.common.collect.Iterables;
import dev.irlens.codegen.EmittedInstruction;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.tool.ToolException;
import dev.irlens.passes.trace.Ancestry;
import dev.irlens.passes.trace.FunctionText;
import dev.irlens.passes.trace.Story;
import dev.irlens.passes.trace.Trace;
import dev.irlens.server.analysis.Run;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * Which pass made a line of a run's optimised IR or assembly.
 *
 * @param line counting from 0
 */
public record LineOrigin(Run run, Emit emit, int line) implements Query<LineOrigin.Found> {
  /** The events index the passes of that function. */
  public record Found(Name function, Story history) {}

  @Override
  public Found answer(Queries queries) {
    return switch (emit) {
      case IR -> inIr(queries);
      case ASM -> inAssembly(queries);
      default ->
          throw new ToolException(
              "Passes are traced from the optimised IR and from LLVM's assembly.");
    };
  }

  @Override
  public List<Path> files() {
    return run.files();
  }

  private Found inIr(Queries queries) {
    var text = queries.ask(new OptimisedText(run)).text();
    var output = Snapshot.of(text);
    if (line < 0 || line >= text.lines().count()) {
      throw noInstruction();
    }
    var part = output.functionAt(output.text().line(line).end()).orElseThrow(this::noInstruction);
    var function = Optional.ofNullable(part.name()).orElseThrow(this::noInstruction);
    var printed = FunctionText.in(text, function);
    int firstLine = output.text().position(text.indexOf(printed.text())).line();
    int index = Iterables.indexOf(printed.instructions(), each -> firstLine + each.line() == line);
    if (index < 0) {
      throw noInstruction();
    }
    var trace =
        queries.ask(new Passes.OfOpt(run, function, run.pipeline().ownSteps(queries.snapshot())));
    return new Found(function, Ancestry.of(complete(trace), index));
  }

  private Found inAssembly(Queries queries) {
    var assembly = queries.ask(new Assembly(run)).text().lines().toList();
    var symbol = EmittedInstruction.symbolAt(assembly, line).orElseThrow(this::noInstruction);
    var function = Name.plain(Name.Space.GLOBAL, irName(symbol, queries.snapshot()));
    var trace = complete(queries.ask(new Passes(run, function)));
    var emitted =
        WholeModule.compiled(
            queries, run, (job, module) -> EmittedInstruction.at(assembly, line, job, module));
    var index =
        trace.last().isMachineIr() && emitted.index() < emitted.opcodes().size()
            ? Ancestry.behindAssembly(trace.last(), emitted.opcodes(), emitted.index())
            : OptionalInt.empty();
    if (index.isEmpty()) {
      throw new ToolException(
          "No instruction of the last machine IR was found for this line. It may be inline assembly, or written by the assembly printer itself.");
    }
    return new Found(function, Ancestry.of(trace, index.getAsInt()));
  }

  private String irName(String symbol, Snapshot snapshot) {
    var written = run.target().backend().nameOf(symbol);
    return snapshot.function(Name.plain(Name.Space.GLOBAL, written)).isPresent() ? written : symbol;
  }

  private static Trace complete(Trace trace) {
    if (trace.ending() != null) {
      throw new ToolException(trace.ending());
    }
    return trace;
  }

  private ToolException noInstruction() {
    return new ToolException("No instruction starts on line " + (line + 1) + " of the output.");
  }
}
