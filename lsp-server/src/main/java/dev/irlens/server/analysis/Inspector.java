package dev.irlens.server.analysis;

import static java.util.stream.Collectors.joining;

import dev.irlens.codegen.Codegen;
import dev.irlens.codegen.CrashSite;
import dev.irlens.codegen.Listing;
import dev.irlens.codegen.backend.Job;
import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.coro.Frame;
import dev.irlens.passes.coro.FrameFinder;
import dev.irlens.passes.failure.Isolation;
import dev.irlens.passes.failure.Reducer;
import dev.irlens.passes.source.Site;
import dev.irlens.passes.tool.Cancellation;
import dev.irlens.passes.tool.CommandLine;
import dev.irlens.passes.tool.Outcome;
import dev.irlens.passes.tool.ToolException;
import dev.irlens.passes.tool.Toolchain;
import dev.irlens.passes.transform.Dumps;
import dev.irlens.passes.transform.PassExplorer;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a user can ask of a module beyond its diagnostics. A request that cannot be met throws a
 * {@link ToolException} that says why.
 */
public final class Inspector {
  private final List<Job> jobs;
  private final Job primary;
  private final String file;

  public Inspector(Engine engine, Request request, Cancellation cancellation) {
    jobs = new Analysis(engine, request, cancellation).jobs();
    primary = jobs.get(0);
    file = request.file() == null ? "input.ll" : request.file().toString();
  }

  /** The assembly for the primary target. */
  public Listing listing(boolean located) {
    var attempt = Listing.of(primary, located);
    return attempt
        .success()
        .orElseThrow(
            () -> {
              var failure = attempt.fault().orElseThrow();
              var function =
                  Optional.ofNullable(failure.symbol())
                      .flatMap(primary.extract()::sourceOf)
                      .orElse(null);
              return new ToolException(
                  failure.diagnostic(Code.CODEGEN_ERROR, new Span(0, 0), function).message());
            });
  }

  /** What gives the same assembly in a terminal. */
  public String commandFor(Listing listing) {
    return listing.commands().isEmpty()
        ? Stream.of(
                "irlens",
                "compile",
                "--target",
                primary.target().name(),
                "--passes",
                primary.pipeline().passes(),
                "--llvm",
                llvmSetting(),
                file)
            .map(CommandLine::quote)
            .collect(joining(" "))
        : CommandLine.pipe(listing.commands(), file);
  }

  public List<PassExplorer.Change> changes(Name function, boolean withCodegen) {
    return explorer(function)
        .changes(Optional.of(primary.target().arguments(List.of())).filter(any -> withCodegen));
  }

  /** A sentence on what becomes of an instruction. */
  public String fateOf(Site site) {
    var what = site.value() == null ? "this instruction" : site.value().toString();
    return explorer(site.function())
        .removerOf(site)
        .map(pass -> pass + " removes or replaces " + what + ".")
        .orElse("No pass of " + primary.pipeline().passes() + " removes " + what + ".");
  }

  /** The ramp and its clones, just after CoroSplit. */
  public String splitFunctions(Frame frame) {
    var input = primary.extract().slice(List.of(frame.function())).bytes();
    var module =
        primary
            .pipeline()
            .arguments(primary.snapshot())
            .flatMap(
                arguments ->
                    new FrameFinder(primary.extract(), arguments, primary.llvm())
                        .split(frame.function(), input))
            .orElseThrow(
                () -> new ToolException("The pipeline does not split " + frame.function() + "."));
    var frameType =
        module
            .lines()
            .filter(
                line -> line.startsWith("%") && line.contains(frame.function().plain() + ".Frame"))
            .map(line -> line + "\n");
    return Stream.concat(
            frameType,
            Stream.concat(Stream.of(frame.function()), frame.clones().stream())
                .flatMap(name -> Dumps.function(module, name).stream()))
        .collect(joining("\n"));
  }

  /** How the tools fail on a function, or on the first function that they do. */
  public CrashSite crash(@Nullable Name function) {
    return jobs.stream()
        .flatMap(
            job ->
                Optional.ofNullable(function)
                    .or(() -> firstCulprit(job))
                    .flatMap(name -> CrashSite.find(job, name, true))
                    .stream())
        .findFirst()
        .orElseThrow(
            () ->
                new ToolException(
                    "Neither opt nor llc fails on "
                        + (function == null ? "any function of this module" : function)
                        + "."));
  }

  public String commandFor(CrashSite crash) {
    return CommandLine.pipe(crash.commands(), file);
  }

  /** A small module that fails the same way, under a comment with the command. */
  public String reduce(CrashSite crash, java.util.function.LongConsumer linesLeft) {
    return "; "
        + crash.failure().reason()
        + "\n; "
        + CommandLine.pipe(crash.commands(), "reduced.ll")
        + "\n"
        + Reducer.reduce(
            crash.slice().bytes(), crash.commands(), crash.failure(), crash.llvm(), linesLeft);
  }

  private static Optional<Name> firstCulprit(Job job) {
    return new Isolation<Outcome>(part -> job.compile(part.bytes(), List.of(Codegen.VERIFY)))
        .run(job.extract()).culprits().stream()
            .map(Isolation.Culprit::function)
            .filter(Objects::nonNull)
            .findFirst();
  }

  private PassExplorer explorer(Name function) {
    if (primary.snapshot().function(function).isEmpty()) {
      throw new ToolException("The module defines no function " + function + ".");
    }
    return new PassExplorer(primary.extract(), function, primary.pipeline(), primary.llvm());
  }

  private String llvmSetting() {
    var toolchain = primary.llvm().toolchain();
    return toolchain.origin() == Toolchain.Origin.BUNDLED
        ? "bundled"
        : toolchain.folder().toString();
  }
}
