package dev.irlens.codegen.cpu;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** 64-bit Arm. */
public final class Aarch64 extends Cpu {
  @Override
  public Pattern registers() {
    return Pattern.compile("\\b[xwvqdshbzp]\\d+\\b");
  }

  @Override
  public Map<String, String> triples() {
    return Map.of("aarch64", "aarch64-unknown-linux-gnu");
  }

  @Override
  public List<String> prefixes() {
    return List.of("llvm.aarch64.", "aarch64_");
  }

  @Override
  public List<String> registerParts(String register) {
    return Arrays.stream(register.split("_"))
        .map(
            part ->
                part.replace("fp", "x29")
                    .replace("lr", "x30")
                    .replaceFirst("^w(?=\\d)", "x")
                    .replaceFirst("^[bhsdz](?=\\d)", "q"))
        .toList();
  }
}
