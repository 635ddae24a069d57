package dev.irlens.codegen.spill;

import dev.irlens.codegen.amdgpu.Amdgpu;
import dev.irlens.codegen.cpu.Aarch64;
import dev.irlens.codegen.cpu.Riscv;
import dev.irlens.codegen.cpu.X86;
import java.util.List;

/** Lets the fuzzer at the readers of this package. */
public final class MachineIrProbe {
  private MachineIrProbe() {}

  public static void read(String text) {
    for (var backend : List.of(new Amdgpu(), new X86(), new Aarch64(), new Riscv())) {
      MachineFunction.readAll(text, backend)
          .forEach(function -> SlotTracer.trace(function, node -> node.hashCode() % 3 != 0));
    }
  }
}
