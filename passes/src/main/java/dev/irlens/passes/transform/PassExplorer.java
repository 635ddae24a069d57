package dev.irlens.passes.transform;

import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.failure.Failure;
import dev.irlens.passes.source.Extract;
import dev.irlens.passes.source.Site;
import dev.irlens.passes.tool.Llvm;
import dev.irlens.passes.tool.Outcome;
import dev.irlens.passes.tool.ToolException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What each pass does to one function, seen on its slice. */
public record PassExplorer(Extract extract, Name function, Pipeline pipeline, Llvm llvm) {
  private static final List<String> PRINT_CHANGES =
      List.of("-print-changed", "-print-module-scope");
  private static final String DELETED = "; The function has been deleted.\n";

  /**
   * A pass that changed the function.
   *
   * @param machine whether it left machine IR
   */
  public record Change(String pass, String tool, boolean machine, String before, String after) {}

  /**
   * The changes by {@code opt} and, given its arguments, by {@code llc}. They end where a pass
   * crashes.
   */
  public List<Change> changes(Optional<List<String>> llcArguments) {
    var changes = new ArrayList<Change>();
    var module = extract.slice(List.of(function)).bytes();
    String text = null;
    for (var step : pipeline.steps(extract.snapshot())) {
      var outcome = run(step, module);
      for (var dump : Dumps.read(outcome.errors())) {
        text =
            note(changes, "opt", dump, text, Dumps.function(dump.text(), function).orElse(DELETED));
      }
      if (!outcome.succeeded()) {
        return changes;
      }
      module = outcome.output();
    }
    if (llcArguments.isPresent()) {
      var flags =
          Stream.concat(
                  llcArguments.get().stream(),
                  Stream.of(
                      "-print-after-all",
                      // Else a loop pass prints only its loop.
                      "-print-module-scope",
                      "-filter-print-funcs=" + function.plain(),
                      "-print-slotindexes=false",
                      "-filetype=null"))
              .toList();
      // Only the first dump of llc is compared with the text of another tool, which numbers
      // attributes otherwise.
      String own = null;
      for (var dump : Dumps.read(llvm.run("llc", flags, module).errors())) {
        var after =
            dump.text().startsWith("# Machine code")
                ? Optional.of(dump.text().strip() + "\n")
                : Dumps.function(dump.text(), function);
        own = after.isPresent() ? note(changes, "llc", dump, own, after.get()) : own;
      }
    }
    return changes;
  }

  /** The IR pass after which nothing is left of an instruction. */
  public Optional<String> removerOf(Site site) {
    var annotated = extract.slice(List.of(function)).annotate();
    var module = annotated.bytes();
    for (var step : pipeline.steps(extract.snapshot())) {
      var outcome = run(step, module);
      var remover =
          Dumps.read(outcome.errors()).stream()
              .filter(
                  dump ->
                      dump.heading().startsWith("After")
                          && !annotated.survivesIn(site, dump.text()))
              .findFirst();
      if (remover.isPresent() || !outcome.succeeded()) {
        return remover.map(Dumps.Dump::pass);
      }
      module = outcome.output();
    }
    return Optional.empty();
  }

  private Outcome run(List<String> step, byte[] module) {
    var outcome =
        llvm.run("opt", Stream.concat(step.stream(), PRINT_CHANGES.stream()).toList(), module);
    if (!outcome.succeeded() && Dumps.read(outcome.errors()).isEmpty()) {
      throw new ToolException(
          Failure.read("opt", outcome)
              .diagnostic(Code.PASS_CRASH, extract.spanOf(function), function)
              .message());
    }
    return outcome;
  }

  private static String note(
      List<Change> changes, String tool, Dumps.Dump dump, @Nullable String before, String after) {
    if (before != null
        && dump.heading().startsWith("After")
        && !withoutNumbers(before).equals(withoutNumbers(after))) {
      changes.add(new Change(dump.pass(), tool, after.startsWith("# Machine code"), before, after));
    }
    return after;
  }

  /**
   * A change to another function renumbers the metadata and attribute groups of this one, and slot
   * indexes indent it.
   */
  private static String withoutNumbers(String text) {
    return text.replaceAll("(?m)([!#])\\d+|^[ \\t]+", "$1");
  }
}
