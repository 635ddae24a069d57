package dev.irlens.passes.tool;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/**
 * Asks tools what they are. An answer holds until the tool is rebuilt, and a failure not at all.
 */
final class Probes {
  private static final Pattern VERSION = Pattern.compile("LLVM version (\\d{1,4}\\S*)");
  private static final Pattern BUILT_TARGET = Pattern.compile("(?m)^LLVM_TARGET\\((\\w+)\\)");
  private static final Duration LIMIT = Duration.ofSeconds(5);

  /** The tools of one package are written one after another, within this time. */
  private static final long TOGETHER_MILLIS = 5000;

  private record Answer(long stamp, String version, String banner) {}

  private final Processes processes;
  private final Map<Path, Answer> answers = new ConcurrentHashMap<>();

  Probes(Processes processes) {
    this.processes = processes;
  }

  /** Throws {@link BrokenTool} if the fault is the installation's, and not the machine's. */
  Toolchain identify(Installation tools, Toolchain.Origin origin) {
    var main = tools.mainTools();
    if (main.isEmpty()) {
      throw new BrokenTool("The tools in " + tools.folder() + " are gone.");
    }
    var first = ask(main.get(0));
    var opt = tools.tool("opt").orElse(null);
    var version = opt != null && isOlder(main.get(0), opt) ? ask(opt).version : first.version;
    var banner = first.banner + (tools.tool("llc").isPresent() ? "" : builtTargets(tools.folder()));
    return new Toolchain(
        origin, tools.folder(), tools.suffix(), version, banner, verifier(tools), Map.of());
  }

  /** Pass developers rebuild only {@code opt}, which leaves {@code llvm-as} an older verifier. */
  private String verifier(Installation tools) {
    var assembler = tools.tool("llvm-as").orElse(null);
    var opt = tools.tool("opt").orElse(null);
    if (assembler == null || opt == null) {
      return assembler == null ? "opt" : "llvm-as";
    }
    if (isOlder(assembler, opt) || !Files.isExecutable(assembler)) {
      return "opt";
    }
    boolean together =
        !isOlder(opt, assembler)
            && Objects.equals(Trust.real(opt).getParent(), Trust.real(assembler).getParent());
    try {
      return together || ask(assembler).version.equals(ask(opt).version) ? "llvm-as" : "opt";
    } catch (BrokenTool e) {
      return "opt";
    }
  }

  private static boolean isOlder(Path one, Path other) {
    return one.toFile().lastModified() + TOGETHER_MILLIS < other.toFile().lastModified();
  }

  private Answer ask(Path program) {
    long stamp = Stamp.of(Stamp.build(program));
    return answers.compute(
        program,
        (same, known) -> known != null && known.stamp == stamp ? known : run(program, stamp));
  }

  private Answer run(Path program, long stamp) {
    if (!Files.isExecutable(program)) {
      throw new BrokenTool(program + " is not executable. Build it again, or use chmod +x.");
    }
    var launch = Launch.of(List.of(program.toString(), "--version"), LIMIT);
    var banner = processes.run(launch, new byte[0], new Cancellation()).text();
    var version = VERSION.matcher(banner);
    if (!version.find()) {
      throw new BrokenTool(
          program + " --version does not give an LLVM version. Rebuild it, or set llvm to auto.");
    }
    return new Answer(stamp, version.group(1), banner);
  }

  /** Only {@code llc} lists the back ends. A header of the build has them too. */
  private static String builtTargets(Path folder) {
    var list = new StringBuilder();
    for (var build : List.of("..", "../..")) {
      try {
        var header = folder.resolve(build).resolve("include/llvm/Config/Targets.def");
        for (var target : BUILT_TARGET.matcher(Files.readString(header)).results().toList()) {
          list.append("\n    " + target.group(1).toLowerCase(Locale.ROOT) + " - built");
        }
        break;
      } catch (IOException e) {
        // With several configurations it is one level further up, and a package may lack it.
      }
    }
    return list.toString();
  }
}
