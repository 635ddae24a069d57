package dev.irlens.codegen;

import static java.util.stream.Collectors.joining;

import dev.irlens.codegen.backend.Job;
import dev.irlens.model.ir.Name;
import dev.irlens.model.mir.MirFile;
import dev.irlens.model.mir.MirFunction;
import dev.irlens.passes.failure.Failure;
import dev.irlens.passes.lit.MachineVerifier;
import dev.irlens.passes.tool.CommandLine;
import dev.irlens.passes.tool.Outcome;
import dev.irlens.passes.tool.ToolException;
import dev.irlens.passes.trace.LlcTracer;
import dev.irlens.passes.trace.Trace;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A test of one pass of {@code llc}: the machine IR that goes into it, under a RUN line that was
 * tried.
 */
public record ExtractedMir(String text, Trace.FlagName pass) {
  private static final String BAD_CODE = "Bad machine code";

  /**
   * For a module that is ready for {@code llc}. What stands in the way is a {@link ToolException}.
   */
  public static ExtractedMir before(Trace.FlagName pass, Name function, byte[] module, Job job) {
    var real =
        job.llvm()
            .run(
                "llc",
                withFlags(job, "-stop-after=" + placeOf(pass), MachineVerifier.FLAG),
                module);
    Predicate<Outcome> isFaithful =
        real.succeeded()
            ? outcome -> outcome.succeeded() && opcodes(outcome).equals(opcodes(real))
            : Outcome::crashed;
    return make(pass, function, module, job, isFaithful);
  }

  /** For the pass after which the machine verifier rejects the function. */
  public static ExtractedMir ofBadCode(Name function, byte[] module, Job job) {
    var flags = withFlags(job, MachineVerifier.FLAG);
    var steps =
        new LlcTracer(function, job.target().triple(), flags, job.llvm())
            .overMachineIr(module)
            .trace()
            .steps();
    var pass = steps.isEmpty() ? null : steps.get(steps.size() - 1).flag();
    if (pass == null) {
      throw new ToolException(
          "llc has no name for the pass that leaves the bad code, so it cannot stop before it.");
    }
    return make(pass, function, module, job, outcome -> outcome.errors().contains(BAD_CODE));
  }

  private static ExtractedMir make(
      Trace.FlagName pass, Name function, byte[] module, Job job, Predicate<Outcome> isFaithful) {
    var place = placeOf(pass);
    var stopped = job.llvm().run("llc", withFlags(job, "-stop-before=" + place), module);
    if (!stopped.succeeded() || new MirFile(stopped.text()).functions().isEmpty()) {
      var reason =
          stopped.succeeded() ? "it prints no machine IR" : Failure.read("llc", stopped).reason();
      throw new ToolException("llc cannot stop before " + place + ": " + reason);
    }
    // Some passes cannot run alone, or need what the pipeline would have set up.
    var ways =
        List.of(
            List.of("-run-pass=" + pass.argument()),
            List.of("-start-before=" + place, "-stop-after=" + place));
    var complaint = "";
    for (var way : ways) {
      var flags = withFlags(job, way.toArray(String[]::new));
      flags.add(MachineVerifier.FLAG);
      var tried =
          job.llvm()
              .run(
                  "llc",
                  Stream.concat(flags.stream(), Stream.of("-x=mir")).toList(),
                  stopped.output());
      if (isFaithful.test(tried) && !failsAtTheStart(tried)) {
        return new ExtractedMir(heading(flags, function, tried) + stopped.text(), pass);
      }
      complaint =
          tried.succeeded()
              ? "it does not do what it does in the pipeline."
              : Failure.read("llc", tried).reason();
    }
    throw new ToolException(
        "llc cannot run "
            + pass.argument()
            + " alone on the machine IR that it printed: "
            + complaint);
  }

  private static String placeOf(Trace.FlagName pass) {
    return pass.argument() + (pass.instance() == 0 ? "" : "," + pass.instance());
  }

  /**
   * Registers get other numbers when machine IR is read again. Functions get another order on
   * targets that compile callees first.
   */
  private static List<String> opcodes(Outcome printed) {
    return new MirFile(printed.text())
        .functions().stream()
            .sorted(Comparator.comparing(MirFunction::name))
            .flatMap(function -> function.body().instructions().stream())
            .map(instruction -> instruction.opcode().text())
            .toList();
  }

  /** As it reads the machine IR, and so not for what the pass does. */
  private static boolean failsAtTheStart(Outcome tried) {
    return !tried.succeeded() && !tried.errors().contains("Running pass");
  }

  private static String heading(List<String> flags, Name function, Outcome tried) {
    var command =
        flags.stream()
            .map(flag -> CommandLine.quote(flag).replace("%", "%%"))
            .collect(joining(" "));
    var note = tried.succeeded() ? "" : "# This fails for as long as the pass is not mended.\n";
    var name = function.plain().matches("[\\w.]+") ? " " + function.plain() : "";
    return "# RUN: llc %s -o - %%s | FileCheck %%s\n%s\n# CHECK-LABEL: name:%s\n\n"
        .formatted(command, note, name);
  }

  /** Those of the run, but for where it stops. */
  private static List<String> withFlags(Job job, String... more) {
    var flags = new ArrayList<>(job.target().arguments(List.of()));
    flags.removeIf(flag -> flag.matches("--?(start|stop)-.*"));
    flags.addAll(List.of(more));
    return flags;
  }
}
