package dev.irlens.eclipse.colour;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LineTokensTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      value = {
        "gcn ¦ '\tv_add_f32 v1, s[2:3], 0x4 ; note' ¦ keyword v_add_f32|variable v1|variable s[2:3]|number 0x4|comment ; note",
        "ptx ¦ '\tadd.s32 \t%r1, %r2, -1; // note' ¦ keyword add.s32|variable %r1|variable %r2|number -1|comment // note",
        "ptx ¦ .target sm_80 ¦ macro .target",
        "asm ¦ '.LBB0_1:  # note' ¦ label .LBB0_1:|comment # note",
        "llvm ¦ '  %a = call i8 @f(\"a ; b\") #0' ¦ variable %a|keyword call|variable @f|string \"a ; b\"|number 0",
        "diff ¦ -  ret void ¦ string -  ret void",
        "plaintext ¦ 12 passes ¦ ''"
      })
  void findsTheTokens(String language, String line, String expected) {
    var found =
        LineTokens.in(line, language).stream()
            .map(piece -> piece.type() + " " + line.substring(piece.start(), piece.end()));
    assertThat(String.join("|", found.toList())).isEqualTo(expected);
  }
}
