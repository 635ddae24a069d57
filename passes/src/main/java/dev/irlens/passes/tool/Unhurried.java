package dev.irlens.passes.tool;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.locks.LockSupport;

/**
 * Lets a pipe fill between reads. LLVM writes its dumps a few bytes at a time, and a reader that is
 * woken for each of them takes several times as long as the tool.
 */
final class Unhurried extends FilterInputStream {
  private static final int FEW_BYTES = 512;
  private static final int READS_WITHOUT_PAUSE = 64;
  private static final long PAUSE_NANOS = 1_000_000;

  private long reads;

  Unhurried(InputStream pipe) {
    super(pipe);
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    // A pause within one large write would only hold the tool up.
    int waiting = in.available();
    if (waiting < FEW_BYTES && ++reads > READS_WITHOUT_PAUSE) {
      LockSupport.parkNanos(PAUSE_NANOS);
      waiting = in.available();
    }
    // Asked for more, a buffered stream would chase the writer for as long as bytes keep coming.
    return in.read(buffer, offset, Math.min(length, Math.max(1, waiting)));
  }
}
