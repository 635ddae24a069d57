package dev.irlens.passes.lit;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import dev.irlens.passes.tool.Toolchain;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Decides the conditions of REQUIRES, UNSUPPORTED and XFAIL from what a toolchain says of itself.
 */
final class Features {
  private static final Pattern TOKEN =
      Pattern.compile("&&|\\|\\||[!()]|(?:\\{\\{.*?}}|[^\\s&|!()])+");
  private static final Pattern REGEX_PART = Pattern.compile("\\{\\{(.*?)}}|(.)");
  private static final Map<String, String> BACKENDS =
      Map.of(
          "amdgcn",
          "amdgpu",
          "nvptx64",
          "nvptx",
          "riscv64",
          "riscv",
          "ppc64",
          "powerpc",
          "wasm32",
          "webassembly",
          "spirv64",
          "spirv",
          "loongarch64",
          "loongarch",
          "dxil",
          "directx");
  private static final Pattern REPEATED_GROUP = Pattern.compile("\\)[*+{]");
  private static final int DEEPEST = 64;

  private final Set<String> features = new HashSet<>();

  Features(Toolchain toolchain, Suite suite) {
    features.addAll(suite.features());
    toolchain
        .architectures()
        .forEach(name -> features.add(BACKENDS.getOrDefault(name, name) + "-registered-target"));
    var system = System.getProperty("os.name").toLowerCase(Locale.ROOT);
    var architecture = toolchain.defaultTriple().split("-", -1)[0].replace("arm64", "aarch64");
    features.addAll(
        List.of(
            "true",
            "*",
            "default_triple",
            "native",
            "object-emission",
            "host-byteorder-"
                + (ByteOrder.nativeOrder().equals(ByteOrder.BIG_ENDIAN) ? "big" : "little")
                + "-endian",
            "target=" + toolchain.defaultTriple(),
            "host=" + toolchain.defaultTriple(),
            "target-" + architecture,
            architecture + "-" + system,
            "system-" + (system.startsWith("mac") ? "darwin" : system.split(" ")[0])));
    if (toolchain.hasAssertions()) {
      features.add("asserts");
    }
    if (architecture.matches("(x86_64|mips64|ppc64|aarch64).*")) {
      features.add("llvm-64-bits");
    }
    features.add(system.startsWith("windows") ? "uses_COFF" : "can-execute");
  }

  /** Adds {@code ptxas}, and each release up to the one that {@code ptxas --version} names. */
  void addPtxas(String banner) {
    var release = Pattern.compile("release (\\d\\d?)\\.(\\d)").matcher(banner);
    if (release.find()) {
      features.add("ptxas");
      for (int each = Integer.parseInt(release.group(1) + release.group(2)); each >= 90; each--) {
        features.add("ptxas-" + each / 10 + "." + each % 10);
      }
    }
  }

  boolean holds(String condition) {
    var tokens =
        new ArrayDeque<>(
            TOKEN.matcher(condition).results().map(MatchResult::group).limit(DEEPEST).toList());
    return any(tokens);
  }

  private boolean any(Deque<String> tokens) {
    boolean value = all(tokens);
    while (take(tokens, "||")) {
      value |= all(tokens);
    }
    return value;
  }

  private boolean all(Deque<String> tokens) {
    boolean value = single(tokens);
    while (take(tokens, "&&")) {
      value &= single(tokens);
    }
    return value;
  }

  private boolean single(Deque<String> tokens) {
    if (take(tokens, "!")) {
      return !single(tokens);
    } else if (take(tokens, "(")) {
      boolean value = any(tokens);
      take(tokens, ")");
      return value;
    }
    var regex =
        REGEX_PART
            .matcher(requireNonNullElse(tokens.poll(), ""))
            .results()
            .map(
                part ->
                    part.group(1) != null
                        ? "(?:" + part.group(1) + ")"
                        : Pattern.quote(part.group(2)))
            .collect(joining());
    try {
      return isQuick(regex)
          && features.stream().anyMatch(Pattern.compile(regex).asMatchPredicate());
    } catch (java.util.regex.PatternSyntaxException e) {
      return false;
    }
  }

  /**
   * The file's author writes the pattern, and could make matching take years. No real condition is
   * so intricate.
   */
  private static boolean isQuick(String regex) {
    return !REPEATED_GROUP.matcher(regex).find()
        && CharMatcher.anyOf("*+{").countIn(regex) <= 4
        && CharMatcher.anyOf("?|").countIn(regex.replace("(?:", "(")) <= 10;
  }

  private static boolean take(Deque<String> tokens, String wanted) {
    return wanted.equals(tokens.peek()) && tokens.poll() != null;
  }
}
