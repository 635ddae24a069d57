package dev.irlens.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irlens.model.document.Placed;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.ir.Statement;
import dev.irlens.model.syntax.Lexer;
import dev.irlens.model.syntax.Piece;
import dev.irlens.model.syntax.Splitter;
import dev.irlens.model.syntax.StatementParser;
import dev.irlens.model.syntax.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** A statement of a form that was read before comes out as the parser gives it. */
class StencilTest {
  private static final String MODULE =
      Samples.MODULE
          + """
          define void @more(ptr %p) {
            %a = getelementptr [4 x %pair], ptr %p, i64 0, i64 3
            %b = call i32 (ptr, ...) @f(ptr byval(%pair) %a, ptr getelementptr (i8, ptr @g, i64 1)) #0
            %c = extractvalue %pair %b, 1, !dbg !7, !custom !{!8, !"text"}
              #dbg_value(ptr %a, !1, !DIExpression(DW_OP_plus_uconst, 8), !2)
            store atomic double 1.0, ptr %a syncscope("one") release, align 8
            ret void
          }
          !9 = distinct !DILocation(line: 3, column: 4, scope: !5)
          """;

  @Property(tries = 100, seed = "4")
  void withOtherNamesNumbersAndSpaces(@ForAll long seed) {
    var random = new Random(seed);
    read(MODULE);
    var text = new StringBuilder();
    for (var token : Lexer.tokens(MODULE)) {
      text.append(random.nextInt(6) == 0 ? another(token, random) : token.text());
      text.append(" ".repeat(1 + random.nextInt(3)));
    }

    var expected = StatementParser.parseModule(text.toString()).orElseThrow();
    assertThat(read(text.toString())).isEqualTo(expected);
    assertThat(read(text.toString())).isEqualTo(expected);
  }

  @Test
  void knownAndNewFormsMixInOneChunk() {
    var text =
        """
        define void @f() {
          %a = add nsw i33 %x, 1
          %b = mul i33 %a, %a
        }
        define void @g() {
          %first = sub i33 %y, 1
          %second = add nsw i33 %first, 1
          %third = ?
          %fourth = mul i33 %second, %third
        }
        """;
    var statements = Snapshot.of(text).statements().map(Placed::statement).toList();

    assertThat(statements.subList(5, 9))
        .extracting(each -> each.getClass().getSimpleName() + " " + each.definition().name())
        .containsExactly(
            "Instruction %first", "Instruction %second", "Broken %third", "Instruction %fourth");
    // Only a stencil shares its type with the statement that it was cut from.
    assertThat(((Statement.Instruction) statements.get(6)).operands().get(0).type())
        .isSameAs(((Statement.Instruction) statements.get(1)).operands().get(0).type());
  }

  @Test
  void aFormThatIsKnownInABodyIsStillWrongElsewhere() {
    assertThat(read("define void @f() {\n  ret void\n}").get(1))
        .isInstanceOf(Statement.Instruction.class);
    assertThat(read("ret void")).singleElement().isInstanceOf(Statement.Broken.class);
  }

  @Test
  void aLabelThatTheGrammarReservesIsNotTakenForAnyOther() {
    read("!0 = !GenericDINode(tag: 1, operands: {!1})");
    assertThat(read("!0 = !GenericDINode(tag: 1, header: {!1})"))
        .singleElement()
        .isInstanceOf(Statement.Broken.class);
  }

  private static String another(Token token, Random random) {
    var number = "" + random.nextInt(2000);
    var name = List.of(number, "n" + number, "\"a b" + number + "\"").get(random.nextInt(3));
    return switch (token.kind()) {
      case LOCAL, GLOBAL -> token.text().charAt(0) + name;
      case METADATA_ID, GROUP -> token.text().charAt(0) + number;
      case INTEGER -> number;
      case INTEGER_TYPE -> "i" + number;
      case REAL -> number + ".5";
      case QUOTED -> "\"" + number + "\"";
      case LABEL -> name + ":";
      default -> token.text();
    };
  }

  /** Piece by piece, each with the offsets of the whole text. */
  private static List<Statement> read(String text) {
    var statements = new ArrayList<Statement>();
    var splitter = new Splitter(text, Piece.Region.TOP);
    for (var piece = splitter.next(); piece != null; piece = splitter.next()) {
      var alone = " ".repeat(piece.start()) + text.substring(piece.start(), piece.end());
      statements.addAll(StatementParser.parse(alone, piece.kind().region(), List.of(piece)));
    }
    return statements;
  }
}
