package dev.irlens.passes.tool;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Copies of the user's files inside a temporary folder, each under its own absolute path. A tool
 * that is given the copy reads the same bytes, and whatever it writes there or beside it is thrown
 * away with the folder.
 */
public final class Mirror {
  private static final Pattern LOADS_PLUGIN = Pattern.compile("--?load(-pass-plugin)?");
  static final int MOST_FILES = 1000;
  private static final int FEW_FILES = 32;
  private static final long MOST_BYTES = 256 << 20;
  private static final long FEW_BYTES = 8 << 20;

  private final Path temporary;
  private final Path folder;

  /** The root of each file system in use, by the text that stands for it. */
  private final Map<String, String> roots = new LinkedHashMap<>();

  public Mirror(Path temporary) {
    this.temporary = temporary;
    folder = temporary.resolve("irlens.copies");
  }

  /** Where the copy of an absolute path goes. */
  public Path placeOf(Path original) {
    var root = requireNonNull(original.getRoot());
    var place = folder.resolve(root.toString().replaceAll("\\W", ""));
    roots.put(place + File.separator, root.toString());
    for (var name : original) {
      place = place.resolve(name);
    }
    return place;
  }

  public boolean holds(Path path) {
    return path.normalize().startsWith(folder);
  }

  /** The text with the user's paths in place of those of the copies. */
  public String revealed(String text) {
    var revealed = text;
    for (var root : roots.entrySet()) {
      revealed = revealed.replace(root.getKey(), root.getValue());
    }
    return revealed;
  }

  /**
   * Makes the copies that the words name. A plugin stays where it is, as it may find libraries
   * relative to itself.
   */
  public List<String> filled(List<String> words) {
    var filled = new ArrayList<String>();
    for (int i = 0; i < words.size(); i++) {
      filled.add(namesPlugin(words, i) ? revealed(words.get(i)) : filled(words.get(i)));
    }
    return filled;
  }

  /** The words with copies in place of the paths that lead into the user's folders. */
  List<String> redirected(List<String> words) {
    var redirected = new ArrayList<String>();
    for (var word : words) {
      var text = new StringBuilder(word);
      var paths = NamedPath.in(word);
      for (int i = paths.size() - 1; i >= 0; i--) {
        var path = paths.get(i).path();
        if (path.isAbsolute()
            && path.getNameCount() > 1
            && !path.startsWith(temporary)
            && !path.startsWith("/dev")) {
          var root = requireNonNull(path.getRoot());
          int start = paths.get(i).start();
          text.replace(start, start + root.toString().length(), placeOf(root) + File.separator);
        }
      }
      redirected.add(text.toString());
    }
    return filled(redirected);
  }

  static boolean namesPlugin(List<String> words, int index) {
    var word = words.get(index);
    return (word.contains("=") && LOADS_PLUGIN.matcher(word.split("=", 2)[0]).matches())
        || (index > 0 && LOADS_PLUGIN.matcher(words.get(index - 1)).matches());
  }

  private String filled(String word) {
    var prefix = folder + File.separator;
    for (int at = word.indexOf(prefix); at >= 0; at = word.indexOf(prefix, at + 1)) {
      for (var reading : NamedPath.readings(word, at)) {
        if (!holds(reading.path()) && !temporary.toString().startsWith(reading.path().toString())) {
          throw new Refusal(revealed(word) + " leads above the root of the file system");
        }
      }
      var named = NamedPath.at(revealed(word.substring(at)), 0);
      if (named != null && !copy(named.path())) {
        return revealed(word);
      }
    }
    return word;
  }

  /** Says no if that is much work, and the kernel can protect the original instead. */
  private boolean copy(Path original) {
    boolean guarded = Landlock.find() != null;
    try {
      var files = below(original);
      if (files.size() <= MOST_FILES && bytesOf(files) <= (guarded ? FEW_BYTES : MOST_BYTES)) {
        makeWayTo(original);
        for (var file : files) {
          copyOne(file);
        }
        for (var file : companionsOf(original)) {
          copyOne(file);
        }
        return true;
      }
    } catch (UncheckedIOException e) {
      // A folder below is closed to the user or holds itself, which a copy cannot show.
    } catch (IOException e) {
      throw new ToolException("Cannot copy " + original + " to the temporary folder", e);
    }
    if (guarded) {
      return false;
    }
    throw new Refusal(original + " is too large to be copied there, or cannot all be read");
  }

  private List<Path> below(Path original) throws IOException {
    if (!Files.isReadable(original)) {
      return List.of();
    }
    try (var files = Files.walk(original, FileVisitOption.FOLLOW_LINKS)) {
      return files.filter(file -> !file.startsWith(temporary)).limit(MOST_FILES + 1).toList();
    }
  }

  /**
   * Tools also read files that no argument names: the members of a thin archive, or {@code a.gcda}
   * for {@code a.gcno}.
   */
  private static List<Path> companionsOf(Path original) {
    var parent = original.getParent();
    if (parent == null || Files.isDirectory(original)) {
      return List.of();
    }
    var files = new ArrayList<>(SearchPath.list(parent));
    if (files.size() > FEW_FILES || bytesOf(files) > FEW_BYTES) {
      var stem = original.getFileName().toString().split("\\.", 2)[0] + ".";
      files.removeIf(file -> !file.getFileName().toString().startsWith(stem));
    }
    files.removeIf(file -> !Files.isRegularFile(file));
    return files.size() > FEW_FILES || bytesOf(files) > FEW_BYTES ? List.of() : files;
  }

  /** A path with {@code ..} in it needs each folder that it passes through. */
  private void makeWayTo(Path original) throws IOException {
    for (var step = original.getParent(); step != null; step = step.getParent()) {
      var place = placeOf(step).normalize();
      if (holds(place)) {
        Files.createDirectories(place);
      }
    }
  }

  /** What a tool has written to a copy stays, for the next one to read. */
  private void copyOne(Path original) throws IOException {
    var place = placeOf(original).normalize();
    if (Files.exists(place) || !holds(place)) {
      return;
    }
    if (Files.isDirectory(original)) {
      Files.createDirectories(place);
    } else if (Files.isRegularFile(original) && Files.isReadable(original)) {
      Files.copy(original, place);
    }
  }

  private static long bytesOf(List<Path> files) {
    return files.stream().mapToLong(file -> file.toFile().length()).sum();
  }
}
