package dev.irlens.passes.log;

import static java.util.Objects.requireNonNullElse;

import dev.irlens.passes.tool.CommandLine;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Takes the paths of the machine that ran a command out of it. */
final class BuilderPaths {
  /** In quotes it may have blanks. */
  private static final Pattern PATH =
      Pattern.compile(
          "(?<quote>['\"])(?<quoted>(?:[A-Za-z]:[\\\\/]|/)[^'\"]*+)\\k<quote>"
              + "|(?<![^\\s=<>|;(@])(?:[A-Za-z]:[\\\\/]|/|(?:[\\w.-]++/){1,8}(?<=bin/))[^\\s'\"|;<>(),]*+");

  private static final Pattern TEST = Pattern.compile(".*?/test/(.+\\.\\w+)");
  private static final Pattern WORD = Pattern.compile("'([^']*+)'|\"([^\"]*+)\"|\\S++");
  private static final Pattern WRAPPER = Pattern.compile("not|env|--crash|\\w+=.*");
  private static final Pattern FILE = Pattern.compile(".*/[^/]+\\.\\w+");

  private @Nullable String test;
  private @Nullable String testAsBuilt;

  /** A command names its test, even where the log has lost lit's heading. */
  BuilderPaths(@Nullable String named, @Nullable String command) {
    test = named;
    for (var found = PATH.matcher(requireNonNullElse(command, "")); found.find(); ) {
      var path = pathOf(found);
      var inSuite = TEST.matcher(path);
      if (named == null
          ? inSuite.matches() && !path.contains("/Output/")
          : path.endsWith("/" + named)) {
        test = named == null ? inSuite.group(1) : named;
        testAsBuilt = path;
        break;
      }
    }
  }

  @Nullable String test() {
    return test;
  }

  @Nullable String testAsBuilt() {
    return testAsBuilt;
  }

  /** The tool that a command runs, whatever it is wrapped in. */
  static @Nullable String toolOf(String command) {
    for (var word = WORD.matcher(command); word.find(); ) {
      var text = unquoted(word);
      var name = toolName(slashed(text));
      if (!WRAPPER.matcher(text).matches() && !WRAPPER.matcher(name).matches()) {
        return name;
      }
    }
    return null;
  }

  /** Whether a command starts with {@code not}, which turns success into failure. */
  static boolean isNegated(String command) {
    var word = WORD.matcher(command);
    return word.find() && toolName(slashed(unquoted(word))).equals("not");
  }

  private static String unquoted(Matcher word) {
    return requireNonNullElse(word.group(1), requireNonNullElse(word.group(2), word.group()));
  }

  /** Tools go by their names, and the files of the suite by their paths in it. */
  String inCommand(String command) {
    var shortened = new StringBuilder();
    var found = PATH.matcher(command);
    while (found.find()) {
      var path = shortened(pathOf(found));
      found.appendReplacement(
          shortened,
          Matcher.quoteReplacement(path == null ? found.group() : CommandLine.quote(path)));
    }
    return found.appendTail(shortened).toString();
  }

  /** A crash report gives the words without the quotes that a shell needs. */
  @Nullable String inArguments(@Nullable String arguments) {
    if (arguments == null) {
      return null;
    }
    var words = new StringJoiner(" ");
    for (var word = WORD.matcher(inCommand(arguments)); word.find(); ) {
      boolean quoted = word.group(1) != null || word.group(2) != null;
      words.add(quoted ? word.group() : CommandLine.quote(word.group()));
    }
    return words.toString();
  }

  /** None for what may be no path of the builder's, such as /dev/null or a pattern of sed. */
  private @Nullable String shortened(String path) {
    var root =
        testAsBuilt == null || test == null
            ? null
            : testAsBuilt.substring(0, testAsBuilt.length() - test.length());
    var name = path.substring(path.lastIndexOf('/') + 1);
    if (path.matches("(.*/)?bin/[^/]+|.*\\.exe")) {
      return toolName(path);
    } else if (root != null && path.startsWith(root) && !path.contains("/Output/")) {
      return path.length() > root.length() ? path.substring(root.length()) : ".";
    } else if (path.contains("/Output/")) {
      return path.substring(path.lastIndexOf("/Output/") + 1);
    }
    return FILE.matcher(path).matches() ? name : null;
  }

  private static String toolName(String path) {
    var name = path.substring(path.lastIndexOf('/') + 1).replaceFirst("(?i)\\.exe$", "");
    return name.equalsIgnoreCase("FileCheck") ? "FileCheck" : name;
  }

  private static String pathOf(Matcher found) {
    return slashed(requireNonNullElse(found.group("quoted"), found.group()));
  }

  private static String slashed(String path) {
    return path.replaceAll("\\\\++", "/");
  }
}
