package dev.irlens.codegen.spill;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irlens.codegen.amdgpu.Amdgpu;
import dev.irlens.codegen.backend.Backend;
import dev.irlens.codegen.cpu.X86;
import dev.irlens.codegen.spill.MachineFunction.StackObject;
import org.junit.jupiter.api.Test;

class MachineFunctionTest {
  @Test
  void readsTheStackAndTheEdgesOfEachFunction() {
    var mir =
        """
        ---
        name:            'a b'
        fixedStack:
          - { id: 0, type: spill-slot, offset: -16, size: 8, alignment: 16 }
        stack:
          - { id: 0, name: table, type: default, offset: 0, size: 256, alignment: 4,
              stack-id: default }
          - { id: 1, name: '', type: spill-slot, offset: 0, size: 4, alignment: 4 }
        body:             |
          bb.0.entry:
            successors: %bb.7(0x80000000)
            liveins: $edi

            JMP_1 %bb.7

          bb.7 (%ir-block.1, align 16):
            successors: %bb.7(0x7c000000)
        ...
        ---
        name:            second
        stack:           []
        body:             |
          bb.0:
            RET 0
        """;
    var functions = MachineFunction.readAll(mir, new X86());
    assertThat(functions).map(MachineFunction::symbol).containsExactly("a b", "second");
    var first = functions.get(0);
    assertThat(first.stack())
        .containsExactly(new StackObject(0, "table", false, 256), new StackObject(1, "", true, 4));
    assertThat(first.blocks().get(0).instructions()).hasSize(1);
    assertThat(first.blocks().get(0).predecessors()).isEmpty();
    assertThat(first.blocks().get(1).predecessors()).containsExactly(0, 1);
    assertThat(functions.get(1).stack()).isEmpty();
  }

  @Test
  void readsAnOperationWithAFoldedReload() {
    var inst =
        instruction(
            "renamable $eax = nsw ADD32rm killed renamable $eax, %stack.12, 1, $noreg, 0, $noreg,"
                + " implicit-def dead $eflags, debug-location !9 :: (load (s32) from %stack.12)",
            new X86());
    assertThat(inst.opcode()).isEqualTo("ADD32rm");
    assertThat(inst.writes()).containsExactly("ax", "eflags");
    assertThat(inst.reads()).containsExactly("ax");
    assertThat(inst.ends()).containsExactly("eflags");
    assertThat(inst.loadsFrom()).isEqualTo(12);
    assertThat(inst.storesTo()).isEqualTo(-1);
    assertThat(inst.location()).isEqualTo("!9");
  }

  @Test
  void inlineAssemblyWritesItsOutputsAndClobbersAndItsTextIsNoOperand() {
    var inst =
        instruction(
            "INLINEASM &\"x = $0, $vgpr9\", 1 /* sideeffect */, 10 /* regdef:VGPR_32 */,"
                + " def early-clobber renamable $vgpr0_vgpr1, 9 /* reguse */, undef $vgpr2,"
                + " 12 /* clobber */, implicit-def dead early-clobber $vgpr3",
            new Amdgpu());
    assertThat(inst.opcode()).isEqualTo("INLINEASM");
    assertThat(inst.writes()).containsExactly("vgpr0", "vgpr1", "vgpr3");
    assertThat(inst.reads()).containsExactly("vgpr2");
  }

  private static MachineFunction.Instruction instruction(String line, Backend backend) {
    var mir = "name: f\nbody: |\n  bb.0:\n    " + line + "\n";
    return MachineFunction.readAll(mir, backend).get(0).blocks().get(0).instructions().get(0);
  }
}
