package dev.irlens.passes.tool;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A folder of LLVM's tools.
 *
 * @param suffix what follows each tool's name, such as {@code -22}
 * @param banner what {@code llc --version} prints
 * @param verifier {@code llvm-as}, or {@code opt} where that is missing or stale
 * @param borrowed tools from other folders, by name
 */
public record Toolchain(
    Origin origin,
    Path folder,
    String suffix,
    String version,
    String banner,
    String verifier,
    Map<String, Path> borrowed) {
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

  public Toolchain(Origin origin, Path folder, String suffix, String version, String banner) {
    this(origin, folder, suffix, version, banner, "llvm-as", Map.of());
  }

  Toolchain borrowing(Map<String, Path> tools) {
    return new Toolchain(origin, folder, suffix, version, banner, verifier, Map.copyOf(tools));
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
    return new Installation(folder, suffix)
        .tool(name)
        .or(() -> Optional.ofNullable(borrowed.get(name)));
  }

  /** Whether {@link BundledOpt} stands in for the tool. */
  public boolean standsIn(String name) {
    return origin == Origin.BUNDLED && name.equals("opt");
  }

  public boolean has(String name) {
    return standsIn(name) || tool(name).isPresent();
  }

  /** Why it generates no code, if it does not. It verifies and transforms all the same. */
  public Optional<String> whyNoCodegen() {
    if (has("llc")) {
      return Optional.empty();
    }
    return Optional.of(
        "There is no llc in "
            + folder
            + ", so no code is generated and there are no figures. Build llc, or choose another toolchain.");
  }

  @Override
  public String toString() {
    return (origin == Origin.BUNDLED ? "the bundled LLVM " : "LLVM ") + version;
  }
}
