package dev.irlens.passes.lit;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.irlens.passes.tool.Mirror;
import dev.irlens.passes.tool.Toolchain;
import java.io.File;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The substitutions of lit itself and of LLVM's configuration. Paths go into a command's words once
 * it is split, so that they may hold blanks.
 */
final class Substitutions {
  /** The patterns of a path name its letter as {@code a} or {@code b}. */
  private static final Pattern IN_WORD =
      Pattern.compile(
          "%(?:%|llvmshlibdir|basename_t|/et|python|ptxas[\\w-]*|errc_\\w+|llvmcheckext|\\w*triple\\b"
              + "|[/:]?(?<a>[sSptT])|\\{/?(?<b>[sSpt]):(?:real|regex_replacement)}|\\{[\\w/:-]+}|\\{readfile:)");

  /**
   * It starts like none of lit's, or like {@code %s} or {@code %p} with a word's worth after it.
   */
  private static final Pattern FOREIGN =
      Pattern.compile(
          "%(?!basename_t|llvmshlibdir)(?:[sSp][a-z_]{3}|[a-zA-Z&&[^sSptT]]\\w)[\\w-]*");

  private final Toolchain toolchain;
  private final Programs programs;
  private final Mirror mirror;
  private final Path copy;
  private final @Nullable Path file;

  Substitutions(
      Toolchain toolchain, Programs programs, Mirror mirror, Path copy, @Nullable Path file) {
    this.toolchain = toolchain;
    this.programs = programs;
    this.mirror = mirror;
    this.copy = copy;
    this.file = file;
  }

  /** Each name with its text, the longest first. A {@code %%} stays as it is. */
  static String replace(String command, Map<String, String> values) {
    if (values.isEmpty()) {
      return command;
    }
    var names =
        values.keySet().stream()
            .sorted(Comparator.comparingInt(String::length).reversed())
            .map(Pattern::quote)
            .collect(joining("|"));
    return Pattern.compile("%%|" + names)
        .matcher(command)
        .replaceAll(found -> Matcher.quoteReplacement(values.getOrDefault(found.group(), "%%")));
  }

  /** Those that may stand for several words. */
  String inCommand(String command) {
    var triple = toolchain.defaultTriple();
    var system = System.getProperty("os.name");
    boolean windows = system.startsWith("Windows");
    var library = windows ? ".dll" : system.startsWith("Mac") ? ".dylib" : ".so";
    var gnu = triple.replace("windows-msvc", "windows-gnu");
    var values = new HashMap<String, String>();
    values.put("%llc_dwarf", gnu.equals(triple) ? "llc" : "llc -mtriple=" + gnu);
    values.put("%itanium_abi_triple", gnu);
    values.put("%ms_abi_triple", microsoft(triple));
    values.put("%target_triple", triple);
    values.put("%shlibext", library);
    values.put("%pluginext", library);
    values.put("%exeext", windows ? ".exe" : "");
    for (var tool : List.of("llvm-objcopy", "llvm-strip", "llvm-install-name-tool", "split-file")) {
      values.put("%" + tool, tool);
    }
    // On Windows these depend on the C++ library that LLVM was built with.
    if (!windows) {
      values.put("%errc_ENOENT", "'No such file or directory'");
      values.put("%errc_EISDIR", "'Is a directory'");
      values.put("%errc_EINVAL", "'Invalid argument'");
      values.put("%errc_EACCES", "'Permission denied'");
    }
    var help = command.contains("%ptxas") ? programs.askPtxas("--help") : "";
    if (!help.isEmpty()) {
      values.put("%ptxas", "ptxas");
      values.put(
          "%ptxas-verify", help.contains("'sm_60'") ? "ptxas -arch=sm_60 -c -" : "ptxas -c -");
    }
    return replace(command, values);
  }

  /** Where a word is no pattern or IR, a name that lit would not know must be a project's own. */
  static void requireKnown(String word) {
    var foreign = FOREIGN.matcher(word);
    if (foreign.lookingAt()) {
      throw unknown(foreign.group());
    }
  }

  /** A word that means the same wherever the test runs. Any other is unsupported. */
  static String withoutPaths(String word) {
    if (IN_WORD.matcher(word).results().anyMatch(found -> !found.group().equals("%%"))) {
      throw new Shell.Unsupported(word + " depends on where the test runs");
    }
    return word.replace("%%", "%");
  }

  String inWord(String word) {
    var found = IN_WORD.matcher(word);
    var out = new StringBuilder();
    while (found.find()) {
      found.appendReplacement(
          out, Matcher.quoteReplacement(valueOf(found, word.substring(found.end()))));
    }
    return found.appendTail(out).toString();
  }

  private String valueOf(Matcher found, String after) {
    var name = found.group();
    var letter = found.group("a") != null ? found.group("a") : found.group("b");
    if (letter != null) {
      var path = pathOf(letter, after);
      var slashed = path.replace(File.separatorChar, '/');
      if (name.startsWith("%:")) {
        return slashed.replaceFirst("^/|(?<=^.):", "");
      } else if (name.contains("regex")) {
        return slashed.replaceAll("[@&]", "\\\\$0");
      }
      return name.contains("/") ? slashed : path;
    }
    return switch (name) {
      case "%%" -> "%";
      case "%basename_t", "%{t:stem}", "%{s:basename}" -> copy.getFileName().toString();
      case "%{pathsep}" -> File.pathSeparator;
      case "%{fs-sep}" -> File.separator;
      case "%{fs-src-root}", "%{fs-tmp-root}" -> String.valueOf(copy.getRoot());
      case "%/et" -> pathOf("t", after).replace("\\", "\\".repeat(8));
      case "%llvmshlibdir" ->
          toolchain.folder().resolveSibling(File.separatorChar == '/' ? "lib" : "bin").toString();
      default -> throw unknown(name);
    };
  }

  private String pathOf(String letter, String after) {
    return switch (letter) {
      // With more after it, as in %s.bc, it names a file beside the real one.
      case "s" -> (after.matches("[\\w./-].*") ? mirror.placeOf(saved()) : copy).toString();
      case "t" -> copy + ".tmp";
      case "T" -> String.valueOf(copy.getParent());
      default -> mirror.placeOf(requireNonNull(saved().getParent())).toString();
    };
  }

  private Path saved() {
    if (file == null) {
      throw new Shell.Unsupported("it needs the folder of a file that is not saved");
    }
    return file.toAbsolutePath();
  }

  private static String microsoft(String triple) {
    var parts = triple.split("-");
    if (triple.endsWith("windows-msvc")) {
      return triple;
    }
    return parts.length > 1 && parts[0].matches("x86.*|amd64|i\\d86")
        ? parts[0] + "-" + parts[1] + "-windows-msvc"
        : "i686-pc-windows-msvc";
  }

  private static Shell.Unsupported unknown(String name) {
    return new Shell.Unsupported(
        "only lit's configuration knows " + name + ", unless the setting lit.substitutions does");
  }
}
