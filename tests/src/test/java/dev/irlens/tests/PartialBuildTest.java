package dev.irlens.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A checkout in which only {@code opt} is built. */
class PartialBuildTest {
  private static final String FUNCTION = "define i32 @f(i32 %x) {\n  ret i32 %x\n}\n";

  @TempDir Path checkout;
  private Path tools;

  @BeforeEach
  void buildOpt() throws IOException {
    Run.write(checkout.resolve("llvm/CMakeLists.txt"), "");
    tools = Files.createDirectories(checkout.resolve("build/Release/bin"));
    Files.createSymbolicLink(tools.resolve("opt"), Needs.file("/usr/lib/llvm-22/bin/opt"));
  }

  @Test
  void itTransformsAndSaysWhyThereIsNoCode() {
    var file = Run.write(checkout.resolve("a.ll"), FUNCTION);
    var report = Run.check("--trust", "--target=gfx90a", "--passes=trigger-crash-function", file);
    assertThat(Run.errors(report)).singleElement().asString().contains("pass-crash");
    assertThat(Run.coded(report, "toolchain"))
        .singleElement()
        .asString()
        .contains("There is no llc in " + tools);
  }

  @Test
  void itBorrowsFileCheck() {
    Needs.file("/usr/lib/llvm-22/bin/FileCheck");
    var header = "; RUN: opt -S %s | FileCheck %s\n; RUN: opt -S %s | count 1\n; CHECK: ret i32\n";
    var report = Run.check("--trust", Run.write(checkout.resolve("a.ll"), header + FUNCTION));
    assertThat(report.path("runLines").findValuesAsText("status")).containsExactly("pass", "fail");
  }

  @Test
  void optVerifiesInPlaceOfAStaleAssemblerAndATargetThatItLacksIsNoFinding() throws IOException {
    var stale = Run.write(tools.resolve("llvm-as"), "#!/bin/sh\necho LLVM version 22.1.8\n");
    assertThat(stale.toFile().setExecutable(true)).isTrue();
    Files.setLastModifiedTime(stale, FileTime.fromMillis(0));
    var reports =
        Run.report(
            "check",
            "--stage=verify",
            "--llvm=" + checkout.resolve("build"),
            Run.write(checkout.resolve("a.ll"), FUNCTION.replace("i32 %x)", "i32 byval(i8) %x)")),
            Run.write(checkout.resolve("b.ll"), "target triple = \"csky\"\n" + FUNCTION),
            Run.write(checkout.resolve("c.ll"), "target triple = \"mine-own\"\n" + FUNCTION));
    assertThat(Run.errors(reports.get(0))).singleElement().asString().contains("verifier", "byval");
    assertThat(reports.subList(1, 3)).allMatch(report -> report.path("diagnostics").isEmpty());
  }
}
