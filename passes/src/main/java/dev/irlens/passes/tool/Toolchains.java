package dev.irlens.passes.tool;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the toolchains of this machine, and those that the {@code llvm} setting means. */
public final class Toolchains {
  public static final String AUTO = "auto";
  private static final int OLDEST = 17;
  private static final Pattern VERSION = Pattern.compile("LLVM version (\\d{1,4}\\S*)");
  private static final Pattern LLC = Pattern.compile("llc(-\\d+)?(\\.exe)?");
  private static final List<String> PACKAGE_FOLDERS =
      List.of("/usr/lib", "/usr/lib64", "/opt/homebrew/opt", "/usr/local/opt");

  private record Build(Path llc, long modified) {}

  private final Processes processes;
  private final @Nullable Path bundled;
  private final Map<Build, Optional<Toolchain>> probed = new ConcurrentHashMap<>();
  private volatile @Nullable List<Path> installed;

  /** The bundled LLVM lies in the given folder, if this installation has one. */
  public Toolchains(Processes processes, @Nullable Path bundled) {
    this.processes = processes;
    this.bundled = bundled;
  }

  /** All usable toolchains, in the order in which {@code auto} tries them. */
  public List<Toolchain> all(@Nullable Path file, Trust trust) {
    var all = new ArrayList<Toolchain>();
    if (trust.granted() && file != null) {
      checkoutBuilds(file)
          .flatMap(llc -> probe(llc, Toolchain.Origin.CHECKOUT).stream())
          .findFirst()
          .ifPresent(all::add);
    }
    var versions = new HashSet<String>();
    installed().stream().filter(trust::mayRun).map(Trust::real).distinct().toList().parallelStream()
        .flatMap(llc -> probe(llc, Toolchain.Origin.INSTALLED).stream())
        .toList()
        .stream()
        .filter(each -> each.has("opt") && versions.add(each.version()))
        .sorted(Comparator.comparingInt(Toolchain::major).reversed())
        .forEach(all::add);
    bundled().ifPresent(all::add);
    all.removeIf(each -> each.major() < OLDEST);
    return all;
  }

  /** The toolchains to try for a setting: one, unless it is {@code auto}. */
  public List<Toolchain> choose(String setting, @Nullable Path file, Trust trust) {
    if (setting.equals("bundled")) {
      return List.of(
          bundled()
              .orElseThrow(
                  () ->
                      new ToolException(
                          "The bundled LLVM is missing or does not start on this machine. Install LLVM "
                              + OLDEST
                              + " or newer, and set llvm to auto.")));
    } else if (!setting.equals(AUTO) && !setting.matches("\\d{1,4}")) {
      return List.of(inFolder(new File(setting), trust));
    }
    var all = all(file, trust);
    if (all.isEmpty()) {
      throw new ToolException(
          "No LLVM was found. Install LLVM "
              + OLDEST
              + " or newer, or set llvm to the folder of its tools.");
    }
    return setting.equals(AUTO)
        ? all
        : List.of(
            all.stream()
                .filter(each -> each.major() == Integer.parseInt(setting))
                .findFirst()
                .orElseThrow(
                    () ->
                        new ToolException(
                            "LLVM "
                                + setting
                                + " was not found. Install it, or choose one of "
                                + all.stream()
                                    .map(each -> "" + each.major())
                                    .distinct()
                                    .collect(joining(", "))
                                + ".")));
  }

  private Toolchain inFolder(File folder, Trust trust) {
    var llc =
        Stream.of(folder, new File(folder, "bin"))
            .filter(File::isDirectory)
            .flatMap(each -> programs(each.toPath().toAbsolutePath()))
            .findFirst()
            .orElseThrow(
                () ->
                    new ToolException(
                        "There is no llc in "
                            + folder
                            + ". Set llvm to auto, bundled, a major version, or the folder of LLVM's tools."));
    if (!trust.mayRun(llc)) {
      throw new ToolException(
          "The tools in "
              + folder
              + " lie inside a workspace that is not trusted, so they do not run. Trust it, or set llvm to auto.");
    }
    var toolchain =
        probe(llc, Toolchain.Origin.CHOSEN)
            .orElseThrow(
                () ->
                    new ToolException(
                        llc
                            + " --version does not give an LLVM version. Rebuild it, or set llvm to auto."));
    if (toolchain.major() < OLDEST) {
      throw new ToolException(
          folder + " holds " + toolchain + ", and irlens needs " + OLDEST + " or newer.");
    }
    return toolchain;
  }

  private Optional<Toolchain> bundled() {
    var folder = bundled;
    if (folder == null) {
      return Optional.empty();
    }
    // Jars and .vsix files do not keep the executable bit.
    list(folder, "ll*")
        .filter(tool -> !Files.isExecutable(tool))
        .forEach(tool -> tool.toFile().setExecutable(true, false));
    return SearchPath.program(folder.toAbsolutePath(), "llc")
        .flatMap(llc -> probe(llc, Toolchain.Origin.BUNDLED));
  }

  private List<Path> installed() {
    var found = installed;
    if (found == null) {
      var packaged =
          PACKAGE_FOLDERS.stream()
              .flatMap(folder -> list(Path.of(folder), "llvm*"))
              .map(folder -> folder.resolve("bin"));
      found =
          Stream.concat(SearchPath.folders().stream(), packaged)
              .flatMap(Toolchains::programs)
              .toList();
      installed = found;
    }
    return found;
  }

  /** The builds in the llvm-project checkout around a file, the latest first. */
  private static Stream<Path> checkoutBuilds(Path file) {
    return Stream.iterate(file.toAbsolutePath().getParent(), Objects::nonNull, Path::getParent)
        .filter(folder -> Files.isRegularFile(folder.resolve("llvm/CMakeLists.txt")))
        .limit(1)
        .flatMap(root -> Stream.concat(list(root, "*"), list(root.resolve("llvm"), "build*")))
        .flatMap(build -> SearchPath.program(build.resolve("bin"), "llc").stream())
        .sorted(Comparator.comparingLong(llc -> -llc.toFile().lastModified()));
  }

  private Optional<Toolchain> probe(Path llc, Toolchain.Origin origin) {
    var known =
        probed.computeIfAbsent(
            new Build(llc, llc.toFile().lastModified()),
            build -> {
              var banner =
                  processes
                      .runAtOnce(
                          Launch.of(List.of(llc.toString(), "--version"), Duration.ofSeconds(5)),
                          new byte[0],
                          new Cancellation())
                      .text();
              var suffix = llc.getFileName().toString().replaceAll("^llc|\\.exe$", "");
              return VERSION
                  .matcher(banner)
                  .results()
                  .findFirst()
                  .map(
                      version ->
                          new Toolchain(
                              origin,
                              requireNonNull(llc.getParent()),
                              suffix,
                              version.group(1),
                              banner));
            });
    return known.map(
        each -> new Toolchain(origin, each.folder(), each.suffix(), each.version(), each.banner()));
  }

  private static Stream<Path> programs(Path folder) {
    return list(folder, "llc*")
        .filter(
            file ->
                LLC.matcher(file.getFileName().toString()).matches() && Files.isExecutable(file));
  }

  private static Stream<Path> list(Path folder, String glob) {
    try (var entries = Files.newDirectoryStream(folder, glob)) {
      var paths = new ArrayList<Path>();
      entries.forEach(paths::add);
      return paths.stream().sorted();
    } catch (IOException e) {
      return Stream.empty();
    }
  }
}
