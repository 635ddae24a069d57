package dev.irlens.passes.lit;

import dev.irlens.passes.tool.Mirror;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;

/**
 * The files as the commands of a test see them. They may read any, but a line runs on every edit,
 * also while it is half typed, so they change only those in the temporary folder.
 */
final class Folder {
  static final int MOST_FILES = 10_000;

  private static final String NOTHING = "/dev/null";

  private final Path root;
  private final Mirror mirror;
  private Path current;

  Folder(Path root, Mirror mirror) {
    this.root = root;
    this.mirror = mirror;
    current = root;
  }

  Path current() {
    return current;
  }

  void enter(String name) throws IOException {
    var path = current.resolve(name).normalize();
    if (!Files.isDirectory(path.equals(root) ? root : writable(name))) {
      throw new NoSuchFileException(name);
    }
    current = path;
  }

  /** A copy if a tool has got one, and else the user's own file. */
  Path readable(String name) {
    var path = current.resolve(name);
    return Files.isRegularFile(path) ? path : Path.of(mirror.revealed(path.toString()));
  }

  byte[] read(String name) throws IOException {
    if (name.equals(NOTHING)) {
      return new byte[0];
    }
    var path = readable(name);
    if (Files.exists(path) && !Files.isRegularFile(path) && !Files.isDirectory(path)) {
      throw new Shell.Unsupported(name + " is not an ordinary file");
    }
    Budget.requireRoom(Files.size(path));
    return Files.readAllBytes(path);
  }

  /** Throws {@link Shell.Unsupported} for a name that leads outside. */
  Path writable(String name) {
    var path = current.resolve(name);
    var normal = path.normalize();
    if (!normal.startsWith(root) || normal.equals(root) || mirror.holds(normal)) {
      throw new Shell.Unsupported(
          "it would change "
              + mirror.revealed(path.toString())
              + ", which is not a temporary file");
    }
    return normal;
  }

  /** The mode is {@code APPEND} or {@code TRUNCATE_EXISTING}. */
  void write(String name, byte[] content, StandardOpenOption mode) throws IOException {
    if (!name.equals(NOTHING)) {
      Files.write(
          writable(name), content, StandardOpenOption.CREATE, StandardOpenOption.WRITE, mode);
    }
  }

  /** The names in a folder, in order. */
  List<String> list(String name) throws IOException {
    var names = new TreeSet<String>();
    try (var entries = Files.list(readable(name))) {
      entries
          .filter(entry -> !mirror.holds(entry))
          .forEach(entry -> names.add(entry.getFileName().toString()));
    }
    return List.copyOf(names);
  }

  /** The files that a word with wildcards names, or the word itself if there are none. */
  List<String> expand(String word, Budget budget) throws IOException {
    var found = List.of("");
    var parts = word.replace(File.separatorChar, '/').split("/", -1);
    for (int i = 0; i < parts.length; i++) {
      var longer = new ArrayList<String>();
      for (var start : found) {
        for (var name : matches(start, parts[i], budget)) {
          longer.add(start + name + (i + 1 < parts.length ? "/" : ""));
        }
        if (longer.size() > MOST_FILES) {
          throw new Shell.Unsupported("its wildcards match too many files");
        }
      }
      found = longer;
    }
    var existing = found.stream().filter(name -> Files.exists(readable(name))).toList();
    return existing.isEmpty() ? List.of(word) : existing;
  }

  private List<String> matches(String folder, String part, Budget budget) throws IOException {
    if (!Shell.hasWildcard(part)) {
      return List.of(part);
    } else if (!Files.isDirectory(readable(folder))) {
      return List.of();
    }
    var regex = new StringBuilder(part.startsWith(".") ? "" : "(?!\\.)");
    for (int i = 0; i < part.length(); i++) {
      char c = part.charAt(i);
      if (c == '[' && part.indexOf(']', i + 2) > 0) {
        var rest = part.substring(i + 1).replaceFirst("^!", "^");
        i += 1 + PosixRegex.bracket(rest, 0, regex);
      } else {
        regex.append(c == '*' ? ".*" : c == '?' ? "." : PosixRegex.literal(c));
      }
    }
    var pattern = new PosixRegex("\\A" + regex + "\\z", false);
    return list(folder).stream().filter(name -> pattern.isIn(name, budget)).toList();
  }
}
