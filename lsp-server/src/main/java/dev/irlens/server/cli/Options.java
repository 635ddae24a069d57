package dev.irlens.server.cli;

import dev.irlens.model.document.Snapshot;
import dev.irlens.passes.tool.ToolException;
import dev.irlens.passes.tool.Toolchains;
import dev.irlens.passes.tool.Trust;
import dev.irlens.server.analysis.Engine;
import dev.irlens.server.analysis.Request;
import dev.irlens.server.analysis.Stage;
import dev.irlens.server.query.Queries;
import dev.irlens.server.query.Store;
import dev.irlens.server.settings.FindingSettings;
import dev.irlens.server.settings.Settings;
import dev.irlens.server.settings.SettingsException;
import dev.irlens.server.settings.SettingsJson;
import dev.irlens.server.work.Priority;
import dev.irlens.server.work.Task;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of every command that runs LLVM. */
final class Options {
  @Option(
      names = "--target",
      split = ",",
      paramLabel = "TARGET",
      description =
          "A CPU (gfx90a, sm_80, x86-64), an architecture (aarch64) or TRIPLE:CPU. Repeatable, but"
              + " not for compile. Default: the file's own, else the host.")
  @Nullable List<String> targets;

  @Option(
      names = "--passes",
      paramLabel = "PIPELINE",
      description = "An opt pipeline, or none. Default: default<O2>.")
  @Nullable String passes;

  @Option(
      names = "--llvm",
      paramLabel = "LLVM",
      description = "auto, bundled, a major version, or a folder of tools. Default: auto.")
  @Nullable String llvm;

  @Option(
      names = "--opt-flag",
      paramLabel = "FLAG",
      description = "A flag for opt, such as -load-pass-plugin=/path/to/plugin.so. Repeatable.")
  @Nullable List<String> optFlags;

  @Option(
      names = "--llc-flag",
      paramLabel = "FLAG",
      description = "A flag for llc, such as -mattr=+avx2. Repeatable.")
  @Nullable List<String> llcFlags;

  @Option(
      names = "--cuda",
      paramLabel = "DIR",
      description = "Where ptxas and nvdisasm are. Default: CUDA_HOME, CUDA_PATH, then PATH.")
  @Nullable String cuda;

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      description = "The CPU time that each tool gets. Default: 120.")
  @Nullable Integer timeoutSeconds;

  @Option(
      names = "--severity",
      split = ",",
      paramLabel = "CODE=LEVEL",
      description = "The severity of a code: off, hint, information, warning or error. Repeatable.")
  Map<String, String> severity = new LinkedHashMap<>();

  @Option(
      names = "--show",
      paramLabel = "WHAT",
      description = "With all, quiet findings are printed too.")
  FindingSettings.@Nullable Show show;

  @Option(
      names = "--stack-frame-threshold",
      paramLabel = "BYTES",
      description = "The largest stack frame that gets no finding. Default: 4096.")
  @Nullable Integer stackFrameThreshold;

  @Option(
      names = "--coroutine-frame-threshold",
      paramLabel = "BYTES",
      description = "The largest coroutine frame that gets no finding. Default: 1024.")
  @Nullable Integer coroutineFrameThreshold;

  @Option(
      names = "--machine-verifier-limit",
      paramLabel = "COUNT",
      description =
          "The most blocks and calls of a function that the machine verifier checks. Default: 4000.")
  @Nullable Integer machineVerifierLimit;

  @Option(
      names = "--update-scripts",
      paramLabel = "DIR",
      description = "Where LLVM's update_test_checks.py is. Default: llvm/utils of the checkout.")
  @Nullable String updateScripts;

  @Option(
      names = "--cache",
      paramLabel = "DIR",
      description = "A folder in which LLVM's answers are kept for later runs. Default: none.")
  @Nullable Path cache;

  @Option(names = "--trust", description = "Run RUN lines, and honour all of irlens.json.")
  boolean trusted;

  /** Refuses at once what would otherwise be reported for every file, and sets the cache up. */
  void validate(Engine engine) {
    validateWithoutTools(engine);
    requireToolchain(engine, llvm);
  }

  void validateWithoutTools(Engine engine) {
    if (cache != null) {
      cache.toFile().mkdirs();
      if (!Files.isDirectory(cache)) {
        throw new SettingsException(
            "--cache takes a folder, and " + cache + " is none and cannot be made.");
      }
      engine.processes().cacheIn(cache);
    }
    var thresholds = findings().thresholds();
    if (thresholds.stackFrame() <= 0
        || thresholds.coroutineFrame() <= 0
        || thresholds.machineVerifier() <= 0) {
      throw new SettingsException("A threshold must be above 0.");
    }
    if (timeoutSeconds != null && timeoutSeconds <= 0) {
      throw new SettingsException("--timeout must be above 0.");
    }
  }

  /** Throws unless an option's toolchain can be found, or is left to each file. */
  void requireToolchain(Engine engine, @Nullable String llvm) {
    try {
      if (llvm != null && !llvm.equals(Toolchains.AUTO) && !(trusted && llvm.matches("\\d+"))) {
        engine
            .toolchains()
            .choose(llvm, null, new Trust(!llvm.matches("\\d+"), Trust.workspaceOf(null)));
      }
    } catch (ToolException e) {
      throw new SettingsException(e.getMessage());
    }
  }

  private FindingSettings findings() {
    return new FindingSettings(
        FindingSettings.severities(severity),
        show,
        stackFrameThreshold,
        coroutineFrameThreshold,
        machineVerifierLimit,
        null);
  }

  /** Does work that asks about the text of a file, and throws what that throws. */
  <T> T ask(Engine engine, Snapshot snapshot, String input, Function<Queries, T> work) {
    var request = request(snapshot, Inputs.fileOf(input), Stage.CODEGEN);
    Function<Task, T> asking = task -> work.apply(new Queries(engine, request, new Store(), task));
    try {
      return engine.queue().submit(() -> Priority.ASKED, asking).future().join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  Request request(Snapshot snapshot, @Nullable Path file, Stage last) {
    var flags =
        optFlags == null
            ? null
            : optFlags.stream().map(flag -> SettingsJson.locatePlugin(flag, null)).toList();
    return new Request(
        snapshot,
        file,
        new Settings(
            targets,
            passes,
            llvm,
            flags,
            llcFlags,
            cuda,
            timeoutSeconds,
            findings(),
            null,
            updateScripts),
        Settings.NONE,
        new Trust(trusted, Trust.workspaceOf(file)),
        last);
  }
}
