package dev.irlens.passes.lit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Reads which targets the {@code lit.local.cfg} files above a test ask for. It runs no Python. */
final class LocalConfig {
  static final String FILE = "lit.local.cfg";

  private static final long LARGEST = 64 << 10;
  private static final Pattern RULE =
      Pattern.compile(
          "(?m)^if\\b([^:]{1,400}):[ \\t]*\\s+config\\.unsupported *= *True\\b(?![^\\n]*\\s*^el)");
  private static final Pattern TARGET =
      Pattern.compile("[\"'](\\w+)[\"']\\s+(not\\s+)?in\\s+config\\.(?:root\\.)?targets\\b");
  private static final Pattern PLAIN = Pattern.compile("(?:[\\s!()&|]|\\w++-registered-target)++");

  private LocalConfig() {}

  /** The conditions under which lit would not run the file, as UNSUPPORTED would put them. */
  static List<String> unsupported(Path file) {
    var conditions = new ArrayList<String>();
    var folder = file.toAbsolutePath().getParent();
    for (; folder != null && !startsASuite(folder); folder = folder.getParent()) {
      var text = read(folder.resolve(FILE)).replaceAll("#.*", "");
      // It may take back what a folder above has said.
      if (Pattern.compile("config\\.unsupported *= *(?! |True)").matcher(text).find()) {
        break;
      }
      for (var rule : RULE.matcher(text).results().toList()) {
        var condition = translated(rule.group(1));
        if (PLAIN.matcher(condition).matches()) {
          conditions.add(condition);
        }
      }
    }
    return conditions;
  }

  private static String translated(String python) {
    return TARGET
        .matcher(python)
        .replaceAll(
            found ->
                (found.group(2) == null ? "" : "!")
                    + found.group(1).toLowerCase(Locale.ROOT)
                    + "-registered-target")
        .replaceAll("\\bnot\\b\\s*", "!")
        .replaceAll("\\band\\b", "&&")
        .replaceAll("\\bor\\b", "||")
        .replaceAll("\\s+", " ")
        .strip();
  }

  private static boolean startsASuite(Path folder) {
    return Files.exists(folder.resolve("lit.cfg.py")) || Files.exists(folder.resolve("lit.cfg"));
  }

  private static String read(Path config) {
    try {
      boolean usable = Files.isRegularFile(config) && Files.size(config) <= LARGEST;
      return usable ? Files.readString(config, ISO_8859_1) : "";
    } catch (IOException e) {
      return "";
    }
  }
}
