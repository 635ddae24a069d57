package dev.irlens.codegen.nvptx;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.irlens.codegen.backend.Backend;
import dev.irlens.codegen.backend.Job;
import dev.irlens.passes.tool.CommandLine;
import dev.irlens.passes.tool.Outcome;
import dev.irlens.passes.tool.Scratch;
import dev.irlens.passes.tool.SearchPath;
import dev.irlens.passes.tool.ToolException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs NVIDIA's assembler and disassembler, where they are installed. */
record CudaTools(Job job) {
  private static final String CUBIN = "result.cubin";
  private static final String PTXAS = "ptxas";
  private static final String NVDISASM = "nvdisasm";
  private static final Pattern TARGET = Pattern.compile("(?m)^\\.target (\\w+)");

  /**
   * What {@code ptxas} made of a module, and how it had to be asked.
   *
   * @param version the older one that the module was said to be of, if any
   */
  record Assembled(
      Outcome outcome, List<String> flags, @Nullable String version, boolean lacksAFunction) {
    String log() {
      return outcome.succeeded() ? outcome.errors() + outcome.text() : "";
    }

    byte[] cubin() {
      return outcome.file(CUBIN);
    }
  }

  boolean canDisassemble() {
    return find(NVDISASM).isPresent();
  }

  /**
   * None without {@code ptxas}. With {@code -c} a callee need not be defined, but calls then follow
   * an ABI that takes more registers. So a module is a whole program if it can be.
   */
  Optional<Assembled> assemble(String ptx, List<String> flags) {
    var ptxas = find(PTXAS).orElse(null);
    if (ptxas == null) {
      return Optional.empty();
    }
    var whole = ptx.contains(".entry ") ? run(ptxas, ptx, flags) : null;
    if (whole != null && (whole.outcome.succeeded() || !ptx.contains(".extern "))) {
      return Optional.of(whole);
    }
    var part = run(ptxas, ptx, Stream.concat(flags.stream(), Stream.of("-c")).toList());
    boolean lacksAFunction = whole != null && PtxasLog.lacksAFunction(whole.outcome);
    return Optional.of(new Assembled(part.outcome, part.flags, part.version, lacksAFunction));
  }

  /** The same, or a {@link ToolException} that says why there is no cubin. */
  Assembled require(String ptx, List<String> flags) {
    var assembled = assemble(ptx, flags).orElseThrow(() -> missing(PTXAS));
    if (!assembled.outcome.succeeded()) {
      var reason =
          PtxasLog.objections(assembled.outcome, job.target().label()).stream()
              .map(Backend.Objection::text)
              .findFirst();
      throw new ToolException(reason.orElse("ptxas does not assemble this module."));
    }
    return assembled;
  }

  String disassemble(Assembled assembled, String... flags) {
    try (var scratch = new Scratch()) {
      var arguments = new ArrayList<>(List.of(flags));
      arguments.addAll(List.of("-c", scratch.write(CUBIN, assembled.cubin()).toString()));
      var outcome = job.llvm().runOther(tool(NVDISASM), arguments, new byte[0]);
      if (!outcome.succeeded()) {
        throw new ToolException(
            "nvdisasm failed. " + outcome.errors().lines().findFirst().orElse(""));
      }
      return outcome.text();
    }
  }

  /** Both tools as a part of a pipe. {@code nvdisasm} reads from no pipe, and so needs a file. */
  List<List<String>> commands(Assembled assembled) {
    var commands = new ArrayList<List<String>>();
    if (assembled.version != null) {
      commands.add(List.of("sed", "s/^\\.version .*/.version " + assembled.version + "/"));
    }
    var script =
        "f=$(mktemp) && %s %s -o \"$f\" - && %s -c \"$f\"; rm -f \"$f\""
            .formatted(
                CommandLine.quote(tool(PTXAS).toString()),
                String.join(" ", assembled.flags),
                CommandLine.quote(tool(NVDISASM).toString()));
    commands.add(List.of("sh", "-c", script));
    return commands;
  }

  /**
   * Compilers ask for the latest version of PTX, which an older assembler refuses even if it knows
   * all the instructions.
   */
  private Assembled run(Path ptxas, String ptx, List<String> others) {
    var flags = new ArrayList<String>();
    TARGET
        .matcher(ptx)
        .results()
        .findFirst()
        .ifPresent(target -> flags.add("-arch=" + target.group(1)));
    flags.addAll(others);
    var outcome = runAsItIs(ptxas, ptx, flags);
    var latest = PtxasLog.latestVersionIfTooNew(outcome).orElse(null);
    if (latest != null) {
      var older =
          runAsItIs(ptxas, ptx.replaceFirst("(?m)^\\.version .*", ".version " + latest), flags);
      if (older.succeeded() || PtxasLog.lacksAFunction(older)) {
        return new Assembled(older, flags, latest, false);
      }
    }
    return new Assembled(outcome, flags, null, false);
  }

  private Outcome runAsItIs(Path ptxas, String ptx, List<String> flags) {
    try (var scratch = new Scratch()) {
      var module = scratch.write("module.ptx", ptx.getBytes(UTF_8));
      var arguments = new ArrayList<>(List.of("-v", "-o", CUBIN, module.toString()));
      arguments.addAll(flags);
      return job.llvm().runOther(ptxas, arguments, new byte[0]);
    }
  }

  private Path tool(String name) {
    return find(name).orElseThrow(() -> missing(name));
  }

  private Optional<Path> find(String tool) {
    return job.vendorTools().stream()
        .flatMap(folder -> SearchPath.program(folder, tool).stream())
        .findFirst();
  }

  private static ToolException missing(String tool) {
    return new ToolException(tool + " was not found. Put it on PATH, or set CUDA_HOME or cuda.");
  }
}
