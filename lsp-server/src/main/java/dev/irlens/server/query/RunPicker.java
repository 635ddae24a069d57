package dev.irlens.server.query;

import static java.util.stream.Collectors.joining;

import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.document.Snapshot;
import dev.irlens.passes.lit.Template;
import dev.irlens.passes.tool.ToolException;
import dev.irlens.passes.tool.Toolchain;
import dev.irlens.server.analysis.ModelStage;
import dev.irlens.server.analysis.Results;
import dev.irlens.server.analysis.Run;
import dev.irlens.server.settings.Choice;
import dev.irlens.server.settings.Plan;
import dev.irlens.server.settings.SettingsException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the runs that a command means, in a valid module. What stands in the way is thrown as a
 * {@link ToolException}.
 *
 * @param id the id of a run, or words of it that no other has
 * @param target picks the file's runs for that target, or else overrides the setting
 * @param offset picks the run of the RUN line there, if there is one; -1 for none
 */
public record RunPicker(@Nullable String id, @Nullable String target, int offset) {

  /** The runs as the findings have them. */
  public List<Run> all(Queries queries) {
    return entries(queries, Need.ANY).stream().map(Runs.Entry::run).toList();
  }

  /**
   * Those that generate code, or else the others with code generation added; the likeliest first.
   */
  public List<Run> withCodegen(Queries queries) {
    return entries(queries, Need.CODEGEN).stream().map(Runs.Entry::run).toList();
  }

  /** The same, or why the workspace may not generate code. */
  public List<Run> toCompile(Queries queries) {
    return permitted(entries(queries, Need.CODEGEN));
  }

  /** The same, but a RUN line whose {@code llc} stops early has a run that does so too. */
  public List<Run> toMachineIr(Queries queries) {
    return permitted(entries(queries, Need.MACHINE_IR));
  }

  private static List<Run> permitted(List<Runs.Entry> entries) {
    var first = entries.get(0);
    if (!first.run().generatesCode()) {
      throw new ToolException(first.notices().get(first.notices().size() - 1).message());
    }
    return entries.stream().map(Runs.Entry::run).toList();
  }

  /**
   * For a command that takes the file's first run when none is picked: throws why that one is
   * refused, if it is, so that another's output is not taken for its.
   */
  public void requireFirst(Queries queries, Run taken) {
    var plan = queries.request().plan();
    var runs = Runs.of(queries, plan, plan.choices(), taken.toolchain());
    var entry = runs.entries().stream().filter(each -> each.run().equals(taken)).findFirst();
    if (id != null || entry.isEmpty()) {
      return;
    }
    var earlier = plan.choices().subList(0, plan.choices().indexOf(entry.get().choice()));
    for (var refused : runs.refused()) {
      if (earlier.contains(refused.choice())) {
        throw new ToolException(
            refused.reason().message() + "\nWith --run there are:" + runs.listed());
      }
    }
  }

  /**
   * Of the results that are known, those of the runs that are meant. Neither a target nor a place
   * that picks no run rules any out.
   */
  public List<Results> among(List<Results> known, Snapshot snapshot) {
    if (id != null && !known.isEmpty()) {
      var fitting = RunNames.picked(id, known, results -> results.run().id());
      if (fitting.size() != 1) {
        var ids = known.stream().map(results -> "\n  " + results.run().id()).collect(joining());
        throw new SettingsException("'" + id + "' does not pick one of the file's runs:" + ids);
      }
      return fitting;
    }
    var ofTarget =
        known.stream().filter(each -> each.run().target().name().equals(target)).toList();
    var candidates = ofTarget.isEmpty() ? known : ofTarget;
    if (offset < 0) {
      return candidates;
    }
    Integer line = snapshot.text().position(offset).line() + 1;
    var ofLine = candidates.stream().filter(each -> line.equals(each.line())).toList();
    return ofLine.isEmpty() ? candidates : ofLine;
  }

  private enum Need {
    ANY,
    CODEGEN,
    MACHINE_IR
  }

  private List<Runs.Entry> entries(Queries queries, Need need) {
    var plan = queries.request().plan();
    var toolchain = toolchainOfValidModule(queries, plan);
    var choices = plan.choices().isEmpty() ? plan.fallback() : plan.choices();
    var runs = Runs.of(queries, plan, choices, toolchain);
    if (need == Need.MACHINE_IR && !picksAny(runs)) {
      runs = Runs.of(queries, plan, choices.stream().map(Choice::forMachineIr).toList(), toolchain);
    }
    boolean ownRun = picksAny(runs);
    var picked =
        id != null && target != null && !ownRun
            ? List.<Runs.Entry>of()
            : pick(runs, queries.snapshot());
    if (picked.isEmpty() && target != null) {
      return new RunPicker(id, null, offset).entries(queries.withTarget(target), need);
    } else if (picked.isEmpty()) {
      throw noRun(runs);
    } else if (need == Need.ANY) {
      return picked;
    }
    var generating = picked.stream().filter(entry -> entry.choice().generatesCode()).toList();
    if (!generating.isEmpty()) {
      return generating;
    }
    var extended =
        Runs.of(
            queries,
            plan,
            picked.stream()
                .map(Runs.Entry::choice)
                .map(each -> need == Need.MACHINE_IR ? each.forMachineIr() : each)
                .map(Choice::generatingCode)
                .toList(),
            toolchain);
    if (extended.entries().isEmpty()) {
      throw noRun(extended);
    }
    return extended.entries();
  }

  private boolean picksAny(Runs runs) {
    return id != null
        && runs.entries().stream().anyMatch(entry -> RunNames.fits(id, entry.run().id()));
  }

  private List<Runs.Entry> pick(Runs runs, Snapshot snapshot) {
    var entries = runs.entries();
    if (id != null) {
      var fitting = runs.only(id);
      if (fitting.entries().isEmpty()) {
        throw noRun(fitting);
      } else if (fitting.entries().size() > 1) {
        throw new SettingsException("Several runs fit '" + id + "':" + fitting.listed());
      }
      return fitting.entries();
    }
    if (target != null) {
      entries =
          entries.stream()
              .filter(entry -> entry.choice().generatesCode())
              .filter(
                  entry ->
                      target.equals(entry.run().target().name())
                          || target.equals(entry.choice().target()))
              .toList();
    }
    if (offset < 0) {
      return entries;
    }
    var line = snapshot.text().line(snapshot.text().position(offset).line());
    var ofLine =
        entries.stream()
            .filter(entry -> entry.runLines().stream().anyMatch(line::contains))
            .toList();
    return ofLine.isEmpty() ? entries : ofLine;
  }

  private static ToolException noRun(Runs runs) {
    return new ToolException(runs.refused().get(0).reason().message());
  }

  private static Toolchain toolchainOfValidModule(Queries queries, Plan plan) {
    Language.requireIr(queries.snapshot());
    var model = ModelStage.ofModule(queries.snapshot());
    if (Diagnostic.anyError(model) && Template.isOne(plan.script())) {
      throw new ToolException(Notices.TEMPLATE + ". Save one of them as a file of its own.");
    }
    requireNoError(model, queries.snapshot());
    var verdict = queries.ask(Verdict.Of.asPlanned(queries, plan, model));
    requireNoError(verdict.diagnostics(), queries.snapshot());
    return verdict.toolchain();
  }

  private static void requireNoError(List<Diagnostic> findings, Snapshot snapshot) {
    var error = findings.stream().filter(Diagnostic::isError).findFirst().orElse(null);
    if (error != null) {
      int line = snapshot.text().position(error.span().start()).line() + 1;
      throw new ToolException("The module has an error on line " + line + ": " + error.message());
    }
  }
}
