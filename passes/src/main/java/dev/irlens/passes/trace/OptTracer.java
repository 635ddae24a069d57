package dev.irlens.passes.trace;

import static java.util.Objects.requireNonNullElse;

import dev.irlens.model.ir.Name;
import dev.irlens.passes.failure.Failure;
import dev.irlens.passes.tool.Llvm;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Traces a function through the runs of {@code opt} on a module. */
public record OptTracer(Name function, List<List<String>> steps, Llvm llvm) {
  /** The first version that can print a whole function after a loop pass. */
  private static final int LOOP_FUNCTION_SCOPE = 20;

  private static final String MODULE = "[module]";
  private static final String OF_ANOTHER = "A pass on another function";

  /**
   * A trace, and what else the last {@code opt} gave.
   *
   * @param output as text; empty if a tool failed
   */
  public record Traced(Trace trace, String output, @Nullable Failure failure) {}

  /** How much of the last module is wanted as text. */
  enum Output {
    FUNCTION,
    MODULE
  }

  /** Adds to a function what only the dump of its whole module has. */
  private interface Addition {
    FunctionText to(FunctionText function, String module);
  }

  /** The trace ends where a pass crashes. Of the output, only the function is printed. */
  public Traced of(byte[] input) {
    return of(input, List.of(), Output.FUNCTION);
  }

  /** The same with the function's attribute groups, for which whole modules are printed. */
  public Traced withAttributes(byte[] input) {
    return of(input, List.of(InlineLocations.MODULE_SCOPE), Output.MODULE, AttributeGroups::added);
  }

  Traced of(byte[] input, List<String> more, Output wanted) {
    return of(
        input,
        more,
        wanted,
        more.contains(InlineLocations.MODULE_SCOPE) ? InlineLocations::added : null);
  }

  private Traced of(byte[] input, List<String> more, Output wanted, @Nullable Addition addition) {
    var trace = Trace.EMPTY;
    var module = input;
    var printed = "";
    var all =
        steps.isEmpty()
            ? List.of(List.<String>of())
            : steps.stream().map(DumpFlags::removedFrom).toList();
    for (int i = 0; i < all.size(); i++) {
      var reader = new Reader(all.get(i), module, addition);
      // The filter leaves the other functions out of a text that the same run prints.
      boolean printsAtOnce = wanted == Output.FUNCTION && i == all.size() - 1;
      var arguments = arguments(all.get(i), printsAtOnce ? printing(more) : more);
      var outcome = llvm.runOnce("opt", arguments, module);
      LogEntry.read(outcome.errors()).forEach(reader::read);
      module = outcome.output();
      var last =
          outcome.succeeded() && !printsAtOnce
              ? llvm.runOnce("opt", printing(more), module)
              : outcome;
      if (!last.succeeded()) {
        return new Traced(trace.then(reader.recorder.trace()), "", Failure.read("opt", last));
      }
      printed = last.text();
      reader.endIn(printed);
      trace = trace.then(reader.recorder.trace());
    }
    return new Traced(trace, printed, null);
  }

  private static List<String> printing(List<String> more) {
    return Stream.concat(Stream.of("-S"), more.stream()).toList();
  }

  /** Whether {@code -filter-print-funcs} can name the function. */
  static boolean canFilter(Name function) {
    return !function.isNumbered() && !function.plain().contains(",");
  }

  /** Whether what a pass ran on, in LLVM's words, has the function or is a part of it. */
  static boolean isAbout(Name function, String unit) {
    var name = function.plain();
    if (unit.startsWith("(") && unit.endsWith(")")) {
      return List.of(unit.substring(1, unit.length() - 1).split(", ")).contains(name);
    }
    return unit.equals(MODULE) || unit.equals(name) || unit.endsWith(" in function " + name);
  }

  /** Whether each dump is of the whole module, so that LLVM cannot tell whose change it is. */
  private boolean printsModules() {
    return !canFilter(function) || llvm.toolchain().major() < LOOP_FUNCTION_SCOPE;
  }

  private List<String> arguments(List<String> step, List<String> more) {
    var arguments = new ArrayList<>(step);
    arguments.addAll(List.of("-print-changed", "-print-before-changed"));
    arguments.add(printsModules() ? "-print-module-scope" : "-print-loop-func-scope");
    if (canFilter(function)) {
      arguments.add("-filter-print-funcs=" + function.plain());
    }
    more.stream().filter(flag -> !arguments.contains(flag)).forEach(arguments::add);
    return arguments;
  }

  /** Reads the log of one run. */
  private final class Reader {
    private final List<String> step;
    private final byte[] input;
    private final @Nullable Addition addition;
    private Recorder recorder = new Recorder("opt", FunctionText.ABSENT);

    /** The passes that may have changed the function since it was last printed. */
    private final Set<String> silent = new LinkedHashSet<>();

    private final Set<String> ranOnOthers = new HashSet<>();
    private int silentPosition;
    private boolean elsewhere;

    Reader(List<String> step, byte[] input, @Nullable Addition addition) {
      this.step = step;
      this.input = input;
      this.addition = addition;
    }

    void endIn(String output) {
      var last = functionIn(output);
      if (!last.exists() && recorder.current().exists()) {
        deletedSilently();
      } else if (recorder.lastPosition() < 0 && !recorder.current().exists()) {
        recorder = new Recorder("opt", last);
      } else {
        seen(last);
      }
    }

    void read(LogEntry entry) {
      switch (entry.kind()) {
        case START -> recorder = new Recorder("opt", functionIn(entry.text()));
        case BEFORE -> seen(functionIn(entry.text()));
        case CHANGED -> changed(entry);
        case UNCHANGED -> unchanged(entry);
        case ELSEWHERE -> elsewhere = true;
        case INVALIDATED -> {
          if (!elsewhere) {
            silent.add(entry.pass());
            silentPosition = recorder.ran(entry.pass());
          }
        }
        case MANAGER -> {}
      }
    }

    private FunctionText functionIn(String printed) {
      var text = FunctionText.in(printed, function);
      return addition == null ? text : addition.to(text, printed);
    }

    private void seen(FunctionText text) {
      if (!text.exists() && recorder.current().exists()) {
        deletedSilently();
      } else if (text.resembles(recorder.current())) {
        recorder.reprinted(text);
      } else if (silent.isEmpty()) {
        var pass = passOnAnother(text);
        recorder.changed(pass, recorder.ran(pass), text, null);
      } else {
        recorder.changed(String.join(", ", silent), silentPosition, text, null);
      }
      silent.clear();
      ranOnOthers.clear();
    }

    /** Few passes over the call graph reach beyond the functions that they run on. */
    private String passOnAnother(FunctionText text) {
      var able = new ArrayList<String>();
      if (!recorder.current().exists()) {
        able.add("CoroSplitPass");
      } else {
        able.addAll(List.of("ArgumentPromotionPass", "AttributorCGSCCPass"));
      }
      if (text.text().contains("@__kmpc_")) {
        able.add("OpenMPOptCGSCCPass");
      }
      able.retainAll(ranOnOthers);
      return able.isEmpty() ? OF_ANOTHER : String.join(" or ", able);
    }

    private void changed(LogEntry entry) {
      elsewhere = false;
      int position = recorder.ran(entry.pass());
      var after = functionIn(entry.text());
      boolean mayBeAnothers =
          !canFilter(function) || ((printsModules() || addition != null) && !isOwn(entry.unit()));
      if (mayBeAnothers && after.resembles(recorder.current())) {
        recorder.reprinted(after);
      } else {
        recorder.changed(entry.pass(), position, after, null);
      }
    }

    private static boolean isOwn(String unit) {
      return !unit.equals(MODULE) && !unit.startsWith("(");
    }

    /** The filter does not apply to loops and call graphs. A loop is in the function last named. */
    private void unchanged(LogEntry entry) {
      var unit = entry.unit();
      if (isAbout(function, unit)) {
        elsewhere = false;
      } else if (unit.startsWith("(") || unit.contains(" in function ")) {
        elsewhere = true;
      }
      if (elsewhere) {
        ranOnOthers.add(entry.pass());
      } else {
        recorder.ran(entry.pass());
      }
    }

    /** The inliner deletes a function while it works on the callers. */
    private void deletedSilently() {
      var name = requireNonNullElse(deleterInCallGraph(), OF_ANOTHER);
      recorder.changed(name, recorder.ran(name), FunctionText.ABSENT, null);
    }

    /** A pass over the call graph drops a function's analyses before it deletes that. */
    private @Nullable String deleterInCallGraph() {
      if (llvm.toolchain().standsIn("opt")) {
        return null;
      }
      var arguments = new ArrayList<>(step);
      arguments.addAll(List.of("-debug-pass-manager", "-disable-output"));
      var log = llvm.runOnce("opt", arguments, input).errors();
      int cleared =
          log.lastIndexOf("Clearing all analysis results for: " + function.plain() + "\n");
      var running = "Running pass: ";
      int start = cleared < 0 ? -1 : log.lastIndexOf(running, cleared);
      if (start < 0) {
        return null;
      }
      return log.substring(start + running.length(), log.indexOf(" on ", start));
    }
  }
}
