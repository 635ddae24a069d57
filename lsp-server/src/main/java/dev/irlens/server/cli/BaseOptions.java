package dev.irlens.server.cli;

import dev.irlens.server.query.Base;
import dev.irlens.server.settings.Settings;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how a base is compiled. What is not given is as for the other side. */
final class BaseOptions {
  @Option(names = "--base-llvm", paramLabel = "LLVM", description = "The base's toolchain.")
  @Nullable String llvm;

  @Option(names = "--base-passes", paramLabel = "PIPELINE", description = "The base's pipeline.")
  @Nullable String passes;

  @Option(
      names = "--base-target",
      split = ",",
      paramLabel = "TARGET",
      description = "The base's target. Repeatable.")
  @Nullable List<String> targets;

  @Option(
      names = "--base-opt-flag",
      paramLabel = "FLAG",
      description =
          "A flag for the base's opt, in place of those of --opt-flag; '' for none. Repeatable.")
  @Nullable List<String> optFlags;

  @Option(names = "--base-llc-flag", paramLabel = "FLAG", description = "The same for its llc.")
  @Nullable List<String> llcFlags;

  Settings settings() {
    return Base.settings(llvm, passes, targets, optFlags, llcFlags);
  }

  boolean areGiven() {
    return !settings().equals(Settings.NONE);
  }
}
