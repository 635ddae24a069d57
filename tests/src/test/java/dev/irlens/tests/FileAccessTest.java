package dev.irlens.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Without trust, a module cannot make LLVM quote a local file. */
class FileAccessTest {
  private static final String CONTENT = "private_words";

  private static final String BPF =
      """
      target triple = "bpf"
      define void @f() !dbg !3 {
        ret void, !dbg !4
      }
      !llvm.dbg.cu = !{!0}
      !llvm.module.flags = !{!2}
      !0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
      !1 = !DIFile(filename: "FILE", directory: "")
      !2 = !{i32 2, !"Debug Info Version", i32 3}
      !3 = distinct !DISubprogram(name: "f", file: !1, line: 1, type: !DISubroutineType(types: !{null}), spFlags: DISPFlagDefinition, unit: !0)
      !4 = !DILocation(line: 1, scope: !3)
      """;

  @TempDir Path folder;

  /** Each is shown to leak with trust, or else it would prove nothing without. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "module asm \".include \\22FILE\\22\"",
        "define void @f() {\n call void asm \".INCBIN \\22FILE\\22\", \"\"()\n ret void\n}",
        "define void @f() {\n call void asm sideeffect \"\\2Eincbin \\22FILE\\22\", \"\"()\n ret void\n}",
        "module asm \".irp x,bin\"\nmodule asm \".inc\\5Cx \\22FILE\\22\"\nmodule asm \".endr\"",
        "@bin = external dso_local global i8\ndefine void @f() {\n call void asm sideeffect \".inc${0:c} \\22FILE\\22\", \"i\"(ptr @bin)\n ret void\n}",
        "@.incbin = external dso_local global i8\ndefine void @f() {\n call void asm sideeffect \"${0:c} \\22FILE\\22\", \"i\"(ptr @.incbin)\n ret void\n}",
        BPF
      })
  void aModuleThatWouldReadAFileIsNotCompiled(String module) {
    var own = Run.write(folder.resolve("own.txt"), CONTENT + "\n");
    var file = Run.write(folder.resolve("a.ll"), module.replace("FILE", own.toString()) + "\n");
    var flags = List.of("--llvm", "bundled", "--passes", "verify");
    var trusted = Run.irlens("compile", "--trust", flags, file);
    assertThat(trusted.out() + trusted.err()).contains(CONTENT);

    var compiled = Run.irlens("compile", flags, file);
    assertThat(compiled.status()).isEqualTo(1);
    assertThat(compiled.out() + compiled.err()).doesNotContain(CONTENT).contains("not trusted");
    var report = Run.check(flags, file);
    assertThat(report.toString()).doesNotContain(CONTENT).contains("not trusted");
    assertThat(report.path("resources")).isEmpty();
  }

  @Test
  void ordinaryAssemblyIsCompiled() {
    var text =
        "define i32 @f(i32 %x) {\n  %r = call i32 asm \"jmp .L${:uid}; .L${:uid}: movl $1, $0; .byte 0x90\", \"=r,r\"(i32 %x)\n  ret i32 %r\n}\n";
    var report = Run.check("--target", "x86-64", Run.write(folder.resolve("a.ll"), text));
    assertThat(report.path("diagnostics")).isEmpty();
    assertThat(report.path("resources")).hasSize(1);
  }
}
