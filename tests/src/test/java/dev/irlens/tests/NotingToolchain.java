package dev.irlens.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A folder of scripts that hand over to an installed LLVM, and note each run that has ended. */
record NotingToolchain(Path folder) {
  static NotingToolchain create(Path folder, int version) {
    for (var tool : List.of("opt", "llc", "llvm-as")) {
      var script =
          "#!/bin/sh\n'%s' \"$@\"\nstatus=$?\necho \"%s $*\" >> '%s/ended'\nexit $status\n"
              .formatted(Needs.tool(tool + "-" + version), tool, folder);
      assertThat(Run.write(folder.resolve(tool), script).toFile().setExecutable(true)).isTrue();
    }
    return new NotingToolchain(folder);
  }

  /** The runs since the last call, but for those that ask for the version. */
  List<String> takeRuns() {
    var log = folder.resolve("ended");
    var runs = Files.exists(log) ? Run.read(log) : "";
    Run.write(log, "");
    return runs.lines().filter(line -> !line.endsWith("--version")).toList();
  }

  /** How many runs of {@code llc} have given figures since the last call. */
  long takeCompilations() {
    return takeRuns().stream()
        .filter(
            line -> line.startsWith("llc ") && line.contains("remarks") && !line.contains("-stop-"))
        .count();
  }
}
