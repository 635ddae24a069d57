package dev.irlens.passes.tool;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How to start a tool. Two equal launches can use the same spare process.
 *
 * @param tool its name, without folder or version
 * @param program the words before its arguments
 * @param stamp see {@link Stamp}
 * @param directory where it runs; none for a fresh temporary one
 * @param mergeErrors whether standard error joins standard output
 * @param readsInput whether it does nothing before its input arrives, so that it can start early
 */
public record Launch(
    String tool,
    List<String> program,
    List<String> arguments,
    long stamp,
    Duration limit,
    @Nullable Path directory,
    boolean mergeErrors,
    boolean readsInput,
    Writes writes,
    Map<String, String> environment) {

  public static Launch of(List<String> command, Duration limit) {
    return new Launch(
        Path.of(command.get(0)).getFileName().toString(),
        command.subList(0, 1),
        command.subList(1, command.size()),
        0,
        limit,
        null,
        false,
        false,
        Writes.ANYWHERE,
        Map.of());
  }
}
