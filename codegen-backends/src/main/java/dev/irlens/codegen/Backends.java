package dev.irlens.codegen;

import dev.irlens.codegen.amdgpu.Amdgpu;
import dev.irlens.codegen.backend.Backend;
import dev.irlens.codegen.cpu.Aarch64;
import dev.irlens.codegen.cpu.Cpu;
import dev.irlens.codegen.cpu.Riscv;
import dev.irlens.codegen.cpu.X86;
import dev.irlens.codegen.nvptx.Nvptx;
import java.util.List;

/** The families of targets. A new one is added to this list. */
final class Backends {
  static final List<Backend> ALL =
      List.of(new Amdgpu(), new Nvptx(), new X86(), new Aarch64(), new Riscv(), Cpu.OTHER);

  private Backends() {}

  static Backend of(String triple) {
    return ALL.stream()
        .filter(backend -> backend.triples().containsKey(architecture(triple)))
        .findFirst()
        .orElse(Cpu.OTHER);
  }

  /** The first part of a triple, under one name where LLVM has several. */
  static String architecture(String triple) {
    var spelled =
        ALL.stream()
            .flatMap(backend -> backend.olderSpelling(triple).stream())
            .findFirst()
            .orElse(triple);
    var first = spelled.replace("x86-64", "x86_64").split("-", -1)[0];
    return switch (first) {
      case "arm64", "arm64e" -> "aarch64";
      case "amd64", "x86_64h" -> "x86_64";
      case "x86" -> "i386";
      default -> first;
    };
  }

  static String defaultTriple(String architecture) {
    return of(architecture).triples().getOrDefault(architecture(architecture), architecture);
  }
}
