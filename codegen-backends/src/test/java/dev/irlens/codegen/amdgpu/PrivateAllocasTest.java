package dev.irlens.codegen.amdgpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irlens.model.document.Snapshot;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PrivateAllocasTest {
  @Test
  void theAddressSpaceGoesBeforeTheAttachments() {
    assertThat(port("%a = alloca { i8, i32 }, i32 2, align 4, !dbg !1, !other !2").lines())
        .containsExactly(
            "%a.private.7 = alloca { i8, i32 }, i32 2, align 4, addrspace(5), !dbg !1, !other !2",
            "%a = addrspacecast ptr addrspace(5) %a.private.7 to ptr");
  }

  @ParameterizedTest
  @ValueSource(strings = {"%1 = ", "%\"a b\" = ", ""})
  void aValueWithoutAPlainNameKeepsItsNumberOrName(String start) {
    assertThat(port(start + "alloca i8").lines())
        .containsExactly(
            "%.private.7 = alloca i8, addrspace(5)",
            start + "addrspacecast ptr addrspace(5) %.private.7 to ptr");
  }

  @Test
  void aMarkerGoesAsItWouldNameTheCast() {
    assertThat(port("call void @llvm.lifetime.start.p0(ptr %a)")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "%a = alloca i8, addrspace(5)",
        "call void @llvm.lifetime.end.p5(ptr addrspace(5) %a)",
        "%alloca = load i8, ptr %a"
      })
  void anythingElseStays(String instruction) {
    assertThat(port(instruction)).isEqualTo(instruction);
  }

  private static String port(String instruction) {
    var snapshot = Snapshot.of("define void @f() {\n" + instruction + "\nret void\n}\n");
    var statement = snapshot.functions().get(0).statements().get(1).statement();
    return PrivateAllocas.port(statement, instruction, 7);
  }
}
