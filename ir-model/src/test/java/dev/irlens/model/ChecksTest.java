package dev.irlens.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irlens.model.check.Checks;
import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.document.Snapshot;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each case is a function body in which {@code «code:text»} marks the errors. */
class ChecksTest {
  private static final Pattern MARK = Pattern.compile("«(\\w+):(.*?)»");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "%a = add i32 «undefined:%nothing», %nothing \n ret i32 %a",
        "%a = add i32 1, 2 \n «redefined:%a» = add i32 3, 4 \n ret i32 %a",
        "%a = add i64 1, 2 \n %b = add i32 «type:%a», %a \n ret i32 %b",
        "%a = fadd «type:i32 %n», %n \n ret i32 %a",
        "%a = fadd float «type:1», 2.0 \n ret i32 0",
        "%a = «type:zext» i32 %n to i8 \n ret i32 0",
        "«type:ret i64 0»",
        "«type:%a» = store i32 1, ptr null \n ret i32 0",
        "br «type:i32 %n», label %a, label %a \n a: ret i32 0",
        "«ssa:%a = add i32 1, 2» \n next: ret i32 0",
        "%a = add i32 «ssa:%b», 1 \n %b = add i32 1, 2 \n ret i32 %a",
        "%a = add i32 «ssa:%a», 1 \n ret i32 %a",
        "%5 = add i32 1, 2 \n «ssa:%3» = add i32 1, 2 \n %4 = add i32 %3, %5 \n ret i32 %4",
        "call i32 @f(i32 1) \n «ssa:%1» = add i32 1, 2 \n %2 = add i32 %1, 2 \n ret i32 %2",
        "entry: br label «ssa:%entry»",
        "e: br i1 true, label %a, label %b \n a: br label %b \n b: «ssa:%p» = phi i32 [ 0, %e ] \n ret i32 %p",
        "e: br label %b \n a: ret i32 0 \n b: %p = phi i32 [ 0, %e ], [ 1, «ssa:%a» ] \n ret i32 %p",
        "e: %x = invoke i32 @f(i32 1) to label %a unwind label %b \n a: ret i32 %x \n b: landingpad i8 cleanup \n ret i32 «ssa:%x»",
        "%a = «syntax:lod» i32, ptr null \n ret i32 %a",
        "%a = call i32 «undefined:@g»() \n %b = call i32 @g() \n ret i32 %a",
        "%a = alloca «undefined:%T» \n ret i32 0, !tag «undefined:!7»",
        "%\"0\" = add i32 1, 2 \n %7 = add i32 %\"0\", 1 \n br label %8 \n ret i32 %7",
        "ret i32 0 \n dead: %a = add i32 %a, %b \n %b = add i32 %a, 1 \n br label %dead",
        "%a = call i32 @llvm.ctpop.i32(i32 %n) #9 \n %p = bitcast i8* null to i32* \n %v = load i32, i32* %p \n ret i32 %v",
        "%a = call newcc fancy(3) i32 @f(i32 shiny %n) \n ret i32 %a",
      })
  void reportsEachFaultOnceOnItsToken(String body) {
    var marked = "define i32 @f(i32 %n) {\n" + body + "\n}\n";
    var text = MARK.matcher(marked).replaceAll("$2");
    var expected =
        MARK.matcher(marked)
            .results()
            .map(
                mark ->
                    mark.group(1)
                        + " "
                        + mark.group(2)
                        + " at "
                        + MARK.matcher(marked.substring(0, mark.start())).replaceAll("$2").length())
            .toList();
    assertThat(
            Checks.run(Snapshot.of(text)).stream()
                .map(
                    error ->
                        error.code().id()
                            + " "
                            + text.substring(error.span().start(), error.span().end())
                            + " at "
                            + error.span().start()))
        .isEqualTo(expected);
  }

  @Test
  void anUnclosedBraceOrQuoteSpoilsOneEntity() {
    for (var fault :
        List.of("define void @open() {\n  ret void\n", "@s = constant [1 x i8] c\"open\n")) {
      assertThat(
              Checks.run(
                  Snapshot.of(fault + Samples.MODULE.substring(Samples.MODULE.indexOf("%pair")))))
          .singleElement()
          .matches(error -> error.span().end() <= fault.length());
    }
  }

  @Test
  void nestingPastTheLimitIsRefused() {
    var text = "%deep = type " + "{".repeat(5000) + "i8" + "}".repeat(5000);
    assertThat(Checks.run(Snapshot.of(text)))
        .extracting(Diagnostic::code)
        .containsExactly(Code.LIMIT);
  }
}
