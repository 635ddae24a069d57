package dev.irlens.passes.tool;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How to start a tool. Two equal launches can use the same spare process.
 *
 * @param stamp changes when the tool or a plugin is rebuilt
 * @param directory where it runs; none for a fresh temporary one
 * @param mergeErrors whether standard error joins standard output
 * @param readsInput whether it does nothing before its input arrives, so that it can start early
 */
public record Launch(
    List<String> command,
    long stamp,
    Duration limit,
    @Nullable Path directory,
    boolean mergeErrors,
    boolean readsInput) {

  public static Launch of(List<String> command, Duration limit) {
    return new Launch(command, 0, limit, null, false, false);
  }
}
