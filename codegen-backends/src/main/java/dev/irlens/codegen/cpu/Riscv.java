package dev.irlens.codegen.cpu;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** RISC-V. */
public final class Riscv extends Cpu {
  private static final Pattern GROUP = Pattern.compile("v(\\d+)m(\\d)");

  @Override
  public Pattern registers() {
    return Pattern.compile("\\b(?:f?[ast]|v)\\d+\\b");
  }

  @Override
  public Map<String, String> triples() {
    return Map.of("riscv64", "riscv64-unknown-linux-gnu", "riscv32", "riscv32-unknown-elf");
  }

  @Override
  public List<String> prefixes() {
    return List.of("llvm.riscv.", "riscv_");
  }

  @Override
  public List<String> registerParts(String register) {
    return Arrays.stream(register.replaceAll("_[hwfdq]$", "").split("_"))
        .flatMap(
            part -> {
              var group = GROUP.matcher(part);
              return group.matches()
                  ? IntStream.range(0, Integer.parseInt(group.group(2)))
                      .mapToObj(i -> "v" + (Integer.parseInt(group.group(1)) + i))
                  : Stream.of(part);
            })
        .toList();
  }
}
