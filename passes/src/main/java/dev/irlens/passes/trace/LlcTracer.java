package dev.irlens.passes.trace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.failure.Failure;
import dev.irlens.passes.tool.Llvm;
import dev.irlens.passes.tool.Outcome;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Traces a function through {@code llc}, whose passes over IR and over machine IR are asked in
 * different ways.
 *
 * @param arguments the target and the other flags of the run
 */
public record LlcTracer(Name function, String triple, List<String> arguments, Llvm llvm) {
  private static final String UNNAMED = "A pass that prints nothing";
  private static final Pattern MODIFICATION =
      Pattern.compile("(?m)Made Modification '(.*)' on (\\w[\\w ]*) '(.*)'\\.\\.\\.\\r?$");

  /** These only read. Some other analyses, such as {@code liveintervals}, change the function. */
  private static final Set<String> ANALYSES =
      Set.of(
          "edge-bundles",
          "lazy-machine-block-freq",
          "liveregmatrix",
          "livestacks",
          "machine-block-freq",
          "machine-cycles",
          "machine-loops",
          "machine-opt-remark-emitter",
          "machine-trace-metrics",
          "machinedomtree",
          "machinepostdomtree",
          "spill-code-placement",
          "virtregmap");

  /** It has a loop, so that the loop passes show. */
  private static final String SPECIMEN =
      """
      target triple = "%s"
      define void @f(i1 %%again) {
        br label %%loop
      loop:
        br i1 %%again, label %%loop, label %%end
      end:
        ret void
      }
      """;

  /** A trace, and the failure that ended it. */
  public record Traced(Trace trace, @Nullable Failure failure) {}

  /** Whether {@code llc} can be told to print this function alone. */
  public boolean isPossible() {
    return OptTracer.canFilter(function);
  }

  /**
   * The passes before instruction selection. {@code -print-changed} leaves them out, and printing
   * after all takes many times as long as compiling. So a first run tells which of them did work.
   */
  public Trace overIr(byte[] module) {
    var all = catalogue();
    var passes = all.stream().takeWhile(entry -> !isMachineIr(entry)).toList();
    if (passes.isEmpty()) {
      return Trace.EMPTY;
    }
    var stop = new ArrayList<String>();
    if (passes.size() < all.size() && !all.get(passes.size()).argument().isEmpty()) {
      stop.add("-stop-before=" + all.get(passes.size()).argument());
    }
    var modifying = modifying(module, stop);
    var before = new LinkedHashSet<>(List.of(passes.get(0).argument()));
    var after = new LinkedHashSet<String>();
    var hidden = new HashMap<String, String>();
    var waiting = new LinkedHashSet<String>();
    for (var entry : passes) {
      boolean modifies = modifying.contains(entry.title());
      // A pass over a loop or a region prints only that, so its work shows before the next.
      if (!entry.text().contains("define ")) {
        if (modifies) {
          waiting.add(entry.pass());
        }
        continue;
      }
      if (!waiting.isEmpty()) {
        before.add(entry.argument());
        hidden.put(entry.pass(), String.join(", ", waiting));
        waiting.clear();
      }
      if (modifies) {
        after.add(entry.argument());
      }
    }
    var flags = new ArrayList<>(stop);
    flags.add("-filter-print-funcs=" + function.plain());
    before.forEach(argument -> flags.add("-print-before=" + argument));
    after.forEach(argument -> flags.add("-print-after=" + argument));
    return readIr(run(flags, module), hidden);
  }

  /** The passes from instruction selection on. The first one's input is for the caller to give. */
  public Traced overMachineIr(byte[] module) {
    var flags =
        new ArrayList<>(List.of("-print-changed", "-filter-print-funcs=" + function.plain()));
    noAnalyses().ifPresent(flags::add);
    var outcome = run(flags, module);
    var recorder = new Recorder("llc", FunctionText.ABSENT);
    var instances = new HashMap<String, Integer>();
    var suffix = " on " + function.plain();
    for (var entry : LogEntry.read(outcome.errors())) {
      var own = whole(entry);
      if (!own.pass().endsWith(suffix)) {
        continue;
      }
      var named =
          new LogEntry(
              entry.kind(), own.pass().substring(0, own.pass().length() - suffix.length()), "", "");
      var flag = flagName(named, instances);
      int position = recorder.ran(named.title());
      if (entry.kind() == LogEntry.Kind.CHANGED) {
        recorder.changed(named.pass(), position, FunctionText.in(entry.text(), function), flag);
      }
    }
    return new Traced(recorder.trace(), outcome.succeeded() ? null : Failure.read("llc", outcome));
  }

  /** The two parts as one, in which instruction selection starts from the last IR. */
  public static Trace joined(Trace overIr, Trace overMachineIr) {
    var steps = new ArrayList<>(overMachineIr.steps());
    if (!steps.isEmpty()) {
      var first = steps.get(0);
      steps.set(
          0,
          new Trace.Step(
              first.pass(),
              first.tool(),
              overIr.last(),
              first.after(),
              first.position(),
              first.flag()));
    }
    return overIr.then(new Trace(overIr.last(), steps, overMachineIr.ran(), null));
  }

  /**
   * The flag that spares {@code llc} printing the function around a third of its passes. The empty
   * name stands for those that have none.
   */
  private Optional<String> noAnalyses() {
    var wanted =
        run(List.of("-debug-pass=Arguments"), specimen())
            .errors()
            .lines()
            .filter(line -> line.startsWith("Pass Arguments:"))
            .flatMap(line -> Splitter.on(" -").trimResults().splitToStream(line).skip(1))
            .filter(argument -> !ANALYSES.contains(argument))
            .distinct()
            .collect(joining(","));
    return wanted.isEmpty() ? Optional.empty() : Optional.of("-filter-passes=," + wanted);
  }

  private byte[] specimen() {
    return SPECIMEN.formatted(triple).getBytes(UTF_8);
  }

  /** The passes of this target and these flags, each with its dump of a small function. */
  private List<LogEntry> catalogue() {
    var outcome = run(List.of("-print-after-all"), specimen());
    return LogEntry.read(outcome.errors()).stream().map(LlcTracer::whole).toList();
  }

  private Set<String> modifying(byte[] module, List<String> stop) {
    var flags = new ArrayList<>(stop);
    flags.add("-debug-pass=Executions");
    var titles = new HashSet<String>();
    for (var found = MODIFICATION.matcher(run(flags, module).errors()); found.find(); ) {
      if (!found.group(2).equals("Function") || found.group(3).equals(function.plain())) {
        titles.add(found.group(1));
      }
    }
    return titles;
  }

  /**
   * Reads the dumps of IR.
   *
   * @param hidden by the pass that follows them, those that print no whole function
   */
  private Trace readIr(Outcome outcome, Map<String, String> hidden) {
    Recorder recorder = null;
    var instances = new HashMap<String, Integer>();
    for (var part : LogEntry.read(outcome.errors())) {
      var entry = whole(part);
      var text = FunctionText.in(entry.text(), function);
      if (!text.exists() || text.isMachineIr()) {
        continue;
      } else if (recorder == null) {
        recorder = new Recorder("llc", text);
      }
      boolean changed = !text.resembles(recorder.current());
      if (entry.kind() == LogEntry.Kind.CHANGED) {
        var flag = flagName(entry, instances);
        int position = recorder.ran(entry.title());
        if (changed) {
          recorder.changed(entry.pass(), position, text, flag);
        }
      } else if (changed) {
        var pass = hidden.getOrDefault(entry.pass(), UNNAMED);
        var silent = new LogEntry(LogEntry.Kind.CHANGED, pass, "", "");
        var flag = pass.contains("), ") ? null : flagName(silent, instances);
        recorder.changed(pass, recorder.ran(silent.title()), text, flag);
      }
    }
    return recorder == null ? Trace.EMPTY : recorder.trace();
  }

  private static Trace.@Nullable FlagName flagName(LogEntry entry, Map<String, Integer> instances) {
    var argument = entry.argument();
    return argument.isEmpty()
        ? null
        : new Trace.FlagName(argument, instances.merge(argument, 1, Integer::sum) - 1);
  }

  /** The name of a pass of {@code llc} may have the word "on" in it. */
  private static LogEntry whole(LogEntry entry) {
    var pass = entry.unit().isEmpty() ? entry.pass() : entry.pass() + " on " + entry.unit();
    return new LogEntry(entry.kind(), pass, "", entry.text());
  }

  private static boolean isMachineIr(LogEntry entry) {
    return entry.text().startsWith(FunctionText.MACHINE_START);
  }

  private Outcome run(List<String> flags, byte[] module) {
    var all = new ArrayList<>(DumpFlags.removedFrom(arguments));
    all.addAll(flags);
    all.add("-filetype=null");
    return llvm.runOnce("llc", all, module);
  }
}
