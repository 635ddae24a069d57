package dev.irlens.server.features;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Fix;
import dev.irlens.model.diagnostic.Span;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Quick fixes lose nothing. In the tables, ¶ is a line end. */
class FixesTest {
  private static final Diagnostic SOMEWHERE = Diagnostic.error(Code.COROUTINE, new Span(0, 0), "");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "call amdgpu_gfx addrspace(1) void @g(i32 inreg 1) | amdgpu_gfx void @g(i32 inreg) addrspace(1)",
        "call cc 10 noundef zeroext i8 @g(i8 noundef signext 1) | cc 10 zeroext i8 @g(i8 signext)",
        "tail call fast riscv_vls_cc(32) nofpclass(nan) float @g() cold | riscv_vls_cc(32) float @g()",
        "call void @g(ptr nonnull sret({ i8, i8 }) align 8 %p, ptr align 4 %p) | void @g(ptr sret({ i8, i8 }) align 8, ptr)",
        "call void @g(ptr addrspace(5) align(16) byval([2 x i8]) null) | void @g(ptr addrspace(5) align(16) byval([2 x i8]))",
        "call swiftcc void @g(ptr swiftself %p, ptr nest %p) | swiftcc void @g(ptr swiftself, ptr nest)",
        "call inreg i32 (i8, ...) @g(i8 zeroext 1, ptr byval(i8) %p) | inreg i32 @g(i8 zeroext, ...)",
        "call nonnull align 8 ptr (...) @g(i8 zeroext 1) speculatable | ptr @g(...) speculatable"
      })
  void declaresHowTheCalleeIsCalled(String call, String declaration) {
    assertThat(function(call + "¶ret void").fixed("Declare @g"))
        .endsWith("}\n\ndeclare " + declaration + "\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "%a = add i8 1, ; one¶ 2¶ret void | ; one¶ret void",
        "%a = add i8 1, ; one¶; and¶ 2 ; two¶ret void | ; one¶; and¶; two¶ret void",
        "%a = add i8 1, ; one¶ 2 ret void | ; one¶ret void",
        "%a = add i8 /* one */ 1, 2¶ret void | /* one */¶ret void",
        "%a = add i8 1, 2 ; why¶ret void | ; why¶ret void",
        "%1 = add i8 1, 2¶#dbg_value(i8 %1, !0, !1, !2)¶br label %2¶2:¶ret void | #dbg_value(i8 poison, !0, !1, !2)¶br label %1¶1:¶ret void",
        "%a = add i8 1, 2¶store ptr %p, ptr %p¶ret void¶uselistorder ptr %p, { 1, 0 } | store ptr %p, ptr %p¶ret void¶uselistorder ptr %p, { 1, 0 }",
        "%a = load i8, ptr %p¶store ptr %p, ptr %p¶ret void¶uselistorder ptr %p, { 1, 0, 2 } | store ptr %p, ptr %p¶ret void"
      })
  void deletesNoMoreThanItMust(String body, String expected) {
    assertThat(function(body).fixed("Delete")).isEqualTo(function(expected).text());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "VOID | %1 = tail call i1 @llvm.coro.end(ptr %p)¶br label %2¶2:¶ret void | tail call void @llvm.coro.end(ptr %p)¶br label %1¶1:¶ret void",
        "VOID | call i1 @llvm.coro.end(ptr %p)¶store i1 %1, ptr %p | %in.ramp.0 = call i1 @llvm.coro.is_in_ramp()¶  xor i1 %in.ramp.0, true¶  call void @llvm.coro.end(ptr %p)¶store i1 %1, ptr %p",
        "I1 | call void @llvm.coro.end(ptr %p)¶%coro.end.0 = add i8 1, 2 | %coro.end.0_ = call i1 @llvm.coro.end(ptr %p)¶%coro.end.0 = add i8 1, 2"
      })
  void convertsCoroEnd(Fix.CoroEndReturns returns, String body, String expected) {
    assertThat(function(body).fixed(SOMEWHERE.withFix(returns)))
        .startsWith(function(expected).text());
  }

  private static Draft function(String body) {
    return new Draft("define void @f(ptr %p) {\n" + body.replace('¶', '\n') + "\n}\n");
  }
}
