package dev.irlens.codegen.cpu;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** x86 and x86-64. */
public final class X86 extends Cpu {
  @Override
  public Pattern registers() {
    return Pattern.compile("%(?!bb\\.|rip|rsp|esp)[a-z]\\w+");
  }

  @Override
  public Map<String, String> triples() {
    return Map.of(
        "x86_64",
        "x86_64-unknown-linux-gnu",
        "i386",
        "i386-unknown-linux-gnu",
        "i686",
        "i686-unknown-linux-gnu");
  }

  @Override
  public Optional<String> architectureOf(String cpu) {
    return cpu.startsWith("x86-64") ? Optional.of("x86_64") : Optional.empty();
  }

  /** Other CPUs merge globals or outline code across the whole module. */
  @Override
  public boolean compilesInParts() {
    return true;
  }

  @Override
  public List<String> prefixes() {
    return List.of("llvm.x86.", "x86_", "win64cc");
  }

  @Override
  public List<String> registerParts(String register) {
    return List.of(
        register
            .replaceFirst("^[xyz]mm", "mm")
            .replaceFirst("^(r\\d+)[bwd]$", "$1")
            .replaceFirst("^[re]?([abcd])[xlh]$", "$1x")
            .replaceFirst("^[re]?([sd]i|[sb]p)l?$", "$1"));
  }
}
