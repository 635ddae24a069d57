package dev.irlens.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A second real client, set up with the very lines that the manual gives. */
class NeovimTest {
  @Test
  void theFeaturesWorkInNeovim(@TempDir Path folder) {
    var setUp = Run.read(Run.ROOT.resolve("docs/editors.md")).split("```lua\n")[1].split("```")[0];
    var file = Run.write(folder.resolve("a.ll"), Run.read(Run.example("dead-code.ll")));
    var command =
        new ProcessBuilder(
            Run.words(
                Needs.tool("nvim"),
                "--headless",
                "-n",
                "-i",
                "NONE",
                "-u",
                Run.write(folder.resolve("init.lua"), setUp),
                file,
                "-S",
                Run.RESOURCES.resolve("neovim.lua")));
    command
        .environment()
        .merge("PATH", Run.DIST.resolve("bin").toString(), (old, own) -> own + ":" + old);
    command.environment().put("HOME", folder.toString());
    assertThat(Run.of(command, "").ok().out()).endsWith("all features answered\n");
  }
}
