package dev.irlens.tests;

import static dev.irlens.tests.MirCheckTest.SUM;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Streams;
import dev.irlens.server.features.Highlighting;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Machine IR in an editor, on text that is not saved. */
class MirEditingTest {
  private static Editor editor;

  @BeforeAll
  static void start() {
    Needs.tool("llc-22");
    editor = new Editor(Map.of("llvm", "22"));
  }

  @AfterAll
  static void stop() {
    if (editor != null) {
      editor.close();
    }
  }

  @Test
  void findingsFollowTheTypingAndTheOtherFunctionsKeepTheirs() {
    var buffer = editor.open(SUM.replace("%4, %4, impl", "%4, $eax, impl"));
    assertThat(lines(buffer.settled())).containsExactly(58);
    buffer.replace("    %4 = DEC32r %9, implicit-def $eflags", "\n    %4 = DEC32r %9");
    assertThat(lines(buffer.next(first -> true).diagnostics())).containsExactly(59);
    assertThat(lines(buffer.settled())).containsExactly(41, 59);
    buffer.become(buffer.fixed("DEC32r ‸%9", "Add implicit-def $eflags"));
    assertThat(buffer.text()).contains("DEC32r %9, implicit-def $eflags\n");
    assertThat(lines(buffer.settled())).containsExactly(59);
    buffer.replace("$eax, impl", "%4, impl");
    assertThat(buffer.next(first -> true).diagnostics()).isEmpty();

    buffer.replace("stack:", "frameInfo:\n  savePoint: ''\nstack:").settled();
    assertThat(printed(buffer.fixed("savePoint: ‸", "Change to []"))).isEqualTo(printed(SUM));
  }

  @Test
  void theEmbeddedModuleHasTheModelAndItsFixesKeepTheYamlWhole() {
    var buffer =
        editor.open(SUM.replace("    ret void", "    call void @ext(i32 1)\n    ret void"));
    assertThat(buffer.settledCodes()).containsExactly("undefined");
    assertThat(printed(buffer.fixed("@ext", "Declare"))).contains("declare void @ext(i32)");
    assertThat(buffer.hover("alloca i32")).contains("stack");
    assertThat(buffer.request("formatting", "options", Map.of("tabSize", 2, "insertSpaces", true)))
        .isEmpty();
  }

  @Test
  void namesLeadToTheirDefinitionsAndUses() {
    var buffer = editor.open(SUM);
    Map.of(
            "COPY ‸%4",
            40,
            "JCC_1 %bb.5.‸loop",
            38,
            "%stack.0.slot",
            30,
            "%ir.slot",
            7,
            "$noreg, ‸@total",
            3,
            "name: ‸sum",
            5,
            "'‸%7'",
            35)
        .forEach(
            (place, line) ->
                assertThat(lines(buffer.at("definition", place))).as(place).containsExactly(line));
    assertThat(lines(buffer.at("references", "COPY ‸%4"))).containsExactly(26, 39, 40, 45, 46);
    assertThat(lines(buffer.at("references", "%slot"))).containsExactly(7, 30, 36, 36);
    assertThat(buffer.at("documentHighlight", "%wide").findValuesAsText("kind"))
        .containsExactly("3", "2");
    assertThat(buffer.request("documentSymbol").findValuesAsText("name"))
        .containsSubsequence(
            "IR module",
            "@total",
            "@sum",
            "sum",
            "bb.0.entry",
            "bb.5.loop",
            "bb.2.done",
            "bb.3",
            "other");
    assertThat(
            buffer
                .request("foldingRange")
                .valueStream()
                .map(fold -> fold.path("startLine") + "-" + fold.path("endLine")))
        .contains("1-18", "21-50", "37-40");
    assertThat(buffer.at("completion", "JCC_1 %bb‸").findValuesAsText("label"))
        .containsExactly("%bb.0", "%bb.5", "%bb.2", "%bb.3");
  }

  @Test
  void eachKindOfTokenHasItsColour() {
    var buffer = editor.open(SUM);
    var data = buffer.request("semanticTokens/full").path("data");
    var kinds = new HashMap<String, String>();
    var text = SUM.lines().toList();
    for (int i = 0, line = 0, column = 0; i < data.size(); i += 5) {
      line += data.get(i).asInt();
      column = data.get(i + 1).asInt() + (data.get(i).asInt() == 0 ? column : 0);
      var token = text.get(line).substring(column, column + data.get(i + 2).asInt());
      kinds.put(token, Highlighting.Kind.values()[data.get(i + 3).asInt()].name());
    }
    assertThat(kinds)
        .containsAllEntriesOf(
            Map.of(
                "DEC32r",
                "KEYWORD",
                "%wide",
                "VARIABLE",
                "gr64",
                "TYPE",
                "%bb.5.loop",
                "LABEL",
                "$eflags",
                "PARAMETER",
                "alloca",
                "KEYWORD",
                "CHECK:",
                "KEYWORD",
                "tracksRegLiveness",
                "PROPERTY",
                text.get(0),
                "COMMENT"));
  }

  @Test
  void hoversAndTheGraphHaveTheEdgesThatOnlyLlcKnows() {
    var buffer = editor.open(SUM);
    buffer.settled();
    assertThat(buffer.hover("COPY ‸%4"))
        .contains("%4 = DEC32r %9", "Class `gr32`", "`bb.5.loop`, on line 40");
    assertThat(buffer.hover("COPY ‸%wide")).contains("Class `gr64`");
    assertThat(buffer.hover("bb.5.loop:")).contains("Predecessors: `bb.0.entry`, `bb.5.loop`");
    assertThat(buffer.hover("bb.3:")).contains("No block branches here.").doesNotContain("fall");
    assertThat(buffer.hover("%stack.0")).contains("size `4`");
    assertThat(buffer.hover("%ir.slot")).contains("%slot = alloca i32");
    assertThat(edges(buffer)).containsExactlyInAnyOrder("0>1", "1>1", "1>2");

    buffer.replace("RET 0, $eax", "RET 0, $nothing").settled();
    assertThat(buffer.hover("bb.3:")).contains("`bb.2.done` may fall through to `bb.3`");
    assertThat(edges(buffer)).contains("1>1", "2>3may fall through");
  }

  @Test
  void renamingAndRenumberingLeaveTheCodeAsItWas() {
    var buffer = editor.open(SUM);
    var before = printed(SUM);
    var registers = buffer.fixed("name: sum", "Renumber virtual registers");
    assertThat(registers)
        .contains("virtual-reg: '%0'", "%1:gr32 = PHI %0, %bb.0, %2, %bb.5", "%4:gr64 = MOV64ri");
    var blocks = buffer.fixed("name: sum", "Renumber blocks");
    assertThat(blocks).contains("bb.1.loop:", "%4, %bb.1\n", "JCC_1 %bb.1.loop");
    assertThat(
            List.of(
                registers,
                blocks,
                renamed(buffer, "%7 = ", "12"),
                renamed(buffer, "%stack.0", "3")))
        .allSatisfy(text -> assertThat(printed(text)).isEqualTo(before))
        .doesNotContain(SUM);
    assertThat(printed(renamed(buffer, "COPY ‸%4", "left")))
        .contains("%left:gr32 = DEC32r", "COPY %left");
    Map.of(
            "%ir.slot",
            "slot",
            "%stack.0",
            "slot",
            "bb.5.loop:",
            "loop",
            "‸%done",
            "done",
            "@total",
            "total",
            "name: ‸other",
            "other")
        .forEach(
            (place, old) ->
                assertThat(printed(renamed(buffer, place, old.toUpperCase(Locale.ROOT))))
                    .as(place)
                    .isEqualTo(
                        before.replaceAll("\\b" + old + "\\b", old.toUpperCase(Locale.ROOT))));
    assertThat(refusal(buffer, "%9:", "4")).contains("in use");
    assertThat(refusal(buffer, "%7 = ", "count")).contains("numbers only");
    var flagged = editor.open(SUM.replace("preferred-register: ''", "flags: [ WWM_REG ]"));
    assertThat(refusal(flagged, "COPY ‸%4", "left")).contains("numbers only");
    assertThat(refusal(buffer.replace("liveins:\n  - {", "liveins:\n  - {{"), "%9:", "20"))
        .contains("YAML");
  }

  @Test
  void aBlockWithoutALabelIsNotTakenForItsFirstInstruction() {
    var buffer =
        editor.open(
            SUM.replace("    ret void", "    %a = alloca i8\n    ret void")
                .replace("  bb.0:", "  bb.0 (%ir-block.0):"));
    assertThat(buffer.hover("%ir-block.0")).contains("starts on line 18").doesNotContain("alloca");
  }

  @Test
  void pressureIsHintedAtEachInstruction() {
    var buffer = editor.open(MirCheckTest.KERNEL);
    buffer.settled();
    var all = Map.of("start", buffer.position(0), "end", buffer.position(buffer.text().length()));
    Editor.eventually("hints", () -> !buffer.request("inlayHint", "range", all).isEmpty());
    assertThat(buffer.request("inlayHint", "range", all).findValuesAsText("label"))
        .hasSize(6)
        .contains("5 VGPRs, 1 AGPR, 1 SGPR (peak)");
    assertThat(buffer.command("pressure", "function", "wide").path("peakLine").asInt())
        .isEqualTo(11);
  }

  private static String renamed(Buffer buffer, String place, String name) {
    return buffer.with(buffer.at("rename", place, "newName", name));
  }

  private static String refusal(Buffer buffer, String place, String name) {
    var params = buffer.params("position", buffer.position(buffer.offset(place)), "newName", name);
    return Editor.await(editor.ask("textDocument/rename", params)).at("/error/message").asText();
  }

  private static List<String> edges(Buffer buffer) {
    return buffer
        .command("graph", "position", buffer.position(buffer.offset("DEC32r")))
        .path("edges")
        .valueStream()
        .map(edge -> edge.path("from") + ">" + edge.path("to") + edge.path("label").asText())
        .toList();
  }

  /** Counting from 1. */
  private static List<Integer> lines(Iterable<JsonNode> places) {
    return Streams.stream(places).map(each -> each.at("/range/start/line").asInt() + 1).toList();
  }

  private static String printed(String text) {
    return Run.of(new ProcessBuilder("llc-22", "-mtriple=x86_64", "-x=mir", "-run-pass=none"), text)
        .ok()
        .out();
  }
}
