package dev.irlens.passes.tool;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/** What came of running a tool. */
public final class Outcome {
  /** Why the process ended. */
  public enum Ending {
    EXITED,
    TIMED_OUT,
    FLOODED,
    OUT_OF_MEMORY
  }

  private final Ending ending;
  private final int status;
  private final byte[] output;
  private final String errors;
  private final Map<String, byte[]> files;
  private final String stack;

  public Outcome(
      Ending ending, int status, byte[] output, String errors, Map<String, byte[]> files) {
    this(ending, status, output, errors, files, "");
  }

  public Outcome(
      Ending ending,
      int status,
      byte[] output,
      String errors,
      Map<String, byte[]> files,
      String stack) {
    this.stack = stack;
    this.ending = ending;
    this.status = status;
    this.output = output;
    this.errors = errors;
    this.files = files;
  }

  public Ending ending() {
    return ending;
  }

  public int status() {
    return status;
  }

  public boolean succeeded() {
    return ending == Ending.EXITED && status == 0;
  }

  /** Whether a signal or, on Windows, an exception ended it. */
  public boolean crashed() {
    return ending == Ending.EXITED
        && (status > 128 || status < 0 || errors.contains("Stack dump:"));
  }

  /** Standard output. Callers do not change it. */
  public byte[] output() {
    return output;
  }

  public String text() {
    return new String(output, UTF_8);
  }

  public String errors() {
    return errors;
  }

  /** Where it crashed, if it did: on each line a binary and an offset in it. */
  public String stack() {
    return stack;
  }

  /** A file that the tool wrote into its temporary directory, or nothing. */
  public byte[] file(String name) {
    return files.getOrDefault(name, new byte[0]);
  }

  void writeSuccess(DataOutputStream out) throws IOException {
    write(output, out);
    write(errors.getBytes(UTF_8), out);
    out.writeInt(files.size());
    for (var file : files.entrySet()) {
      out.writeUTF(file.getKey());
      write(file.getValue(), out);
    }
  }

  static Outcome readSuccess(DataInputStream in) throws IOException {
    var output = read(in);
    var errors = new String(read(in), UTF_8);
    var files = new HashMap<String, byte[]>();
    for (int count = in.readInt(); count > 0; count--) {
      files.put(in.readUTF(), read(in));
    }
    return new Outcome(Ending.EXITED, 0, output, errors, files);
  }

  private static void write(byte[] bytes, DataOutputStream out) throws IOException {
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  /** Memory is taken as the bytes come, as a damaged length may be huge. */
  private static byte[] read(DataInputStream in) throws IOException {
    int length = in.readInt();
    var bytes = in.readNBytes(Math.max(0, length));
    if (bytes.length != length) {
      throw new EOFException();
    }
    return bytes;
  }

  int weight() {
    return output.length
        + errors.length()
        + files.values().stream().mapToInt(file -> file.length).sum();
  }
}
