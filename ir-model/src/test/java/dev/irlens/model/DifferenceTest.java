package dev.irlens.model;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Difference;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.document.UseGraph;
import dev.irlens.model.ir.Name;
import dev.irlens.model.syntax.Lexer;
import dev.irlens.model.syntax.Token;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DifferenceTest {
  private static final String MODULE =
      """
      target triple = "x86_64"
      %Pair = type { i32, i32 }
      @text = private constant i8 1
      @count = internal global i32 0
      define internal void @helper(i32 %x) {
        store i32 %x, ptr @count
        ret void
      }
      define void @leaf() #0 {
        %p = alloca %Pair
        ret void
      }
      define void @one() {
        call void @leaf()
        call void @helper(i32 1)
        %c = load i8, ptr @text
        ret void
      }
      define void @two() {
        call void @helper(i32 2)
        ret void
      }
      define void @apart() {
        %c = load i8, ptr @text
        ret void
      }
      attributes #0 = { cold }
      !0 = !{i32 7}
      """;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{ cold }        | { hot }                               | leaf one",
        "{ i32, i32 }    | { i64 }                               | leaf one",
        "constant i8 1   | constant i8 2                         | apart one",
        "(i32 2)         | (i32 3)                               | helper one two",
        "@apart() {      | @apart() cold {                       | apart",
        "@apart() {      | @apart() { call void @helper(i32 9)   | apart helper one two",
        "@apart() {      | @apart()   { ; nothing                | ''",
        "x86_64          | i386                                  | everything",
        "i32 7           | i32 8                                 | everything"
      })
  void aChangeBearsOnUsersAndOnInternalCallees(String old, String changed, String expected) {
    var before = Snapshot.of(MODULE);
    var edit = before.editTo(MODULE.replace(old, changed));
    var difference = Difference.between(before, before.replace(edit.span(), edit.text()));
    var functions =
        UseGraph.of(before).affectedBy(difference).stream()
            .filter(name -> before.function(name).isPresent());
    assertThat(
            difference.reachesEverything()
                ? "everything"
                : functions.map(Name::plain).sorted().collect(joining(" ")))
        .isEqualTo(expected);
    assertThat(difference.keepsTokens()).isEqualTo(expected.isEmpty());
  }

  @ParameterizedTest
  @CsvSource({"leaf, leaf", "apart, apart", "helper, one two", "two, one two"})
  void aSliceTakesInTheOtherUsersOfInternalFunctions(String function, String roots) {
    var company =
        UseGraph.of(Snapshot.of(MODULE)).companyOf(Name.plain(Name.Space.GLOBAL, function));
    assertThat(company.roots().stream().map(Name::plain).sorted().collect(joining(" ")))
        .isEqualTo(roots);
  }

  @Test
  void afterAnyBlanksAndCommentsEachTokenIsFoundAgain() {
    var random = new Random(3);
    var before =
        Snapshot.of(
            MODULE
                + "define void @long() {\n"
                + "  call void @leaf()\n".repeat(200)
                + "  ret void\n}\n");
    var tokens = Lexer.tokens(before.text().toString());
    for (int round = 0; round < 100; round++) {
      var after = before;
      for (int edits = 1 + random.nextInt(4); edits > 0; edits--) {
        var present = Lexer.tokens(after.text().toString());
        int at = present.get(random.nextInt(present.size())).start();
        after =
            after.replace(
                new Span(at, at), List.of(" ", "\r\n", "; x\n", "\t\n\n").get(random.nextInt(4)));
      }
      var difference = Difference.between(before, after);
      assertThat(difference.keepsTokens()).isTrue();
      assertThat(
              tokens.stream().map(token -> difference.place(token.span()).orElseThrow()).toList())
          .isEqualTo(Lexer.tokens(after.text().toString()).stream().map(Token::span).toList());
    }
  }
}
