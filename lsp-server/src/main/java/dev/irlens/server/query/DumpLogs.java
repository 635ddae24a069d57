package dev.irlens.server.query;

import dev.irlens.passes.log.DumpLog;
import dev.irlens.passes.tool.Cancellation;
import dev.irlens.passes.tool.Stamp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The index of the log of dumps that was last asked for, for as long as its file stays the same.
 */
public final class DumpLogs {
  private record Indexed(Path file, long stamp, DumpLog log) {}

  private volatile @Nullable Indexed last;

  public DumpLog of(Path file, Cancellation cancellation) throws IOException {
    long stamp = Stamp.of(List.of(file));
    var known = last;
    if (known != null && known.file.equals(file) && known.stamp == stamp) {
      return known.log;
    }
    try (var in = Files.newInputStream(file)) {
      Logs.requireText(in.readNBytes(Logs.HEAD));
    }
    var log = DumpLog.of(file, cancellation);
    last = new Indexed(file, stamp, log);
    return log;
  }
}
