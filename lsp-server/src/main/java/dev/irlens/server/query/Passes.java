package dev.irlens.server.query;

import dev.irlens.codegen.Division;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.failure.Failure;
import dev.irlens.passes.failure.Isolation;
import dev.irlens.passes.source.Extract;
import dev.irlens.passes.tool.ToolException;
import dev.irlens.passes.trace.FunctionText;
import dev.irlens.passes.trace.LlcTracer;
import dev.irlens.passes.trace.OptTracer;
import dev.irlens.passes.trace.PassTimes;
import dev.irlens.passes.trace.Trace;
import dev.irlens.passes.transform.OutputLines;
import dev.irlens.server.analysis.Run;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/** What the passes of a run do to a function, in the tools' run on the whole module. */
public record Passes(Run run, Name function) implements Query<Trace> {
  /** The part that some runs of {@code opt} have in it. */
  record OfOpt(Run run, Name function, List<List<String>> steps) implements Query<Trace> {
    @Override
    public Trace answer(Queries queries) {
      if (run.pipeline().lacksTheRealPasses()) {
        throw run.pipeline().refusal();
      }
      var job = queries.job(run, Scope.WHOLE);
      var tracer = new OptTracer(function, steps, job.llvm());
      var traced = tracer.of(job.extract().bytes());
      if (traced.failure() != null && traced.failure().kind() != Failure.Kind.LIMIT) {
        var transform = queries.ask(new Optimised(run, Scope.WHOLE));
        var rest = inputFor(function, transform.culprits(), transform.survivors());
        traced = rest.equals(job.extract()) ? traced : tracer.of(rest.bytes());
      }
      var failure = traced.failure();
      if (failure != null && traced.trace().ran().isEmpty()) {
        throw new ToolException(failure.summary());
      }
      return failure == null ? traced.trace() : traced.trace().endedBy(failure.summary());
    }

    @Override
    public List<Path> files() {
      return run.files();
    }

    @Override
    public boolean isBrowsed() {
      return true;
    }

    @Override
    public boolean lasts(Trace trace) {
      return trace.ending() == null;
    }
  }

  /** For each step, the microseconds that it took, where LLVM's profile has them. */
  public record Times(Run run, Name function) implements Query<List<OptionalLong>> {
    @Override
    public List<OptionalLong> answer(Queries queries) {
      var trace = queries.ask(new Passes(run, function));
      var transform = queries.ask(new Optimised(run, Scope.WHOLE));
      var profiler = new PassTimes(function, queries.llvm(run));
      // One after the other, or they would slow each other down.
      var times =
          new ArrayList<>(
              profiler.ofOpt(run.steps(queries.snapshot()), transform.survivors().bytes()));
      if (run.generatesCode() && transform.module().isPresent()) {
        times.addAll(profiler.ofLlc(run.target().arguments(List.of()), transform.module().get()));
      }
      return PassTimes.ofSteps(trace, times);
    }

    @Override
    public List<Path> files() {
      return run.files();
    }
  }

  @Override
  public Trace answer(Queries queries) {
    var ofOpt =
        queries.fork(other -> other.ask(new OfOpt(run, function, run.steps(other.snapshot()))));
    var ofLlc = run.generatesCode() ? ofLlc(queries) : Trace.EMPTY;
    var trace = queries.get(ofOpt);
    if (trace.ending() == null && !trace.start().exists() && trace.steps().isEmpty()) {
      throw new ToolException(
          "No pass of " + run.pipeline().title() + " makes a function " + function + ".");
    }
    return trace.ending() != null || !trace.last().exists() ? trace : trace.then(ofLlc);
  }

  @Override
  public List<Path> files() {
    return run.files();
  }

  @Override
  public boolean isBrowsed() {
    return true;
  }

  /**
   * The trace in which {@code opt} ends in the very text that it prints. A dump numbers metadata
   * and attributes otherwise, and so does a module that has been through bitcode.
   */
  public Trace asPrinted(Queries queries) {
    var job = queries.job(run, Scope.WHOLE);
    var output =
        queries.fork(
            other ->
                OutputLines.text(
                    run.steps(other.snapshot()), job.extract().bytes(), other.llvm(run)));
    var trace = queries.ask(this);
    return trace.printedAs(FunctionText.in(queries.get(output).success().orElse(""), function));
  }

  /** What ended it early may have been the machine. */
  @Override
  public boolean lasts(Trace trace) {
    return trace.ending() == null;
  }

  private Trace ofLlc(Queries queries) {
    var transform = queries.ask(new Optimised(run, Scope.WHOLE));
    var module = transform.module().orElse(null);
    if (module == null) {
      return Trace.EMPTY.endedBy("opt fails on the module, so llc does not run.");
    } else if (!tracer(queries).isPossible()) {
      return Trace.EMPTY.endedBy(
          "llc cannot print a function with this name, so its passes are missing.");
    }
    var job = queries.job(run, Scope.WHOLE).on(transform.survivors());
    var part = Division.partWith(function, job, module).map(own -> ofLlc(queries, own.module()));
    // Where a part fails, the whole module says why.
    var traced =
        part.filter(each -> each.failure() == null).orElseGet(() -> ofLlc(queries, module));
    if (traced.failure() != null && traced.failure().kind() != Failure.Kind.LIMIT) {
      var generated = queries.ask(new Generated.Of(run, Scope.WHOLE));
      var rest = inputFor(function, generated.culprits(), generated.survivors());
      var other = run.pipeline().prepare(queries.snapshot(), rest.bytes(), queries.llvm(run));
      if (!rest.equals(transform.survivors()) && other.success().isPresent()) {
        traced = ofLlc(queries, other.success().get());
      }
    }
    var failure = traced.failure();
    return failure == null ? traced.trace() : traced.trace().endedBy(failure.summary());
  }

  private LlcTracer.Traced ofLlc(Queries queries, byte[] module) {
    var overIr = queries.fork(other -> tracer(other).overIr(module));
    var machine = tracer(queries).overMachineIr(module);
    return new LlcTracer.Traced(
        LlcTracer.joined(queries.get(overIr), machine.trace()), machine.failure());
  }

  private LlcTracer tracer(Queries queries) {
    var target = run.target();
    return new LlcTracer(function, target.triple(), target.arguments(List.of()), queries.llvm(run));
  }

  /** The module without the other functions on which the tool fails first. */
  private static Extract inputFor(
      Name function, List<Isolation.Culprit> culprits, Extract survivors) {
    return culprits.stream()
        .filter(each -> each.function() == null || function.equals(each.function()))
        .map(Isolation.Culprit::input)
        .findFirst()
        .orElse(survivors);
  }
}
