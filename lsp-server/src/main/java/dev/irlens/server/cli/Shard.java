package dev.irlens.server.cli;

import dev.irlens.server.settings.SettingsException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import picocli.CommandLine.Option;

/** The option that takes a part of the files. */
final class Shard {
  @Option(
      names = "--shard",
      paramLabel = "I/N",
      description = "Take the I-th of N parts of the files, counting from 1.")
  String shard = "1/1";

  List<String> of(List<String> files) {
    var parts =
        shard.matches("\\d{1,6}/\\d{1,6}")
            ? Arrays.stream(shard.split("/")).mapToInt(Integer::parseInt).toArray()
            : new int[] {0, 0};
    if (parts[0] < 1 || parts[0] > parts[1]) {
      throw new SettingsException(
          "--shard takes I/N with I from 1 to N, such as 2/4; not " + shard + ".");
    }
    return IntStream.range(0, files.size())
        .filter(i -> i % parts[1] == parts[0] - 1)
        .mapToObj(files::get)
        .toList();
  }
}
