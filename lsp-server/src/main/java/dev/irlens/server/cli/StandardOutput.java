package dev.irlens.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import org.jspecify.annotations.Nullable;

/**
 * Standard output that remembers why a write failed, which a {@link PrintStream} keeps to itself.
 */
final class StandardOutput extends OutputStream {
  private final OutputStream out = new FileOutputStream(FileDescriptor.out);
  private volatile @Nullable IOException failure;

  PrintStream printer() {
    return new PrintStream(this, false, UTF_8);
  }

  /** Throws if anything was lost. */
  void check() {
    var lost = failure;
    if (lost != null) {
      throw new Inputs.Unreadable("Cannot write to standard output: " + lost.getMessage());
    }
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int start, int length) throws IOException {
    try {
      out.write(bytes, start, length);
    } catch (IOException e) {
      failure = e;
      throw e;
    }
  }
}
