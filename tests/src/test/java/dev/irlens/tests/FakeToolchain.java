package dev.irlens.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * A folder of scripts that note each run and then hand over to the bundled tools, or misbehave in
 * place of {@code llc}.
 */
record FakeToolchain(Path folder) {
  static FakeToolchain create(Path folder, String beforeCompiling) {
    for (var tool : List.of("llc", "llvm-as")) {
      var script =
          "#!/bin/sh\necho \"$$ "
              + tool
              + " $*\" >> '"
              + folder
              + "/started'\n"
              + "case \"$*\" in *remarks*) input=$(cat; echo x); echo $$ >> '"
              + folder
              + "/compiled'; "
              + beforeCompiling
              + "\n"
              + "printf %s \"${input%x}\" | '"
              + Run.DIST
              + "/llvm/llc' \"$@\"; exit;; esac\n"
              + "exec '"
              + Run.DIST
              + "/llvm/"
              + tool
              + "' \"$@\"\n";
      assertThat(Run.write(folder.resolve(tool), script).toFile().setExecutable(true)).isTrue();
    }
    return new FakeToolchain(folder);
  }

  /** It has no {@code opt}. */
  Map<String, Object> settings() {
    return Map.of("llvm", folder.toString(), "passes", "none");
  }

  boolean hasRun() {
    return Files.exists(folder.resolve("started"));
  }

  long compilations() {
    return Files.exists(folder.resolve("compiled"))
        ? Run.read(folder.resolve("compiled")).lines().count()
        : 0;
  }

  /** A process that has ended but has not been reaped has no command. */
  boolean anyAlive() {
    return Run.read(folder.resolve("started"))
        .lines()
        .flatMap(line -> ProcessHandle.of(Long.parseLong(line.split(" ")[0])).stream())
        .anyMatch(each -> each.info().command().isPresent());
  }
}
