package dev.irlens.passes.tool;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Map;

/**
 * Stands in for {@code llvm-symbolizer}, which a crashing tool would otherwise wait for, for half a
 * minute in a debug build. It notes the addresses that it is asked about and fails, and LLVM then
 * prints the frames that it can name itself.
 */
final class StackRecorder {
  private static final String NOTES = "irlens.stack";
  private static final int LONGEST = 1 << 20;
  private static final String SCRIPT =
      """
      #!/bin/sh
      while IFS= read -r line; do printf '%s\\n' "$line"; done > "$TMPDIR/NOTES"
      exit 1
      """
          .replace("NOTES", NOTES);

  private StackRecorder() {}

  /** Sets up a tool's environment, in which {@code TMPDIR} is its temporary folder. */
  static void install(Map<String, String> environment, Scratch scratch) {
    var script = scratch.path().resolve("irlens.recorder");
    if (File.separatorChar == '/' && write(script)) {
      environment.remove("LLVM_DISABLE_SYMBOLIZATION");
      environment.put("LLVM_SYMBOLIZER_PATH", script.toString());
    } else {
      environment.put("LLVM_DISABLE_SYMBOLIZATION", "1");
    }
  }

  /** What was noted since the last call: on each line a binary and an offset. */
  static String take(Path temporary) {
    var notes = temporary.resolve(NOTES);
    if (!Files.isRegularFile(notes, LinkOption.NOFOLLOW_LINKS)) {
      return "";
    }
    try {
      var text = Files.size(notes) > LONGEST ? "" : new String(Files.readAllBytes(notes), UTF_8);
      Files.delete(notes);
      return text;
    } catch (IOException e) {
      return "";
    }
  }

  /** A full disk is no reason not to run the tool. */
  private static boolean write(Path script) {
    try {
      return Files.writeString(script, SCRIPT).toFile().setExecutable(true);
    } catch (IOException e) {
      return false;
    }
  }
}
