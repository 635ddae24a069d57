package dev.irlens.server.features;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RenameTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "‸!llvm.module.flags = !{} | flags | has a meaning to LLVM",
        "‸!\\6Clvm.ident = !{} | flags | has a meaning to LLVM",
        "‸!nvvm.annotations = !{} | notes | has a meaning to LLVM",
        "‸!notes = !{} | opencl.kernels | has a meaning to LLVM",
        "‸!notes = !{} | llvm.linker.options | has a meaning to LLVM",
        "‸@llvm.used = global i8 0 | kept | has a meaning to LLVM",
        "‸@kept = global i8 0 | llvm.used | has a meaning to LLVM",
        "‸@a = global ptr @b | b | used but not defined",
        "declare void @f() #1/attributes ‸#0 = { cold } | 1 | used but not defined",
        "define i8 @f(i8 ‸%a) { ret i8 %b } | b | used but not defined",
        "@p = global ptr blockaddress(@f, %b)/define void @f() { ‸a: ret void } | b | used but not",
        "‸@0 = global ptr @1/@2 = global i8 0 | a | @1 is not defined",
        "‸@0 = global i8 0/@0 = global i8 1 | a | @0 is defined more than once",
        "‸@0 = global i8 0/@\"\" = global i8 1 | a | unwritten number"
      })
  void refuses(String text, String name, String reason) {
    var place = text.replace('/', '\n');
    assertThatThrownBy(() -> new Draft(place.replace("‸", "")).renamed(place, name))
        .isInstanceOf(Refused.class)
        .hasMessageContaining(reason);
  }

  @Test
  void renamesTheUsersOwnMetadata() {
    assertThat(new Draft("!my.notes = !{}").renamed("!my", "llvmish")).isEqualTo("!llvmish = !{}");
  }

  @Test
  void numberedGlobalsCloseTheGap() {
    assertThat(
            new Draft("@0 = global ptr @2\n@1 = global ptr @0\n@2 = global ptr @1")
                .renamed("@1", "a"))
        .isEqualTo("@0 = global ptr @1\n@a = global ptr @0\n@1 = global ptr @a");
  }
}
