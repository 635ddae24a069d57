package dev.irlens.codegen.nvptx;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.irlens.codegen.backend.Backend;
import dev.irlens.codegen.backend.Figure;
import dev.irlens.codegen.backend.Job;
import dev.irlens.codegen.backend.Resources;
import dev.irlens.codegen.backend.Spill;
import dev.irlens.passes.source.Site;
import dev.irlens.passes.tool.Outcome;
import dev.irlens.passes.tool.Scratch;
import dev.irlens.passes.tool.SearchPath;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Asks NVIDIA's assembler and disassembler, where they are installed. */
final class Ptxas {
  private static final String CUBIN = "result.cubin";
  private static final Pattern TARGET = Pattern.compile("(?m)^\\.target (\\w+)");
  private static final Pattern FACT =
      Pattern.compile(
          "Function properties for (\\S+)\\s+(\\d+) bytes stack frame, (\\d+) bytes spill stores, (\\d+) bytes spill loads(?:\\s+ptxas info\\s*: Used (\\d+) registers)?");
  private static final List<Figure> FACTS =
      List.of(
          Figure.STACK_BYTES, Figure.SPILL_STORE_BYTES, Figure.SPILL_LOAD_BYTES, Figure.REGISTERS);

  private record Assembled(Outcome outcome, boolean lacksAFunction) {}

  private final Job job;

  Ptxas(Job job) {
    this.job = job;
  }

  /** Adds the figures of {@code ptxas -v}, and gives what it objects to. */
  List<Backend.Objection> measure(String ptx, Map<String, Map<Figure, Long>> functions) {
    var assembled = assemble(ptx, List.of()).orElse(null);
    if (assembled == null) {
      return List.of(
          Backend.Objection.note(
              "ptxas was not found, so only local memory is reported: PTX itself has no real registers or spills. Put it on PATH, or set CUDA_HOME or cuda."));
    }
    var target = job.target().label();
    var objections = new ArrayList<>(PtxasLog.objections(assembled.outcome, target));
    if (assembled.lacksAFunction || PtxasLog.lacksAFunction(assembled.outcome)) {
      objections.addAll(PtxasLog.unresolved(ptx, assembled.outcome.errors(), target));
    }
    var log =
        assembled.outcome.succeeded() ? assembled.outcome.errors() + assembled.outcome.text() : "";
    FACT.matcher(log)
        .results()
        .forEach(
            fact -> {
              var figures = functions.get(fact.group(1));
              for (int i = 0;
                  figures != null && i < FACTS.size() && fact.group(i + 2) != null;
                  i++) {
                figures.put(FACTS.get(i), Long.parseLong(fact.group(i + 2)));
              }
            });
    return objections;
  }

  /**
   * The lines of the stores to and loads from local memory, if the annotated copy spills just as
   * much.
   */
  List<Spill> spillLines(Resources resources) {
    var nvdisasm = find("nvdisasm").orElse(null);
    var function = resources.function();
    if (nvdisasm == null || function == null) {
      return List.of();
    }
    // ptxas allocates across calls, so a function spills alike only among its callers.
    var annotated = job.extract().annotate();
    var assembled =
        job.compile(annotated.bytes(), List.of())
            .success()
            .flatMap(ptx -> assemble(ptx.text(), List.of("-lineinfo")))
            .map(Assembled::outcome)
            .filter(
                outcome ->
                    FACT.matcher(outcome.errors() + outcome.text())
                        .results()
                        .anyMatch(
                            fact ->
                                fact.group(1).equals(resources.symbol())
                                    && Long.parseLong(fact.group(3))
                                        == resources.orZero(Figure.SPILL_STORE_BYTES)));
    if (assembled.isEmpty()) {
      return List.of();
    }
    var stores = new LinkedHashSet<Site>();
    var reloads = new LinkedHashSet<Site>();
    try (var scratch = new Scratch()) {
      var cubin = scratch.write(CUBIN, assembled.get().file(CUBIN));
      var site = Optional.<Site>empty();
      boolean inside = false;
      for (var line :
          job.llvm()
              .runOther(nvdisasm, List.of("-g", "-c", cubin.toString()), new byte[0])
              .text()
              .lines()
              .toList()) {
        if (line.matches("(\\.text\\.|\\$).*:")) {
          // A function that is no kernel is assembled into each kernel that calls it.
          inside =
              line.equals(".text." + resources.symbol() + ":")
                  || line.endsWith("$" + resources.symbol() + ":");
        } else if (line.contains("//## File")) {
          site = annotated.locatedIn(line);
        } else if (inside && line.matches(".*\\s(STL|LDL)[. ].*")) {
          site.ifPresent(line.contains("STL") ? stores::add : reloads::add);
        }
      }
    }
    return List.of(
        new Spill(
            function,
            resources.target(),
            -1,
            resources.orZero(Figure.STACK_BYTES),
            List.of(),
            List.copyOf(stores),
            List.copyOf(reloads)));
  }

  /**
   * With {@code -c} a callee need not be defined, but calls then follow an ABI that takes more
   * registers. So a module is a whole program if it can be.
   */
  private Optional<Assembled> assemble(String ptx, List<String> flags) {
    boolean hasKernel = ptx.contains(".entry ");
    if (hasKernel) {
      var whole = run(ptx, flags);
      if (whole.isEmpty() || whole.get().succeeded() || !ptx.contains(".extern ")) {
        return whole.map(outcome -> new Assembled(outcome, false));
      }
      return separately(ptx, flags)
          .map(outcome -> new Assembled(outcome, PtxasLog.lacksAFunction(whole.get())));
    }
    return separately(ptx, flags).map(outcome -> new Assembled(outcome, false));
  }

  private Optional<Outcome> separately(String ptx, List<String> flags) {
    return run(ptx, Stream.concat(flags.stream(), Stream.of("-c")).toList());
  }

  /**
   * Compilers ask for the latest version of PTX, which an older assembler refuses even if it knows
   * all the instructions.
   */
  private Optional<Outcome> run(String ptx, List<String> flags) {
    var outcome = runAsItIs(ptx, flags);
    var latest = outcome.flatMap(PtxasLog::latestVersionIfTooNew);
    if (latest.isEmpty()) {
      return outcome;
    }
    var older =
        runAsItIs(ptx.replaceFirst("(?m)^\\.version .*", ".version " + latest.get()), flags);
    return older
        .filter(each -> each.succeeded() || PtxasLog.lacksAFunction(each))
        .or(() -> outcome);
  }

  private Optional<Outcome> runAsItIs(String ptx, List<String> flags) {
    return find("ptxas")
        .map(
            ptxas -> {
              try (var scratch = new Scratch()) {
                var arguments =
                    new ArrayList<>(
                        List.of(
                            "-v",
                            "-o",
                            CUBIN,
                            scratch.write("module.ptx", ptx.getBytes(UTF_8)).toString()));
                TARGET
                    .matcher(ptx)
                    .results()
                    .findFirst()
                    .ifPresent(target -> arguments.add("-arch=" + target.group(1)));
                arguments.addAll(flags);

                return job.llvm().runOther(ptxas, arguments, new byte[0]);
              }
            });
  }

  private Optional<Path> find(String tool) {
    return job.vendorTools().stream()
        .flatMap(folder -> SearchPath.program(folder, tool).stream())
        .findFirst();
  }
}
