package dev.irlens.passes.tool;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A folder of LLVM's tools.
 *
 * @param suffix what follows each tool's name, such as {@code -22}
 * @param banner what {@code llc --version} prints
 */
public record Toolchain(Origin origin, Path folder, String suffix, String version, String banner) {
  /** Where it comes from. */
  public enum Origin {
    CHECKOUT,
    INSTALLED,
    CHOSEN,
    BUNDLED;

    public String id() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public int major() {
    return Integer.parseInt(version.split("\\D")[0]);
  }

  public boolean hasAssertions() {
    return banner.contains("with assertions");
  }

  /** The triple that {@code llc} takes for a module that names none. */
  public String defaultTriple() {
    return Pattern.compile("Default target: (\\S+)")
        .matcher(banner)
        .results()
        .map(found -> found.group(1))
        .findFirst()
        .orElse("unknown");
  }

  /** The names of its back ends, as {@code -march} takes them. */
  public List<String> architectures() {
    return Pattern.compile("(?m)^ {4}(\\S+) +- ")
        .matcher(banner)
        .results()
        .map(found -> found.group(1))
        .toList();
  }

  public Optional<Path> tool(String name) {
    return SearchPath.program(folder, name + suffix).or(() -> SearchPath.program(folder, name));
  }

  /** Whether {@link BundledOpt} stands in for the tool. */
  public boolean standsIn(String name) {
    return origin == Origin.BUNDLED && name.equals("opt");
  }

  public boolean has(String name) {
    return standsIn(name) || tool(name).isPresent();
  }

  @Override
  public String toString() {
    return (origin == Origin.BUNDLED ? "the bundled LLVM " : "LLVM ") + version;
  }
}
