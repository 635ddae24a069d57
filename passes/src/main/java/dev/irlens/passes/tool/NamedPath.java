package dev.irlens.passes.tool;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An absolute path within an argument, as in {@code -passes=memprof-use<profile-filename=/a/b>}. No
 * flag needs to be known: the file system says where the path ends.
 *
 * @param path it exists, or its folder does
 */
record NamedPath(int start, int end, Path path) {
  private static final String DELIMITERS = "=,:;<>()@ \t\"'";

  /** After a delimiter, or joined to a short flag as in {@code -I/a}. */
  static final Pattern START =
      Pattern.compile(
          "(?:^|(?<=["
              + DELIMITERS
              + "])|(?<=^--?[\\w-]{1,64}))"
              + (File.separatorChar == '\\' ? "(?:[A-Za-z]:|[/\\\\])" : "/"));

  static List<NamedPath> in(String word) {
    var found = new ArrayList<NamedPath>();
    var start = START.matcher(word);
    for (int from = 0; from < word.length() && start.find(from); ) {
      var named = at(word, start.start());
      if (named != null) {
        found.add(named);
      }
      from = named != null && Files.exists(named.path) ? named.end : start.end();
    }
    return found;
  }

  /** The longest reading that exists, or else the longest whose folder does. */
  static @Nullable NamedPath at(String word, int start) {
    var readings = readings(word, start);
    for (var reading : readings) {
      if (Files.exists(reading.path)) {
        return reading;
      }
    }
    for (var reading : readings) {
      var folder = reading.path.getParent();
      if (folder != null && Files.isDirectory(folder)) {
        return reading;
      }
    }
    return null;
  }

  /** Each path that a tool could read from that place on, the longest first. */
  static List<NamedPath> readings(String word, int start) {
    var readings = new ArrayList<NamedPath>();
    for (int end = word.length(); end > start; end--) {
      if (end == word.length() || DELIMITERS.indexOf(word.charAt(end)) >= 0) {
        try {
          readings.add(new NamedPath(start, end, Path.of(word.substring(start, end))));
        } catch (InvalidPathException e) {
          // No file has that name, but a shorter reading may be one.
        }
      }
    }
    return readings;
  }
}
