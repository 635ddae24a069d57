package dev.irlens.passes.tool;

import com.google.common.base.Splitter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * Where some of LLVM's tools lie, as far as can be told without running one.
 *
 * @param suffix what follows each tool's name, such as {@code -22}
 */
record Installation(Path folder, String suffix) {
  /** Any one of these makes a folder worth trying. */
  private static final List<String> MAIN_TOOLS = List.of("llc", "opt", "llvm-as");

  private static final Pattern MAIN_TOOL =
      Pattern.compile("(?:" + String.join("|", MAIN_TOOLS) + ")(-\\d{1,4}|)(?:\\.exe)?");
  private static final Pattern NUMBERED = Pattern.compile("llvm[-@]?(\\d{1,4})");
  private static final Pattern HOLDS_BUILDS = Pattern.compile("(?i).*build.*|out");
  private static final List<String> CONFIGURATIONS =
      List.of("Release", "RelWithDebInfo", "Debug", "MinSizeRel");
  private static final List<String> PACKAGE_FOLDERS =
      Splitter.on(':')
          .omitEmptyStrings()
          .splitToList(
              System.getProperty(
                  "irlens.packageFolders", "/usr/lib:/usr/lib64:/opt/homebrew/opt:/usr/local/opt"));
  private static final Comparator<Installation> LATEST_FIRST =
      Comparator.comparingLong(Installation::modified).reversed();

  /** Those on {@code PATH} and in the folders of package managers. */
  static List<Installation> ofTheMachine() {
    var found = new ArrayList<Installation>();
    for (var folder : SearchPath.folders()) {
      found.addAll(in(folder));
    }
    for (var packages : PACKAGE_FOLDERS) {
      for (var folder : SearchPath.list(Path.of(packages), name -> name.startsWith("llvm"))) {
        found.addAll(in(folder.resolve("bin")));
      }
    }
    return found;
  }

  /** The builds in the llvm-project checkout around a file, the latest first. */
  static List<Installation> ofCheckout(Path file) {
    var root = file.toAbsolutePath().getParent();
    while (root != null && !Files.isRegularFile(root.resolve("llvm/CMakeLists.txt"))) {
      root = root.getParent();
    }
    if (root == null) {
      return List.of();
    }
    var builds = new ArrayList<>(SearchPath.list(root));
    builds.addAll(SearchPath.list(root.resolve("llvm"), name -> name.contains("build")));
    var found = new ArrayList<Installation>();
    for (var build : builds) {
      found.addAll(ofBuild(build));
    }
    found.sort(LATEST_FIRST);
    return found;
  }

  /** What a user means by a folder: its own tools, or those of the latest build in it. */
  static Optional<Installation> ofChoice(Path folder) {
    var own = in(folder);
    return own.isEmpty() ? ofBuild(folder).stream().min(LATEST_FIRST) : Optional.of(own.get(0));
  }

  Optional<Path> tool(String name) {
    return SearchPath.program(folder, name + suffix).or(() -> SearchPath.program(folder, name));
  }

  List<Path> mainTools() {
    return MAIN_TOOLS.stream().flatMap(name -> tool(name).stream()).toList();
  }

  /** Where the links of a package, such as {@code /usr/bin/llc-22}, lead. */
  Installation real() {
    var tools = mainTools();
    if (tools.isEmpty()) {
      return this;
    }
    var target = Trust.real(tools.get(0));
    var name = MAIN_TOOL.matcher(target.getFileName().toString());
    var parent = target.getParent();
    return name.matches() && parent != null ? new Installation(parent, name.group(1)) : this;
  }

  /** The major version that its name shows, or else one above all. */
  int namedVersion() {
    var number = NUMBERED.matcher(suffix.isEmpty() ? folder.toString() : "llvm" + suffix);
    return number.find() ? Integer.parseInt(number.group(1)) : Integer.MAX_VALUE;
  }

  boolean mayBeOf(int major) {
    int named = namedVersion();
    return named == major || named == Integer.MAX_VALUE;
  }

  private long modified() {
    return mainTools().stream().mapToLong(tool -> tool.toFile().lastModified()).max().orElse(0);
  }

  /** A generator with several configurations gives each a folder, and so do some users. */
  private static List<Installation> ofBuild(Path build) {
    var found = new ArrayList<>(in(build.resolve("bin")));
    var parts =
        HOLDS_BUILDS.matcher(String.valueOf(build.getFileName())).matches()
            ? SearchPath.list(build)
            : CONFIGURATIONS.stream().map(build::resolve).toList();
    for (var part : parts) {
      found.addAll(in(part.resolve("bin")));
    }
    return found;
  }

  private static List<Installation> in(Path folder) {
    var suffixes = new TreeSet<String>();
    for (var file :
        SearchPath.list(folder, name -> name.startsWith("ll") || name.startsWith("opt"))) {
      var name = MAIN_TOOL.matcher(file.getFileName().toString());
      if (name.matches() && Files.isRegularFile(file)) {
        suffixes.add(name.group(1));
      }
    }
    return suffixes.stream().map(suffix -> new Installation(folder, suffix)).toList();
  }
}
