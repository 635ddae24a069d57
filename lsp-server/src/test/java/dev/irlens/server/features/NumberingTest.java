package dev.irlens.server.features;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Edit;
import java.util.ArrayList;
import java.util.Collections;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Uses keep their meaning through edits, or the rewrite is refused. */
class NumberingTest {
  private static final String RENUMBER = "Renumber";
  private static final String LOOP =
      """
      define i32 @f(i32 %0) {
        br label %2
      2: ; preds = %2, %1
        %3 = phi i32 [ 0, %1 ], [ %4, %2 ]
        %4 = add i32 %3, 1
        %5 = icmp slt i32 %4, %0
        br i1 %5, label %2, label %6
      6: ; preds = %2
        ret i32 %4
      }
      """;
  private static final String ADD = "  %4 = add i32 %3, 1\n";
  private static final String MUL = "  %4 = mul i32 %3, 100\n";
  private static final String WITH_MUL =
      """
      define i32 @f(i32 %0) {
        br label %2
      2: ; preds = %2, %1
        %3 = phi i32 [ 0, %1 ], [ %5, %2 ]
        %4 = mul i32 %3, 100
        %5 = add i32 %3, 1
        %6 = icmp slt i32 %5, %0
        br i1 %6, label %2, label %7
      7: ; preds = %2
        ret i32 %5
      }
      """;

  private final Draft draft = new Draft(LOOP);

  @Test
  void aPhiKeepsItsValueHoweverTheLineArrives() {
    assertThat(new Draft(LOOP).paste(ADD, MUL).fixed(RENUMBER)).isEqualTo(WITH_MUL);
    assertThat(new Draft(LOOP).type(ADD, MUL).fixed(RENUMBER)).isEqualTo(WITH_MUL);
    assertThat(draft.become(LOOP.replace(ADD, MUL + ADD)).fixed(RENUMBER)).isEqualTo(WITH_MUL);
  }

  @Test
  void aBranchKeepsItsBlock() {
    assertThat(draft.type("  br i1", "  %6 = mul i32 %4, 2\n").fixed(RENUMBER))
        .contains("%6 = mul i32 %4, 2\n  br i1 %5, label %2, label %7\n7:");
  }

  @Test
  void aNewBlockDoesNotTakeTheBranchesOfItsNamesake() {
    assertThat(draft.type("2: ;", "2:\n  unreachable\n").fixed(RENUMBER))
        .contains("br label %3\n2:\n  unreachable\n3: ; preds = %3, %1", "7: ; preds = %3");
  }

  @Test
  void theEntryBlockMovesWithTheParameters() {
    assertThat(draft.type("%0‸)", ", i8 %1").fixed(RENUMBER))
        .contains("3: ; preds = %3, %2\n  %4 = phi i32 [ 0, %2 ], [ %5, %3 ]");
    var named = "define i8 @f(i8 %0) {\n  br label %a\na:\n  %p = phi i8 [ 0, %1 ]\n  ret i8 %p\n}";
    assertThat(new Draft(named).replace("i8 %0", "").fixed(RENUMBER)).contains("[ 0, %0 ]");
    assertThat(new Draft(named).type("%0‸)", ", i8 %1").fixed(RENUMBER)).contains("[ 0, %2 ]");
  }

  @Test
  void unwrittenNumbersMove() {
    var text =
        "define i8 @f() {\n  add i8 1, 2\n  add i8 3, 4\n  %3 = sub i8 %1, %2\n  ret i8 %3\n}";
    assertThat(new Draft(text).type("  add i8 3", "  mul i8 5, 6\n").fixed(RENUMBER))
        .contains("%4 = sub i8 %1, %3\n  ret i8 %4");
    assertThat(new Draft(text.replace("  add i8 3", "  mul i8 5, 6\n  add i8 3")).refusal(RENUMBER))
        .contains("it is not known what %1 on line 5 meant");
  }

  @Test
  void theUseOfADeletedValueIsNeverGivenAnother() {
    draft.replace(ADD, "");
    var reason = "%4 on line 4 is not defined.";
    assertThat(draft.refusal(RENUMBER)).startsWith(reason);
    assertThat(draft.refusal("Name all")).startsWith(reason);
    assertThatThrownBy(() -> draft.renamed("%5 =", "c")).hasMessageStartingWith(reason);
  }

  @Test
  void aReplacedDefinitionTakesTheUses() {
    draft.type("  ret", "  %6 = add i32 0, 0\n").replace(ADD, "").type("  %5 =", MUL);
    assertThat(draft.fixed(RENUMBER)).contains("[ %4, %2 ]\n" + MUL, "%7 = add i32 0, 0");
  }

  @Test
  void aFileThatIsOpenedWithTwoDefinitionsIsRefused() {
    assertThat(new Draft(LOOP.replace(ADD, MUL + ADD)).refusal(RENUMBER))
        .startsWith("%4 on line 4 may mean the definition on line 5 or 6.");
  }

  @Test
  void aNewUseIsBoundOnlyWhereOneDefinitionCanBeMeant() {
    draft.type(ADD, MUL).replace("add i32 ‸%3", "%4");
    assertThat(draft.fixed(RENUMBER)).isEqualTo(WITH_MUL.replace("add i32 %3", "add i32 %4"));
    assertThat(draft.type("  ret", "  store i32 %4, ptr null\n").refusal(RENUMBER))
        .startsWith("%4 on line 10 may mean");
  }

  @Test
  void aNewUseKeepsWhatItMeantWhenItWasTyped() {
    draft.type("  ret", "  %6 = xor i32 %3, 9\n").type("  %5 =", "  %3 = sub i32 0, 0\n");
    assertThat(draft.fixed(RENUMBER)).contains("%5 = sub i32 0, 0", "%8 = xor i32 %3, 9");
  }

  @Test
  void theOriginalIsTheLineThatStaysAsItWas() {
    // The editor puts the copy above, and the user changes the line below.
    draft.paste(ADD, ADD).replace(ADD + "  %4 = ‸add", "mul");
    assertThat(draft.fixed(RENUMBER)).contains(ADD + "  %5 = mul i32 %3, 1\n", "ret i32 %4");
  }

  @Test
  void aCopyIsRefusedWhereItMattersWhichIsWhich() {
    assertThat(draft.paste(ADD, ADD).fixed(RENUMBER)).contains("%5 = add", "ret i32 %4");
    var call = "  %4 = call i32 @f(i32 %3)\n";
    assertThat(new Draft(LOOP.replace(ADD, call)).paste(call, call).refusal(RENUMBER))
        .contains("line 5 or 6");
    var changed = new Draft(LOOP).paste("  br i1", ADD).replace("%4 = ‸add", "sub");
    assertThat(changed.fixed(RENUMBER)).contains("%4 = sub", "%6 = add", "ret i32 %4");
  }

  @Test
  void aLineThatIsMovedPastItsNamesakeKeepsItsUses() {
    draft.type("  %5 =", MUL).replace(ADD, "").paste("  %5 =", ADD);
    assertThat(draft.fixed(RENUMBER)).isEqualTo(WITH_MUL);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void undoBringsBackWhatWasKnown(int reversals) {
    var edits = new ArrayList<>(draft.type(ADD, MUL).offer(RENUMBER).edits());
    edits.sort(Edit.IN_ORDER.reversed());
    var before = draft.text();
    edits.forEach(draft::apply);
    assertThat(draft.text()).isEqualTo(WITH_MUL);
    if (reversals == 1) {
      Collections.reverse(edits);
    }
    // No number changes its length. On the way back lie valid texts that mean something else.
    for (var edit : edits) {
      draft.apply(new Edit(edit.span(), before.substring(edit.span().start(), edit.span().end())));
    }
    assertThat(draft.fixed(RENUMBER)).isEqualTo(WITH_MUL);
  }

  @Test
  void numbersThatWereChangedByHandAreRefused() {
    draft.type(ADD, MUL).replace("100\n  ‸%4", "%5");
    assertThat(draft.refusal(RENUMBER)).startsWith("Some numbers were changed by hand");
  }

  @Test
  void editsElsewhereAreNoMatterUntilTheHistoryIsFull() {
    draft.type(ADD, MUL).paste("define", "; a\n");
    var comment = new Edit(new Span(2, 3), "b");
    for (int i = 0; i < 4_000; i++) {
      draft.apply(comment);
    }
    assertThat(draft.fixed(RENUMBER)).isEqualTo("; b\n" + WITH_MUL);
    for (int i = 0; i < 4_200; i++) {
      draft.apply(comment);
    }
    assertThat(draft.refusal(RENUMBER)).contains("may mean");
  }

  @Test
  void aWholeTextChangeMayReachOverOtherFunctions() {
    var other = "define void @g() {\n  ret void\n}\n";
    var whole = new Draft("; a\n" + LOOP + other + "; b\n");
    whole.become("; c\n" + LOOP.replace(ADD, MUL + ADD) + other + "; d\n");
    assertThat(whole.fixed(RENUMBER)).isEqualTo("; c\n" + WITH_MUL + other + "; d\n");
  }

  @Test
  void addressesRecordsAndOrdersFollow() {
    var around = "@a = global ptr blockaddress(@f, %N)\nF";
    var inside =
        "  #dbg_value(i32 %N, !0, !DIExpression(), !1)\n  ret i32 %N\n  uselistorder i32 %N, { 1, 0 }";
    var text =
        around
            .replace("N", "6")
            .replace("F", LOOP.replace("  ret i32 %4", inside.replace("N", "4")));
    var expected =
        around
            .replace("N", "7")
            .replace("F", WITH_MUL.replace("  ret i32 %5", inside.replace("N", "5")));
    assertThat(new Draft(text).type(ADD, MUL).fixed(RENUMBER)).isEqualTo(expected);
    assertThat(new Draft(text.replace("global", "global ,")).type(ADD, MUL).fixed(RENUMBER))
        .contains("blockaddress(@f, %7)");
    var twoBlocks = new Draft(text).type("6: ;", "6:\n  unreachable\n");
    assertThat(twoBlocks.fixed(RENUMBER)).contains("blockaddress(@f, %7)");
    assertThat(twoBlocks.type("define", "@b = global ptr blockaddress(@f, %6)\n").refusal(RENUMBER))
        .contains("A blockaddress names %6");
  }

  @Test
  void aNewLabelGoesAboveTheDebugRecords() {
    var text = "define void @f() {\n    #dbg_label(!0, !1)\n  ret void\n}";
    assertThat(new Draft(text).fixed("Name all")).isEqualTo(text.replace("{", "{\nbb0:"));
  }

  @Test
  void renameTakesTheDefinitionAtTheCursor() {
    draft.type(ADD, MUL);
    assertThat(draft.renamed("%4 = mul", "m"))
        .isEqualTo(LOOP.replace(ADD, MUL.replace("%4", "%m") + ADD));
    assertThat(draft.renamed("ret i32 ‸%4", "a")).contains("[ %a, %2 ]\n" + MUL + "  %a = add");
    var named = new Draft(LOOP.replace("%4", "%x")).paste("  %x = add", "  %x = mul i32 1, 2\n");
    assertThat(named.renamed("%x = mul", "y")).contains("[ %x, %2 ]\n  %y = mul", "ret i32 %x");
  }

  @Test
  void predecessorCommentsKeepTheirColumn() {
    var text = LOOP.replace("2: ;", "2:" + " ".repeat(48) + ";");
    assertThat(new Draft(text).renamed("2:", "loop"))
        .contains("loop:" + " ".repeat(45) + "; preds = %loop, %1\n", "5: ; preds = %loop\n");
  }
}
