package dev.irlens.passes.tool;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import com.google.common.hash.HashCode;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.zip.Deflater;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/**
 * Answers of tools in a folder that processes may share. Each is one file, which appears whole or
 * not at all, and holds its own key and a checksum. Whatever goes wrong is a miss.
 */
final class DiskCache {
  private static final String ENDING = ".answer";
  private static final int BUFFER = 64 << 10;

  /** Nothing else in the folder is ever deleted. */
  private static final Pattern OWN_FILE = Pattern.compile("[0-9a-f]{32}(?:-\\d+)?\\.answer");

  private record Entry(Path file, long bytes, long lastUsed) {}

  private final Path folder;
  private final long mostBytes;

  /** How much may be written before the folder's size is looked at again. */
  private long credit;

  DiskCache(Path folder, long mostBytes) {
    this.folder = folder;
    this.mostBytes = mostBytes;
  }

  Optional<Outcome> read(HashCode key) {
    var file = folder.resolve(key + ENDING);
    if (!Files.isRegularFile(file)) {
      return Optional.empty();
    }
    try (var stored = Files.newInputStream(file);
        var in =
            new DataInputStream(new BufferedInputStream(new GZIPInputStream(stored, BUFFER)))) {
      if (!in.readUTF().equals(key.toString())) {
        return Optional.empty();
      }
      var outcome = Outcome.readSuccess(in);
      // The checksum is compared at the end.
      if (in.read() >= 0) {
        return Optional.empty();
      }
      file.toFile().setLastModified(System.currentTimeMillis());
      return Optional.of(outcome);
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  synchronized void write(HashCode key, Outcome success) {
    try {
      Files.createDirectories(folder);
      var draft = Files.createTempFile(folder, key + "-", ENDING);
      try {
        try (var stored = Files.newOutputStream(draft);
            var out = new DataOutputStream(new QuickGzip(stored))) {
          out.writeUTF(key.toString());
          success.writeSuccess(out);
        }
        credit -= blocksOf(draft.toFile());
        Files.move(draft, folder.resolve(key + ENDING), ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(draft);
      }
      if (credit < 0) {
        trim();
      }
    } catch (IOException e) {
      // The tool will run again.
    }
  }

  /** Deletes what was used longest ago, among it the drafts of processes that were killed. */
  private void trim() throws IOException {
    var entries = new ArrayList<Entry>();
    for (var file : SearchPath.list(folder, name -> name.endsWith(ENDING))) {
      if (OWN_FILE.matcher(file.getFileName().toString()).matches()) {
        entries.add(new Entry(file, blocksOf(file.toFile()), file.toFile().lastModified()));
      }
    }
    entries.sort(Comparator.comparingLong(Entry::lastUsed).reversed());
    credit = mostBytes / 8;
    long room = mostBytes - credit;
    for (var entry : entries) {
      room -= entry.bytes;
      if (room < 0) {
        Files.deleteIfExists(entry.file);
      }
    }
  }

  /** What a file takes on disk, in bytes. Counting so also bounds the number of files. */
  private static long blocksOf(File file) {
    return (file.length() / 4096 + 1) * 4096;
  }

  private static final class QuickGzip extends GZIPOutputStream {
    QuickGzip(OutputStream out) throws IOException {
      super(out, BUFFER);
      def.setLevel(Deflater.BEST_SPEED);
    }
  }
}
