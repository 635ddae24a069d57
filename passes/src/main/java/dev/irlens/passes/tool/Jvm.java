package dev.irlens.passes.tool;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Starts a class of irlens as a process of its own. */
public final class Jvm {
  private Jvm() {}

  static List<Path> classPath() {
    return Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
        .map(entry -> Path.of(entry).toAbsolutePath())
        .toList();
  }

  /** Starts one whose output is dropped, and which may outlast this process. */
  public static Process startSilent(List<String> flags, Class<?> main) throws IOException {
    return new ProcessBuilder(command(flags, main))
        .redirectErrorStream(true)
        .redirectOutput(ProcessBuilder.Redirect.DISCARD)
        .start();
  }

  public static List<String> command(List<String> flags, Class<?> main) {
    var command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                "-XX:CompressedClassSpaceSize=128m",
                "-XX:-UsePerfData"));
    command.addAll(flags);
    var classPath = classPath().stream().map(Path::toString);
    command.addAll(List.of("-cp", classPath.collect(joining(File.pathSeparator)), main.getName()));
    return command;
  }
}
