package dev.irlens.model;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.irlens.model.check.Checks;
import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Edit;
import dev.irlens.model.document.Memo;
import dev.irlens.model.document.Placed;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.ir.Statement;
import dev.irlens.model.syntax.Lexer;
import dev.irlens.model.syntax.StatementParser;
import dev.irlens.model.syntax.Token;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class IncrementalModelTest {
  private static final List<String> FRAGMENTS =
      List.of(
          "",
          "",
          " ",
          "\n",
          "\r\n",
          "\r",
          "\"",
          "{",
          "}",
          "(",
          ")",
          ";",
          "/*",
          "*/",
          "%x = ",
          "@walk",
          "define void @g() {\n",
          "ret void\n}\n",
          "label:",
          "add",
          "%pair = type i8\n",
          "!0 = !{}\n",
          "\uD83D\uDE00",
          ",");

  @Property(tries = 60, seed = "1")
  void afterAnyEditsTheModelEqualsAFreshOne(@ForAll long seed) {
    var random = new Random(seed);
    var text = Samples.MODULE + longFunction(random.nextInt(120));
    var snapshot = Snapshot.of(text);
    for (int step = 0; step < 10; step++) {
      Checks.run(snapshot);
      int start = random.nextInt(text.length() + 1);
      int end =
          Math.min(
              text.length(),
              start + (random.nextInt(8) == 0 ? random.nextInt(900) : random.nextInt(4)));
      int from = random.nextInt(text.length() + 1);
      var inserted =
          random.nextInt(6) == 0
              ? text.substring(from, Math.min(text.length(), from + random.nextInt(400)))
              : FRAGMENTS.get(random.nextInt(FRAGMENTS.size()));
      text = text.substring(0, start) + inserted + text.substring(end);
      snapshot = snapshot.replace(new Span(start, end), inserted);

      var fresh = Snapshot.of(text);
      assertThat(snapshot.text().toString()).isEqualTo(text);
      assertThat(snapshot.text().lineCount()).isEqualTo(text.split("\r\n|\r|\n", -1).length);
      assertThat(outline(snapshot.statements())).isEqualTo(outline(fresh.statements()));
      assertThat(Checks.run(snapshot)).isEqualTo(Checks.run(fresh));
    }
  }

  @Test
  void aDefinitionThatChangesIsFeltOnlyWhereItIsUsed() {
    var text =
        """
        %inner = type i32
        %outer = type { %inner }
        declare void @callee()
        define i32 @typed(%outer %pair) {
          %field = extractvalue %outer %pair, 0
          ret i32 %field
        }
        define void @caller() {
          call void @callee()
          ret void
        }
        define void @bystander() {
          ret void
        }
        """;
    var searched = new ArrayList<String>();
    var memos =
        Stream.of(Memo.Basis.NAMES, Memo.Basis.TYPES)
            .map(
                basis ->
                    new Memo<Boolean>(
                        basis,
                        (section, snapshot) -> {
                          Optional.ofNullable(section.functionName())
                              .ifPresent(name -> searched.add(basis + " " + name.name()));
                          return Optional.empty();
                        }))
            .toList();
    var first = Snapshot.of(text);
    assertThat(Checks.run(first)).isEmpty();
    memos.forEach(memo -> first.forEachFound(memo, (part, found) -> {}));
    searched.clear();

    var next =
        first.apply(
            List.of(
                Edit.insert(text.indexOf("32"), "1"),
                Edit.insert(text.indexOf("callee"), "other_")));
    memos.forEach(memo -> next.forEachFound(memo, (part, found) -> {}));
    assertThat(searched).containsExactly("NAMES @caller", "TYPES @typed");
    assertThat(Checks.run(next))
        .extracting(Diagnostic::code)
        .containsExactly(Code.TYPE, Code.UNDEFINED);
  }

  @Test
  void chunksGiveWhatOneParseOfTheWholeFileGives() {
    var text = Samples.MODULE + longFunction(200);
    var whole =
        StatementParser.parseModule(text).orElseThrow().stream()
            .map(statement -> new Placed(statement, 0));
    assertThat(outline(Snapshot.of(text).statements())).isEqualTo(outline(whole));
    assertThat(Checks.run(Snapshot.of(text))).isEmpty();
  }

  @Test
  void aLongTextIsSplitAlikeAlsoWhereACommentLooksLikeCode() {
    var many =
        IntStream.range(0, 25_000)
            .mapToObj(
                i ->
                    i % 2 == 0
                        ? "@g" + i + " = global i32 123456789\n"
                        : "define void @f" + i + "() {\n  ret void\n}\n")
            .collect(joining());
    for (var text : List.of(many, "/*" + many + "*/" + Samples.MODULE)) {
      var typed = Snapshot.of("").replace(new Span(0, 0), text);
      assertThat(outline(Snapshot.of(text).statements()))
          .isNotEmpty()
          .isEqualTo(outline(typed.statements()));
    }
  }

  @Test
  void aLongConstantKeepsItsNamesAndItsErrors() {
    var table =
        IntStream.range(0, 3000)
            .mapToObj(i -> "%t { ptr @table, i32 " + i + " }")
            .collect(joining(", ", "%t = type { ptr, i32 }\n@table = global [3000 x %t] [", "]\n"));
    var whole =
        StatementParser.parseModule(table).orElseThrow().stream()
            .map(statement -> new Placed(statement, 0));
    assertThat(outline(Snapshot.of(table).statements())).isEqualTo(outline(whole));
    assertThat(Checks.run(Snapshot.of(table.replace("i32 700 ", "i32 ? "))))
        .singleElement()
        .matches(error -> error.span().start() == table.indexOf("700 }"));
  }

  @Test
  void anEditParsesOnlyItsOwnChunk() {
    var before = Snapshot.of(longFunction(2000));
    int middle = before.text().toString().indexOf("%v1000 = ");
    var after = before.replace(new Span(middle, middle), "%new = add i32 1, 2\n  ");
    var fresh = new HashSet<>(after.functions().get(0).section().chunks());
    before.functions().get(0).section().chunks().forEach(fresh::remove);
    assertThat(fresh.stream().mapToInt(chunk -> chunk.pieces().size()).sum()).isBetween(1, 100);
  }

  @Property(tries = 200, seed = "2")
  void aFaultAtARandomPlaceIsReportedThereAndOnce(@ForAll long seed) {
    var random = new Random(seed);
    var clean = Snapshot.of(Samples.MODULE);
    var spots = new ArrayList<Edit>();
    clean
        .statements()
        .forEach(
            placed -> {
              if (placed.statement() instanceof Statement.Instruction inst) {
                spots.add(Edit.insert(inst.opcodeSpan().end() + placed.base(), "q"));
                spots.add(Edit.insert(inst.span().end() + placed.base(), " ?"));
                inst.operands().stream()
                    .filter(
                        operand ->
                            operand.name() != null && operand.name().spelling().matches("[a-z]+"))
                    .forEach(operand -> spots.add(Edit.insert(operand.end() + placed.base(), "z")));
              }
            });
    var fault = spots.get(random.nextInt(spots.size()));
    var broken = clean.apply(List.of(fault));
    assertThat(Checks.run(broken))
        .as("%s", fault)
        .singleElement()
        .satisfies(
            error ->
                assertThat(broken.text().position(error.span().start()).line())
                    .isEqualTo(broken.text().position(fault.span().start()).line()));
  }

  @Property(tries = 300, seed = "3")
  void anySoupOfTokensIsCheckedWithoutAFault(@ForAll long seed) {
    var random = new Random(seed);
    var tokens =
        Lexer.tokens(Samples.MODULE).stream()
            .map(Token::text)
            .collect(Collectors.toCollection(ArrayList::new));
    for (int i = 0; i < 1 + random.nextInt(6); i++) {
      tokens.set(random.nextInt(tokens.size()), tokens.get(random.nextInt(tokens.size())));
    }
    var text = String.join(random.nextBoolean() ? " " : "\n", tokens);
    assertThat(Checks.run(Snapshot.of(text)))
        .allMatch(error -> new Span(0, text.length()).contains(error.span()));
  }

  private static String longFunction(int length) {
    return IntStream.range(0, length)
        .mapToObj(i -> "  %v" + (i + 1) + " = add i32 %v" + i + ", 1\n")
        .collect(joining("", "define i32 @long(i32 %v0) {\n", "  ret i32 %v" + length + "\n}\n"));
  }

  private static List<String> outline(Stream<Placed> statements) {
    return statements
        .map(
            placed ->
                placed.statement().getClass().getSimpleName()
                    + placed.span()
                    + placed.statement().refs().stream()
                        .map(ref -> ref.name() + "" + ref.role() + placed.span(ref))
                        .toList())
        .toList();
  }
}
