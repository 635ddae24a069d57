package dev.irlens.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The editing features, in a file that has errors. */
class EditingTest {
  private static final String MODULE =
      """
      target datalayout = "e-i64:64"
      %pair = type { i8, i64, [3 x i16] }
      $_Z4walki = comdat any
      @jump = global ptr blockaddress(@_Z4walki, %right)

      define i32 @_Z4walki(i32 %n, float %scale) #0 comdat !dbg !3 {
      entry:
        %slot = alloca %pair
        %small = icmp ult i32 %n, 4, !dbg !5
        br i1 %small, label %left, label %right
      left:
        %inLeft = call i32 @leaf(i32 %n, ptr %slot), !dbg !5
        br label %join
      right:
        %inRight = mul nsw i32 %n, 2
        CURSOR
        br label %join
      join:
        %both = phi i32 [ %inLeft, %left ], [ %inRight, %right ]
        ret i32 %both
      }

      define void @broken() {
        %bad = ad i32 1, 2
        ret void
      }

      declare i32 @leaf(i32 %depth, ptr)
      attributes #0 = { nounwind "frame-pointer"="all" }
      !1 = !DIFile(filename: "walk.c", directory: "")
      !3 = distinct !DISubprogram(name: "walk", file: !1)
      !4 = distinct !DISubprogram(name: "helper", file: !1)
      !5 = !DILocation(line: 7, column: 2, scope: !4, inlinedAt: !6)
      !6 = !DILocation(line: 20, scope: !3)
      """;

  private static final String PLAIN = MODULE.replace("  CURSOR\n", "");
  private static Editor editor;

  @BeforeAll
  static void start() {
    editor = new Editor(Map.of());
  }

  @AfterAll
  static void stop() {
    editor.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "ult i32 ‸%n | 5 | 4",
        "label ‸%right | 13 | 4",
        "alloca ‸%pair | 1 | 2",
        "call i32 ‸@leaf | 26 | 2",
        "‸#0 comdat | 27 | 2",
        "scope: ‸!3 | 29 | 3",
        "‸$_Z4walki | 2 | 1",
        "@_Z4walki, ‸%right | 13 | 4"
      })
  void findsDefinitionsAndReferences(String place, int line, int count) {
    var buffer = editor.open(PLAIN);
    assertThat(buffer.at("definition", place).at("/0/range/start/line").asInt()).isEqualTo(line);
    assertThat(buffer.at("references", place, "context", Map.of("includeDeclaration", true)))
        .hasSize(count);
    assertThat(buffer.at("documentHighlight", place)).hasSize(count);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      value = {
        "ret i32 ‸%both ¦ Type `i32`", "alloca ‸%pair ¦ Size 24, alignment 8",
            "alloca ‸%pair ¦ | 2 | 16 | 6 | `[3 x i16]` |", "‸[3 x i16] ¦ Size 6, alignment 2",
            "‸#0 comdat ¦ \"frame-pointer\"=\"all\"",
        "4, ‸!dbg ¦ `walk.c:7:2` in `helper`", "4, !dbg ‸!5 ¦ inlined at `walk.c:20` in `walk`",
            "‸join: ¦ Predecessors: `%left`, `%right`", "‸mul nsw ¦ LangRef.html#mul-instruction",
            "mul ‸nsw ¦ overflows as signed",
        "‸nounwind ¦ never throws"
      })
  void hovers(String place, String expected) {
    assertThat(editor.open(PLAIN).hover(place)).contains(expected);
  }

  @Test
  void demanglesAndKeepsNamesAsText() {
    var buffer =
        editor.open(
            "declare void @_Z4walki()\ndeclare void @_RNvC5crate4walk()\ndefine void @f(i8 %\"```\\0A[x](command:y)\") {\n  ret void\n}\n");
    buffer.settled();
    assertThat(buffer.hover("@_Z4")).contains("walk(int)");
    assertThat(buffer.hover("@_RN")).contains("crate::walk");
    assertThat(buffer.hover("%\"`")).startsWith("````llvm\ni8 %\"```\\0A[x](command:y)\"\n````");
  }

  @Test
  void explainsEveryInstruction() {
    var offered = completions("‸");
    var instructions = offered.subList(0, dev.irlens.model.ir.Opcode.values().length);
    assertThat(instructions)
        .allMatch(item -> item.at("/documentation/value").asText().contains("-instruction)"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "%x = lo‸ | load | store",
        "%x = add ‸ | i32 nsw %pair | exact",
        "%x = add i32 ‸ | %inRight %n | %inLeft %both %scale %small",
        "%x = fadd fast float 1.0, %‸ | %scale | %n",
        "br label %‸ | %left %join | %entry %n",
        "%x = icmp ‸ | slt | olt",
        "call i32 @‸ | @leaf @llvm.ctpop | @jump",
        "call i32 @leaf(i32 1, ptr noundef ‸ | %slot @jump null | %n",
        "call void @broken() ‸ | nounwind | %n",
        "; add ‸ | | i32",
        "%x = zext i32 %n ‸ | to | %n i64 poison",
        "%x = fcmp fast ‸ | olt | float slt",
        "%x = icmp samesign ‸ | ult | i32 olt",
        "%x = atomicrmw ‸ | xchg umax | nsw",
        "%x = atomicrmw add ptr %slot, i32 1 ‸ | seq_cst syncscope | %n",
        "%x = ta‸ | tail | store"
      })
  void completesWhatFitsThePlace(String line, String offered, String absent) {
    var labels = completions(line).stream().map(item -> item.path("label").asText()).toList();
    assertThat(labels)
        .containsAll(offered == null ? List.of() : List.of(offered.split(" ")))
        .doesNotContain(absent.split(" "));
  }

  @Test
  void helpsWithSignatures() {
    var help =
        editor
            .open(MODULE.replace("CURSOR", "call i32 @leaf(i32 add (i32 1, i32 2), "))
            .at("signatureHelp", "i32 2), ‸");
    assertThat(help.at("/signatures/0/label").asText() + help.path("activeParameter"))
        .isEqualTo("i32 @leaf(i32 %depth, ptr)1");
    assertThat(
            editor
                .open(MODULE.replace("CURSOR", "call void @llvm.memset.p0.i64("))
                .at("signatureHelp", "p0.i64(‸")
                .at("/signatures/0/parameters"))
        .hasSize(4);
  }

  @Test
  void givesTheStructure() {
    var buffer = editor.open(PLAIN);
    assertThat(buffer.request("documentSymbol").findValuesAsText("name"))
        .containsExactly(
            "%pair",
            "$_Z4walki",
            "@jump",
            "@_Z4walki",
            "entry",
            "left",
            "right",
            "join",
            "@broken",
            "@leaf",
            "#0");
    assertThat(editor.request("workspace/symbol", Map.of("query", "brkn")).findValuesAsText("name"))
        .containsOnly("@broken");
    var leaf = buffer.at("prepareCallHierarchy", "i32 ‸@leaf").get(0);
    var caller = editor.request("callHierarchy/incomingCalls", Map.of("item", leaf)).at("/0/from");
    assertThat(editor.request("callHierarchy/outgoingCalls", Map.of("item", caller)).at("/0/to"))
        .isEqualTo(leaf);
    assertThat(
            buffer
                .request("foldingRange")
                .valueStream()
                .map(fold -> fold.path("startLine") + "-" + fold.path("endLine")))
        .containsExactly("5-18", "6-9", "10-12", "13-15", "16-18", "21-23", "28-32");
    var selection =
        buffer
            .request(
                "selectionRange",
                "positions",
                List.of(buffer.position(buffer.offset("[ %in‸Left"))))
            .get(0);
    assertThat(
            selection.findValues("range").stream()
                .map(range -> range.at("/start/line") + ":" + range.at("/start/character")))
        .containsExactly("17:20", "17:18", "17:2", "16:0", "5:0", "0:0");
    assertThat(
            editor
                .open("%t = type i8 ; 😀 c\n@g = global %t 1")
                .request("semanticTokens/full")
                .path("data")
                .toString())
        .isEqualTo(
            "[0,0,2,2,0,0,5,4,0,0,0,5,2,1,0,0,3,6,12,0,1,0,2,4,0,0,5,6,0,0,0,7,2,2,0,0,3,1,10,0]");
  }

  @Test
  void renames() {
    var buffer = editor.open(PLAIN);
    assertThat(renamed(buffer, "‸right:", "other way"))
        .isEqualTo(PLAIN.replace("%right", "%\"other way\"").replace("right:", "\"other way\":"));
    assertThat(renamed(buffer, "i32 ‸@_Z4walki", "@run"))
        .isEqualTo(PLAIN.replace("@_Z4walki", "@run").replace("#0 comdat", "#0 comdat($_Z4walki)"));
    assertThat(renamed(buffer, "‸!4 =", "40")).isEqualTo(PLAIN.replace("!4", "!40"));
    assertThat(
            Editor.await(
                    editor.ask(
                        "textDocument/rename",
                        buffer.params(
                            "position",
                            buffer.position(buffer.offset("%small")),
                            "newName",
                            "slot")))
                .at("/error/message")
                .asText())
        .contains("already defined");
    assertThat(
            renamed(
                editor.open("define i8 @f(i8 %0) {\n  br label %2\n  ret i8 %0\n}"), "i8 ‸%0", "x"))
        .isEqualTo("define i8 @f(i8 %x) {\n  br label %1\n  ret i8 %x\n}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "Change to %count | ret i32 ‸%cuont | ret i32 %count",
        "Change to load | %a = ‸lod i32, ptr null/ret i32 %a | %a = load i32, ptr null/ret i32 %a",
        "Declare @g | %a = call i32 ‸@g(i8 1, ptr null)/ret i32 %a | %a = call i32 @g(i8 1, ptr null)/ret i32 %a/}//declare i32 @g(i8, ptr)",
        "Add the missing phi | e: br i1 true, label %a, label %b/a: br label %b/b: ‸%p = phi i32 [ 0, %e ], !x !{}/ret i32 %p | [ 0, %e ], [ poison, %a ], !x",
        "Renumber | %1 = add i32 1, 2/‸%1 = add i32 %1, 3/%2 = add i32 5, 4/ret i32 %2 | %1 = add i32 1, 2/%2 = add i32 %1, 3/%3 = add i32 5, 4/ret i32 %3",
        "Name all | ‸add i32 1, 2/br label %2/ret i32 %1 | bb0:/%add1 = add i32 1, 2/br label %bb2/bb2:/ret i32 %add1",
        "Delete %1 with its stores | ‸%1 = alloca i8/%2 = getelementptr i8, ptr %1, i8 0/store i8 1, ptr %2/br label %3/ret i32 0 | {/br label %1/ret i32 0",
        "Delete %a | ‸%a = add i32 %count, 2/%b = add i32 %count, 3/ret i32 %b/uselistorder i32 %count, { 1, 0 } | {/%b = add i32 %count, 3/ret i32 %b/}",
        "Delete %a with its dead users | ‸%a = add i32 1, 2/%b = add i32 %a, 2/ret i32 0 | {/ret i32 0",
      })
  void fixes(String title, String body, String expected) {
    var buffer =
        editor.open(
            "define i32 @f(i32 %count) {\n" + body.replace("‸", "").replace('/', '\n') + "\n}\n");
    var fixed = buffer.fixed(body.replace('/', '\n'), title);
    assertThat(fixed).contains(expected.replace('/', '\n'));
    assertThat(editor.open(fixed).settled()).noneMatch(each -> each.path("severity").asInt() == 1);
  }

  @Test
  void convertsCoroEndBothWays() {
    Needs.tool("opt-22");
    var old =
        Run.read(Run.COROUTINE)
            .replace(
                "  call i1 @llvm.coro.end(ptr %handle, i1 false, token none)\n  ret ptr %handle",
                "  %0 = call i1 @llvm.coro.end(ptr %handle, i1 false, token none)\n  %1 = select i1 %0, ptr null, ptr %handle\n  ret ptr %1");
    var undeclared = Run.read(Run.COROUTINE).replaceAll("declare .* @llvm.*", "");
    try (var latest = new Editor(Map.of("llvm", "22"));
        var bundled = new Editor(Map.of("llvm", "bundled"))) {
      for (var text : List.of(old, undeclared)) {
        var buffer = latest.open(text);
        assertThat(buffer.settledCodes()).containsExactly("coroutine");
        assertThat(
                latest
                    .open(buffer.fixed("call i1 @llvm.coro.end", "Make llvm.coro.end return void"))
                    .settled())
            .isEmpty();
      }
      var buffer =
          bundled.open(undeclared.replace("call i1 @llvm.coro.end", "call void @llvm.coro.end"));
      assertThat(buffer.settledCodes()).containsExactly("coroutine");
      assertThat(
              bundled
                  .open(buffer.fixed("call void @llvm.coro.end", "Make llvm.coro.end return i1"))
                  .settled())
          .isEmpty();
    }
  }

  @Test
  void formatsAndKeepsComments() {
    var buffer =
        editor.open(
            "  define i8 @f( i8 %a ,i8 %b ){  \n   ; CHECK:  x ,y\n top:\n%c=add   i8 %a,%b   ;  why\n\tret i8 %c\n  }\n");
    assertThat(buffer.with(buffer.request("formatting", "options", Map.of())))
        .isEqualTo(
            "define i8 @f(i8 %a, i8 %b) {\n   ; CHECK:  x ,y\ntop:\n  %c = add i8 %a, %b   ;  why\n  ret i8 %c\n}\n");
  }

  @Test
  void formattingIndentsTheCasesOfASwitch() {
    var text =
        "define void @f(i8 %a) {\nswitch i8 %a, label %end [\ni8 0, label %end\n]\nend:\nret void\n}\n";
    var buffer = editor.open(text);
    assertThat(buffer.with(buffer.request("formatting", "options", Map.of())))
        .contains("\n  switch i8 %a, label %end [\n    i8 0, label %end\n  ]\nend:");
  }

  @Test
  void formattingLeavesTheOdditiesOfLlvmsPrinting() {
    var printed =
        "define avr_intrcc  void @f() #0 {\n  ret void\n\ndead:\n  %p = phi i32 \n  ret void\n}\nattributes #0 = { allocsize(0,1) vscale_range(1,16) }\n";
    assertThat(editor.open(printed).request("formatting", "options", Map.of())).isEmpty();
  }

  private static String renamed(Buffer buffer, String place, String name) {
    return buffer.with(buffer.at("rename", place, "newName", name));
  }

  private static List<JsonNode> completions(String line) {
    return editor
        .open(MODULE.replace("CURSOR", line.replace("‸", "")))
        .at("completion", "%n, 2\n  " + line)
        .path("items")
        .valueStream()
        .toList();
  }
}
