package dev.irlens.server.cli;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.irlens.passes.tool.Jvm;
import dev.irlens.passes.tool.Stamp;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * The JVM's archive of the classes that irlens loads, which takes a third off the time to start.
 * Launchers name it in {@code irlens.classes}. It cannot be shipped, as it holds only for one jar
 * in one place, so the first run in a place has it made in the background.
 */
public final class ClassArchive {
  private static final String PROPERTY = "irlens.classes";

  private final Path archive;

  /** Says what the archive was last made for, whether or not that worked. */
  private final Path label;

  private ClassArchive(String file) {
    archive = Path.of(file).toAbsolutePath();
    label = Path.of(archive + ".label");
  }

  /** Makes the archive, unless it is current or another process is at it. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    var classes = new ClassArchive(System.getProperty(PROPERTY));
    try (var channel = FileChannel.open(Path.of(classes.archive + ".lock"), CREATE, WRITE);
        var lock = channel.tryLock()) {
      if (lock != null && !classes.isCurrent()) {
        classes.make();
      }
    }
  }

  /** Does not wait for the archive, whose making may outlast this process. */
  static void renewIfStale() {
    var file = System.getProperty(PROPERTY);
    if (file == null) {
      return;
    }
    var classes = new ClassArchive(file);
    try {
      if (!classes.isCurrent() && Files.isWritable(classes.archive.resolveSibling("."))) {
        start(List.of("-D" + PROPERTY + "=" + classes.archive), ClassArchive.class);
      }
    } catch (IOException e) {
      // Without an archive irlens only starts later.
    }
  }

  private boolean isCurrent() throws IOException {
    return Files.exists(label) && Files.readString(label).equals(installation());
  }

  /** Only an archive that is made from a list takes the old class files of EMF and picocli. */
  private void make() throws IOException, InterruptedException {
    var list = Path.of(archive + ".list");
    var draft = Path.of(archive + ".draft");
    delete(archive);
    delete(draft);
    var dump =
        List.of(
            "-Xshare:dump", "-XX:SharedClassListFile=" + list, "-XX:SharedArchiveFile=" + draft);
    if (start(List.of("-XX:DumpLoadedClassList=" + list), Rehearsal.class).waitFor() == 0
        && start(dump, Rehearsal.class).waitFor() == 0) {
      Files.move(draft, archive, ATOMIC_MOVE);
    }
    delete(list);
    Files.writeString(label, installation());
  }

  /** The JVM leaves an archive read-only, and Windows deletes no such file. */
  private static void delete(Path file) throws IOException {
    file.toFile().setWritable(true);
    Files.deleteIfExists(file);
  }

  private static Process start(List<String> own, Class<?> main) throws IOException {
    var flags = new ArrayList<>(own);
    flags.add("-XX:TieredStopAtLevel=1");
    for (var name : List.of("irlens.bundled", "irlens.docs", "java.io.tmpdir")) {
      flags.add("-D" + name + "=" + System.getProperty(name, ""));
    }
    return Jvm.startSilent(flags, main);
  }

  private static String installation() throws IOException {
    var jar = Path.of(System.getProperty("java.class.path")).toRealPath();
    var java = Path.of(System.getProperty("java.home"), "lib", "modules");
    return jar + " " + Stamp.of(List.of(jar, java)) + "\n";
  }
}
