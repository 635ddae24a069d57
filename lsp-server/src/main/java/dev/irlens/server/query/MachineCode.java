package dev.irlens.server.query;

import dev.irlens.codegen.Listing;
import dev.irlens.codegen.backend.Disassembler;
import dev.irlens.passes.source.Site;
import dev.irlens.passes.tool.ToolException;
import dev.irlens.server.analysis.Run;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The SASS that NVIDIA's plain tools make of a run's assembly. */
record MachineCode(Run run) implements Product {
  /** Those of some runs that have any, or else all, so that the first says why it has none. */
  static List<Run> among(List<Run> runs) {
    var fitting =
        runs.stream().filter(run -> run.target().backend().measuresByAssembling()).toList();
    return fitting.isEmpty() ? runs : fitting;
  }

  @Override
  public Listing answer(Queries queries) {
    return new Listing(disassembler(queries).text(assembly(queries)), "sass");
  }

  @Override
  public Recipe recipe(Queries queries) {
    var first = new Assembly(run).recipe(queries);
    var commands = new ArrayList<>(first.commands());
    commands.addAll(disassembler(queries).commands(assembly(queries)));
    return new Recipe(commands, first.input());
  }

  @Override
  public List<Optional<Site>> trace(String text, Queries queries) {
    return disassembler(queries).sources(text.lines().toList());
  }

  private String assembly(Queries queries) {
    return queries.ask(new Assembly(run)).text();
  }

  private Disassembler disassembler(Queries queries) {
    var refusal =
        "SASS is the machine code of NVIDIA's GPUs, and "
            + run.target().label()
            + " is none. Choose a target such as sm_80.";
    return run.target()
        .backend()
        .disassembler(queries.job(run, Scope.WHOLE))
        .orElseThrow(() -> new ToolException(refusal));
  }
}
