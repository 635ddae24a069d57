package dev.irlens.server.query;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.irlens.passes.log.Triage;
import dev.irlens.passes.tool.ToolException;
import dev.irlens.server.analysis.OtherFormat;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Opens logs as they were saved. */
public final class Logs {
  static final int HEAD = 200;

  private Logs() {}

  /**
   * PowerShell saves a tool's output as UTF-16.
   *
   * @throws ToolException if the bytes are no text
   */
  public static Triage triage(InputStream log) throws IOException {
    var in = new BufferedInputStream(log);
    in.mark(HEAD);
    var start = in.readNBytes(HEAD);
    var head = new String(start, ISO_8859_1);
    in.reset();
    if (head.startsWith("\u00FF\u00FE") || head.startsWith("\u00FE\u00FF")) {
      return Triage.of(new InputStreamReader(in, UTF_16));
    }
    requireText(start);
    in.skipNBytes(head.startsWith("\u00EF\u00BB\u00BF") ? 3 : 0);
    return Triage.of(new InputStreamReader(in, UTF_8));
  }

  /**
   * Refuses what no reader of text can use.
   *
   * @throws ToolException if a file that starts so is packed, binary, or stands for another
   */
  public static void requireText(byte[] start) {
    var head = new String(start, 0, Math.min(start.length, HEAD), ISO_8859_1);
    var other = OtherFormat.of(head).filter(OtherFormat::hidesContent);
    if (other.isPresent()) {
      throw new ToolException(other.get().message());
    }
  }

  public static Triage triage(Path log) throws IOException {
    try (var in = Files.newInputStream(log)) {
      return triage(in);
    }
  }

  /** What a report ends with, if anything. */
  public static Optional<String> remark(Triage triage) {
    if (triage.failures().isEmpty()) {
      return Optional.of("This log shows no failing test and no crash of an LLVM tool.");
    }
    return triage.leftOut() == 0
        ? Optional.empty()
        : Optional.of(
            "Only the first %d failures are listed, and %d more are not."
                .formatted(Triage.MOST_FAILURES, triage.leftOut()));
  }
}
