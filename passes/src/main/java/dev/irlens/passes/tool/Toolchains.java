package dev.irlens.passes.tool;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Suppliers;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the toolchains of this machine, and those that the {@code llvm} setting means. */
public final class Toolchains {
  public static final String AUTO = "auto";
  private static final int OLDEST = 17;

  /** These never read IR, so those of another LLVM do as well. */
  private static final List<String> BORROWED = List.of("FileCheck", "count", "split-file");

  private static final String SYMBOLIZER = "llvm-symbolizer";

  private final Processes processes;
  private final Probes probes;
  private final @Nullable Path bundled;
  private final Supplier<List<Installation>> installed =
      Suppliers.memoizeWithExpiration(Installation::ofTheMachine, Duration.ofMinutes(1));

  /** The bundled LLVM lies in the given folder, if this installation has one. */
  public Toolchains(Processes processes, @Nullable Path bundled) {
    this.processes = processes;
    probes = new Probes(processes);
    this.bundled = bundled;
  }

  /** All usable toolchains, in the order in which {@code auto} tries them. */
  public List<Toolchain> all(@Nullable Path file, Trust trust) {
    var own =
        processes.inBackground(
            () -> bundledTools().flatMap(tools -> working(tools, Toolchain.Origin.BUNDLED)));
    var all = ofTheMachine(file, trust, installed(trust));
    Processes.await(own).ifPresent(all::add);
    all.removeIf(each -> each.major() < OLDEST);
    all.replaceAll(each -> completed(each, file, trust));
    return all;
  }

  /** The toolchains to try for a setting: one, unless it is {@code auto}. */
  public List<Toolchain> choose(String setting, @Nullable Path file, Trust trust) {
    if (setting.equals("bundled")) {
      return List.of(completed(bundled(), file, trust));
    }
    if (!setting.equals(AUTO) && !setting.matches("\\d{1,4}")) {
      return List.of(completed(inFolder(new File(setting), trust), file, trust));
    }
    var named =
        setting.equals(AUTO) ? null : byName(Integer.parseInt(setting), file, trust).orElse(null);
    if (named != null) {
      return List.of(completed(named, file, trust));
    }
    var all = all(file, trust);
    if (all.isEmpty()) {
      throw new ToolException(
          "No LLVM was found. irlens needs opt and llc, of version "
              + OLDEST
              + " or newer. Install "
              + packageWithTools()
              + ", and put its tools on PATH or set llvm to their folder.");
    }
    if (setting.equals(AUTO)) {
      return all;
    }
    for (var toolchain : all) {
      if (toolchain.major() == Integer.parseInt(setting)) {
        return List.of(toolchain);
      }
    }
    var majors = all.stream().map(each -> "" + each.major()).distinct().collect(joining(", "));
    throw new ToolException(
        "LLVM " + setting + " was not found. Install it, or choose one of " + majors + ".");
  }

  /** A version is found without starting the tools whose names show another. */
  private Optional<Toolchain> byName(int major, @Nullable Path file, Trust trust) {
    var likely = installed(trust).stream().filter(tools -> tools.mayBeOf(major)).toList();
    return ofTheMachine(file, trust, likely).stream()
        .filter(each -> each.major() == major && major >= OLDEST)
        .findFirst();
  }

  /** The latest working build of the checkout, and then those of some installations. */
  private List<Toolchain> ofTheMachine(
      @Nullable Path file, Trust trust, List<Installation> installations) {
    var found = new ArrayList<Toolchain>();
    for (var build : checkoutBuilds(file, trust)) {
      var toolchain = working(build, Toolchain.Origin.CHECKOUT);
      if (toolchain.isPresent() && toolchain.get().has(toolchain.get().verifier())) {
        found.add(toolchain.get());
        break;
      }
    }
    found.addAll(toolchainsOf(installations));
    return found;
  }

  private static String packageWithTools() {
    var system = System.getProperty("os.name");
    if (system.startsWith("Windows")) {
      return "the clang+llvm archive of an LLVM release, as the installer lacks them";
    }
    return system.startsWith("Mac")
        ? "Homebrew's llvm, as Xcode lacks them"
        : "your distribution's llvm package";
  }

  private Toolchain inFolder(File folder, Trust trust) {
    var tools =
        folder.isDirectory()
            ? Installation.ofChoice(folder.toPath().toAbsolutePath()).orElse(null)
            : null;
    if (tools == null) {
      throw new ToolException(
          "There is no llc or opt in "
              + folder
              + ". Set llvm to auto, bundled, a major version, or the folder of LLVM's tools.");
    }
    if (!mayRun(tools, trust)) {
      throw new ToolException(
          "The tools in "
              + folder
              + " lie inside a workspace that is not trusted, so they do not run. Trust it, or set llvm to auto.");
    }
    var toolchain = probes.identify(tools, Toolchain.Origin.CHOSEN);
    if (toolchain.major() < OLDEST) {
      throw new ToolException(
          folder + " holds " + toolchain + ", and irlens needs " + OLDEST + " or newer.");
    }
    return toolchain;
  }

  private Toolchain bundled() {
    var toolchain = bundledTools().flatMap(tools -> working(tools, Toolchain.Origin.BUNDLED));
    if (toolchain.isEmpty()) {
      throw new ToolException(
          "This package of irlens has no bundled LLVM that starts on this machine. Install LLVM "
              + OLDEST
              + " or newer, and set llvm to auto.");
    }
    return toolchain.get();
  }

  private Optional<Installation> bundledTools() {
    if (bundled == null) {
      return Optional.empty();
    }
    // Jars and .vsix files do not keep the executable bit.
    for (var tool : SearchPath.list(bundled, name -> name.startsWith("ll"))) {
      if (!Files.isExecutable(tool)) {
        tool.toFile().setExecutable(true, false);
      }
    }
    return Optional.of(new Installation(bundled.toAbsolutePath(), ""));
  }

  /** One of each version, the newest first, and those that cannot generate code last. */
  private List<Toolchain> toolchainsOf(List<Installation> installations) {
    // The common pool may be busy parsing for seconds.
    var asked = new ArrayList<CompletableFuture<Optional<Toolchain>>>();
    for (var tools : installations) {
      asked.add(processes.inBackground(() -> working(tools, Toolchain.Origin.INSTALLED)));
    }
    var found = new ArrayList<Toolchain>();
    for (var each : asked) {
      Processes.await(each).filter(toolchain -> toolchain.has("opt")).ifPresent(found::add);
    }
    found.sort(
        Comparator.comparing((Toolchain each) -> each.has("llc"))
            .thenComparingInt(Toolchain::major)
            .reversed());
    var versions = new HashSet<String>();
    return found.stream().filter(each -> versions.add(each.version())).toList();
  }

  private List<Installation> installed(Trust trust) {
    return installed.get().stream()
        .filter(tools -> mayRun(tools, trust))
        .map(Installation::real)
        .distinct()
        .toList();
  }

  /** The toolchain's own {@code llvm-symbolizer}, or else that of the newest installed LLVM. */
  public Optional<Path> symbolizer(Toolchain toolchain, Trust trust) {
    var others =
        installed(trust).stream()
            .sorted(Comparator.comparingInt(Installation::namedVersion).reversed())
            .map(each -> each.tool(SYMBOLIZER));
    return Stream.concat(Stream.of(toolchain.tool(SYMBOLIZER)), others)
        .flatMap(Optional::stream)
        .filter(trust::mayRun)
        .findFirst();
  }

  /** The toolchain with the test tools that it lacks, from the newest LLVM that has them. */
  private Toolchain completed(Toolchain toolchain, @Nullable Path file, Trust trust) {
    var lacking = BORROWED.stream().filter(name -> !toolchain.has(name)).toList();
    // Only RUN lines use them.
    if (lacking.isEmpty() || !trust.granted()) {
      return toolchain;
    }
    var lenders = new ArrayList<>(checkoutBuilds(file, trust));
    installed(trust).stream()
        .sorted(Comparator.comparingInt(Installation::namedVersion).reversed())
        .forEach(lenders::add);
    var borrowed = new HashMap<String, Path>();
    for (var lender : lenders) {
      for (var name : lacking) {
        lender.tool(name).ifPresent(tool -> borrowed.putIfAbsent(name, tool));
      }
    }
    return toolchain.borrowing(borrowed);
  }

  private Optional<Toolchain> working(Installation tools, Toolchain.Origin origin) {
    try {
      return Optional.of(probes.identify(tools, origin));
    } catch (BrokenTool e) {
      return Optional.empty();
    }
  }

  private static List<Installation> checkoutBuilds(@Nullable Path file, Trust trust) {
    return trust.granted() && file != null ? Installation.ofCheckout(file) : List.of();
  }

  private static boolean mayRun(Installation tools, Trust trust) {
    return tools.mainTools().stream().allMatch(trust::mayRun);
  }
}
