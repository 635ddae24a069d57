package dev.irlens.codegen.spill;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irlens.codegen.amdgpu.Amdgpu;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** {@code save R N} and {@code restore R N} stand for a spill of a register to a slot, and back. */
class SlotTracerTest {
  @Test
  void followsEachPartOfACopyAndTheReloadToItsUser() {
    var slot =
        trace(
                """
                $vgpr0 = V_MOV_B32_e32 1, debug-location !1
                $vgpr1 = V_MOV_B32_e32 2, debug-location !2
                $vgpr2_vgpr3 = COPY $vgpr0_vgpr1
                save $vgpr3 0
                restore $vgpr4 0
                $vgpr5 = COPY $vgpr4, debug-location !3
                $vgpr6 = V_NOT_B32_e32 $vgpr5, debug-location !4
                """)
            .get(0);
    assertThat(slot.values()).containsExactly("!2");
    assertThat(slot.users()).containsExactly("!4");
  }

  @Test
  void aSlotHoldsWhatEachWayIntoItsBlockComputed() {
    var slots =
        trace(
            """
            successors: %bb.1
            $vgpr0 = V_MOV_B32_e32 1, debug-location !1
            bb.1:
            successors: %bb.1
            save $vgpr0 0
            $vgpr0 = V_NOT_B32_e32 $vgpr0, debug-location !2
            """);
    assertThat(slots.get(0).values()).containsExactlyInAnyOrder("!1", "!2");
  }

  @Test
  void whatTheBackEndComputedHasOnlySources() {
    var slots =
        trace(
            """
            DBG_VALUE $vgpr0, $noreg, !7, !DIExpression()
            $vgpr1 = V_LSHLREV_B32_e32 2, $vgpr0, implicit $exec
            save $vgpr1 0
            save $vgpr0 1
            """);
    assertThat(slots.get(0).values()).isEmpty();
    assertThat(slots.get(0).sources()).containsExactly("!7");
    assertThat(slots.get(1).values()).containsExactly("!7");
  }

  @Test
  void theOutputOfInlineAssemblyIsNotWhatItsRegisterHeldBefore() {
    var slots =
        trace(
            """
            $vgpr0 = V_MOV_B32_e32 1, debug-location !1
            INLINEASM &"", 1, 10, def renamable $vgpr0, debug-location !2
            save $vgpr0 0
            """);
    assertThat(slots.get(0).values()).containsExactly("!2");
  }

  @Test
  void whatIsLeftInAnUnusedPartOfATupleIsNotSpilled() {
    var slots =
        trace(
            """
            $vgpr1 = V_MOV_B32_e32 1, debug-location !1
            $vgpr0 = V_NOT_B32_e32 killed $vgpr1, debug-location !2
            save $vgpr0_vgpr1 0
            """);
    assertThat(slots.get(0).values()).containsExactly("!2");
  }

  @Test
  void aCopyOfASlotHoldsItsValueOnlyIfItHasNoOther() {
    var copy =
        """
        $vgpr0 = V_MOV_B32_e32 1, debug-location !1
        save $vgpr0 0
        restore $vgpr1 0
        save $vgpr1 1
        """;
    assertThat(trace(copy).get(1).values()).containsExactly("!1");
    var named = "$vgpr2 = V_MOV_B32_e32 2, debug-location !2\nsave $vgpr2 0\n";
    assertThat(trace(named + copy).get(1).values()).isEmpty();
  }

  @Test
  void aCopyOfASlotIsNotBlamedOnWhatTheSlotHoldsLater() {
    var slots =
        trace(
            """
            $vgpr0 = V_MOV_B32_e32 1
            save $vgpr0 0
            restore $vgpr1 0
            save $vgpr1 1
            $vgpr2 = V_MOV_B32_e32 2, debug-location !2
            save $vgpr2 0
            """);
    assertThat(slots.get(1).values()).isEmpty();
  }

  private static Map<Integer, SlotTracer.Contents> trace(String code) {
    var body =
        code.replaceAll(
                "save (\\S+) (\\d)",
                "SI_SPILL_V32_SAVE $1, %stack.$2, \\$sgpr32, 0 :: (store (s32) into %stack.$2)")
            .replaceAll(
                "restore (\\S+) (\\d)",
                "$1 = SI_SPILL_V32_RESTORE %stack.$2, \\$sgpr32, 0 :: (load (s32) from %stack.$2)")
            .indent(4)
            .replaceAll("(?m)^    bb", "  bb");
    var head =
        """
        name: f
        stack:
          - { id: 0, name: '', type: spill-slot, offset: 0, size: 4 }
          - { id: 1, name: '', type: spill-slot, offset: 0, size: 4 }
        body: |
          bb.0:
        """;
    var function = MachineFunction.readAll(head + body, new Amdgpu()).get(0);
    return SlotTracer.trace(function, node -> !node.isEmpty());
  }
}
