package dev.irlens.codegen.compare;

import dev.irlens.codegen.backend.Figure;
import dev.irlens.codegen.backend.Job;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.blame.Omissions;
import dev.irlens.passes.blame.Pass;
import dev.irlens.passes.tool.Llvm;
import dev.irlens.passes.tool.ToolException;
import dev.irlens.passes.trace.LlcTracer;
import dev.irlens.passes.trace.Trace;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Leaves out one pass after another, on the least of the module that has the run's figure. What
 * helps there is tried again on the whole.
 */
public record BlameSearch(
    Job job, String symbol, Figure figure, Parallel parallel, Consumer<String> progress) {
  private static final int MOST_CULPRITS = 8;

  /** Does some trials on the cores that are free, each with the tools of its own task. */
  public interface Parallel {
    List<OptionalLong> each(
        List<List<Pass>> trials, BiFunction<Llvm, List<Pass>, OptionalLong> work);
  }

  private record Finding(List<Pass> passes, long value) {}

  public Blame run() {
    var function = job.sourceOf(symbol).orElseThrow();
    var slice = job.on(job.extract().around(function));
    var omissions = new Omissions(Output.flagsOf(job).opt(), slice.extract().bytes(), job.llvm());
    var whole =
        Omitting.on(job, omissions, symbol, figure)
            .orElseThrow(() -> new ToolException("LLVM gives no such figure for @" + symbol + "."));
    var notes = new ArrayList<String>();
    if (whole.value() == 0 && figure.prefers(0, 1)) {
      return new Blame(symbol, figure, 0, List.of(), 0, notes);
    }
    var bench =
        Omitting.on(slice, omissions, symbol, figure)
            .filter(each -> each.value() == whole.value())
            .orElse(whole);
    var ofOpt = ofOpt(bench, notes);
    var ofLlc = ofLlc(bench);
    var passes = Stream.concat(ofOpt.stream(), atWork(ofLlc, bench).stream()).toList();
    var findings = better(bench, passes.stream().map(List::of).toList(), "Leaving out passes");
    // A pass that has nothing to do may take over from one that is left out.
    var kin = Pass.kin(Stream.concat(ofOpt.stream(), ofLlc.stream()).toList());
    for (var group : better(bench, kin, "Leaving out passes together")) {
      if (findings.stream().noneMatch(single -> isAsGood(single, group))) {
        findings.add(fewest(bench, group));
      }
    }
    findings.sort(bestFirst());
    var best = findings.stream().limit(MOST_CULPRITS).map(Finding::passes).toList();
    if (findings.size() > best.size()) {
      notes.add((findings.size() - best.size()) + " more passes help less.");
    }
    var confirmed = better(whole, best, "Confirming on the whole module");
    confirmed.sort(bestFirst());
    var culprits =
        confirmed.stream()
            .map(
                each ->
                    new Blame.Culprit(each.passes, each.value, omissions.instructions(each.passes)))
            .toList();
    return new Blame(symbol, figure, whole.value(), culprits, passes.size(), notes);
  }

  private List<Pass> ofOpt(Omitting bench, List<String> notes) {
    var omissions = bench.omissions();
    var passes = new ArrayList<Pass>();
    if (!omissions.knowsPipeline()) {
      notes.add(
          "No pass of opt was tried, as "
              + job.llvm().toolchain()
              + " cannot list those of this pipeline. Use an installed LLVM, or name each pass.");
    } else if (!bench.with(omissions.spelledOut()).equals(OptionalLong.of(bench.value()))) {
      omissions.ofOpt().stream().filter(omissions::isOptional).forEach(passes::add);
      if (passes.isEmpty()) {
        notes.add(
            "No pass of opt was tried, as the pipeline gives another figure when it is spelled out. LLVM 22 needs no spelling out.");
      }
    } else {
      passes.addAll(omissions.ofOpt());
    }
    return passes;
  }

  private List<Pass> ofLlc(Omitting bench) {
    return figure == Figure.FRAME_BYTES
        ? List.of()
        : bench.omissions().ofLlc(job.target().arguments(List.of()), bench.usual().module());
  }

  /** Those passes of {@code llc} that change the function, in the order in which they do. */
  private List<Pass> atWork(List<Pass> passes, Omitting bench) {
    if (passes.isEmpty()) {
      return passes;
    }
    var target = job.target();
    var name = Name.plain(Name.Space.GLOBAL, symbol);
    var tracer = new LlcTracer(name, target.triple(), target.arguments(List.of()), job.llvm());
    var module = bench.usual().module();
    var trace = tracer.overIr(module).then(tracer.overMachineIr(module).trace());
    return trace.steps().stream()
        .map(Trace.Step::flag)
        .filter(Objects::nonNull)
        .map(flag -> new Pass(flag.argument(), "llc"))
        .filter(passes::contains)
        .distinct()
        .toList();
  }

  private List<Finding> better(Omitting on, List<List<Pass>> trials, String activity) {
    var started = new AtomicInteger();
    var values =
        parallel.each(
            trials,
            (llvm, passes) -> {
              progress.accept(activity + ": " + started.incrementAndGet() + " of " + trials.size());
              return on.using(llvm).without(passes);
            });
    var findings = new ArrayList<Finding>();
    for (int i = 0; i < trials.size(); i++) {
      var value = values.get(i);
      if (value.isPresent() && figure.prefers(value.getAsLong(), on.value())) {
        findings.add(new Finding(trials.get(i), value.getAsLong()));
      }
    }
    return findings;
  }

  private boolean isAsGood(Finding part, Finding group) {
    return group.passes.containsAll(part.passes) && !figure.prefers(group.value, part.value);
  }

  /** Takes back each pass that the group does not need for its gain. */
  private Finding fewest(Omitting bench, Finding group) {
    var best = group;
    for (var pass : group.passes) {
      var others = best.passes.stream().filter(each -> !each.equals(pass)).toList();
      var value = others.size() < 2 ? OptionalLong.empty() : bench.without(others);
      if (value.isPresent() && !figure.prefers(best.value, value.getAsLong())) {
        best = new Finding(others, value.getAsLong());
      }
    }
    return best;
  }

  private Comparator<Finding> bestFirst() {
    return Comparator.comparingLong(
        finding -> figure.prefers(0, 1) ? finding.value : -finding.value);
  }
}
