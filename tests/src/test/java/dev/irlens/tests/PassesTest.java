package dev.irlens.tests;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The list of passes, an instruction's history, and the origin of a line of output. */
class PassesTest {
  private static final String MODULE =
      """
      target triple = "x86_64-unknown-linux-gnu"
      define internal i32 @scale(i32 %x, i32 %k) noinline {
        %square = mul i32 %k, %k
        %scaled = mul i32 %x, %square
        ret i32 %scaled
      }
      define internal i32 @next(i32 %x) {
        %one.more = add i32 %x, 1
        ret i32 %one.more
      }
      define i32 @fill(i32 %x, ptr %p) {
      entry:
        %a = call i32 @scale(i32 %x, i32 3)
        %b = call i32 @next(i32 %a)
        br label %loop
      loop:
        %i = phi i32 [0, %entry], [%n, %loop]
        %q = getelementptr i32, ptr %p, i32 %i
        store volatile i32 %b, ptr %q
        %n = add i32 %i, 1
        %again = icmp ult i32 %n, 3
        br i1 %again, label %loop, label %end
      end:
        ret i32 %b
      }
      define i32 @choose(i1 %0, i32 %1, i32 %2) {
        %4 = mul i32 %1, 8
        br i1 %0, label %5, label %6
      5:
        br label %6
      6:
        %7 = phi i32 [%4, %5], [%2, %3]
        ret i32 %7
      }
      define void @hoist(ptr %p, i32 %x, i32 %y, i32 %count) {
      entry:
        br label %loop
      loop:
        %i = phi i32 [0, %entry], [%n, %loop]
        %product = mul i32 %x, %y
        store volatile i32 %product, ptr %p
        %n = add i32 %i, 1
        %again = icmp ne i32 %n, %count
        br i1 %again, label %loop, label %end
      end:
        ret void
      }
      """;

  @ParameterizedTest
  @ValueSource(strings = {"22", "19", "bundled"})
  void theListIsThatOfTheWholeModule(String llvm) {
    try (var editor = editor(llvm)) {
      var buffer = editor.open(MODULE);
      assertThat(names(list(buffer, "scale"), "opt")).startsWith("IPSCCPPass");

      var inlined = list(buffer, "next").path("passes");
      assertThat(inlined).noneMatch(pass -> pass.path("tool").asText().equals("llc"));
      assertThat(inlined.get(inlined.size() - 1).path("deletes").asBoolean()).isTrue();

      // A pass that deletes its loop prints no dump.
      var fill = list(buffer, "fill");
      var unroll = Run.with(fill, "passes", "pass", "LoopFullUnrollPass").get(0);
      var diff = buffer.command("passDiff", "function", "fill", "step", unroll.path("step"));
      assertThat(diff.path("before").asText()).containsOnlyOnce("store volatile");
      assertThat(diff.path("after").asText().split("store volatile", -1)).hasSize(4);
      assertThat(names(fill, "llc")).anyMatch(name -> name.contains("Instruction Selection"));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"22", "19", "bundled"})
  void aHistoryTellsWhatEachPassDidAndWhere(String llvm) {
    try (var editor = editor(llvm)) {
      var buffer = editor.open(MODULE);
      assertThat(sentences(history(buffer, "%square =")))
          .containsExactly("IPSCCPPass replaces %square by `i32 9`");
      assertThat(sentences(history(buffer, "%4 =")))
          .anyMatch(each -> each.matches("InstCombinePass replaces %4 by `%\\d = shl i32 %1, 3`"));
      assertThat(sentences(history(buffer, "%7 =")).get(0))
          .matches("SimplifyCFGPass replaces %7 by `%\\S+ = select i1 %0.*");
      assertThat(history(buffer, "br i1 %0").path("survives").asBoolean()).isFalse();
      assertThat(history(buffer, "%one.more =").path("verdict").asText())
          .isEqualTo("It survives in @fill.");

      var hoisted = history(buffer, "%product =");
      assertThat(hoisted.path("survives").asBoolean()).isTrue();
      var move = Run.with(hoisted, "events", "kind", "moved").get(0);
      assertThat(move.path("pass").asText()).isEqualTo("LICMPass");
      var diff = buffer.command("passDiff", "function", "hoist", "step", move.path("step"));
      assertThat(diff.path("pass").asText()).isEqualTo("LICMPass");
      assertThat(line(diff, "before", move.path("lineBefore"))).contains("%product = mul");
      assertThat(line(diff, "after", move.path("lineAfter"))).contains("%product = mul");
    }
  }

  /** irlens gives llc only that kernel's part of the module. */
  @Test
  void aKernelsMachinePassesAreThoseOfLlcOnTheWholeModule() {
    Needs.tool("llc-22");
    var text = Run.read(Workloads.get("gemm-amdgcn.ll"));
    var optimised = Run.of(new ProcessBuilder("opt-22", "-O2", "-mcpu=gfx1100", "-S"), text).ok();
    var llc = "llc-22 -mcpu=gfx1100 -filetype=null -print-changed -filter-print-funcs=gemm_spills";
    var log = Run.of(new ProcessBuilder(llc.split(" ")), optimised.out()).ok().err();
    var dumps =
        Pattern.compile(
                "(?ms)^\\*{3} IR Dump After ([^\\n]*) on gemm_spills \\*{3}\\n(.*?^# End machine[^\\n]*\\n)")
            .matcher(log)
            .results()
            .map(dump -> dump.group(1) + "\n" + dump.group(2).replaceAll("!\\d+", "!"))
            .toList();
    try (var editor = editor("22")) {
      var passes = editor.open(text).command("passes", "function", "gemm_spills").path("passes");
      var listed =
          passes
              .valueStream()
              .filter(pass -> pass.path("machine").asBoolean())
              .map(pass -> pass.path("pass").asText() + "\n" + pass.path("after").asText())
              .map(dump -> dump.replaceAll("!\\d+", "!"))
              .toList();
      assertThat(listed).hasSizeGreaterThan(20).hasSameSizeAs(dumps);
      for (int i = 0; i < dumps.size(); i++) {
        assertThat(listed.get(i)).isEqualTo(dumps.get(i));
      }
    }
  }

  @Test
  void aLineOfOutputLeadsToThePassThatMadeIt() {
    try (var editor = editor("22")) {
      var buffer = editor.open(MODULE);
      assertThat(maker(buffer, "ir", " = shl ")).isEqualTo("InstCombinePass");
      assertThat(maker(buffer, "ir", " = select ")).isEqualTo("SimplifyCFGPass");
      assertThat(maker(buffer, "ir", "%product = mul")).isEmpty();
      assertThat(maker(buffer, "asm", "pushq")).startsWith("Prologue/Epilogue");
      assertThat(maker(buffer, "asm", "imull")).contains("Instruction Selection");

      var spilling = editor.open(Run.read(Run.example("spill.ll")));
      assertThat(maker(spilling, "asm", "Folded Spill")).startsWith("Greedy");
    }
  }

  /** The arms are hoisted under the line of the branch, and the slot's loads get other names. */
  @Test
  void whatIsOnlyMovedOrGetsOtherOperandsIsStillTheUsers() {
    try (var editor = editor("22")) {
      var buffer =
          editor.open(
              """
              define i32 @f(i32 %0, i32 %1, i1 %2) {
                %4 = alloca i32
                br i1 %2, label %5, label %7
              5:
                %6 = xor i32 %0, %1
                store i32 %6, ptr %4
                br label %9
              7:
                %8 = and i32 %0, %1
                store i32 %8, ptr %4
                br label %9
              9:
                %10 = load i32, ptr %4
                %11 = mul i32 %10, %1
                ret i32 %11
              }
              """);
      assertThat(history(buffer, "%6 =").path("verdict").asText())
          .matches("It survives as `%\\d = xor .*");
      assertThat(maker(buffer, "ir", " = mul ")).isEmpty();
    }
  }

  @Test
  void aCloneStartsWithThePassThatMadeIt() {
    try (var editor = editor("bundled")) {
      var coroutine = editor.open(Run.read(Run.COROUTINE));
      var ramp =
          coroutine
              .command(
                  "passList", "position", coroutine.position(coroutine.offset("presplitcoroutine")))
              .path("function")
              .asText();
      assertThat(names(list(coroutine, ramp + ".resume"), "opt")).startsWith("CoroSplitPass");
    }
  }

  @Test
  void theTimelineHasCountsAndTimes(@TempDir Path folder) {
    Needs.tool("opt-22");
    var file = Run.example("dead-code.ll");
    var report = Run.report("passes", "--llvm", "22", "--timeline", file).get(0);
    long allocas = Run.read(file).lines().filter(line -> line.contains("= alloca")).count();
    assertThat(report.at("/start/allocas").asLong()).isEqualTo(allocas).isPositive();
    var sroa = Run.with(report, "passes", "pass", "SROAPass").get(0);
    assertThat(sroa.path("allocas").asInt()).isZero();
    assertThat(sroa.path("instructions").asInt())
        .isLessThan(report.at("/start/instructions").asInt());
    assertThat(report.path("passes")).allMatch(pass -> pass.has("microseconds"));

    var quoted =
        Run.write(
            folder.resolve("quoted.ll"),
            "define void @f() {\n  %\"a = b\" = alloca i8\n  ret void\n}\n");
    assertThat(Run.report("passes", "--llvm", "22", quoted).get(0).at("/start/allocas").asInt())
        .isOne();

    // Numbers that merely move are no difference.
    var numbered =
        Run.write(
            folder.resolve("numbered.ll"),
            """
            define i32 @f(i32 %0) {
              %2 = add i32 %0, 0
              %3 = mul i32 %0, %0
              %4 = xor i32 %3, 5
              ret i32 %4
            }
            """);
    var diff = Run.irlens("passes", "--llvm", "22", "--passes", "dce", "--diff", 1, numbered).ok();
    assertThat(diff.out().lines().filter(line -> line.matches("[-+] .*")))
        .containsExactly("-  %2.old = add i32 %0, 0");
  }

  @Test
  void aFunctionOnWhichLlcFailsTakesNoOthersPasses(@TempDir Path folder) {
    Needs.tool("opt-22");
    var file =
        Run.write(
            folder.resolve("fails.ll"),
            """
            target triple = "x86_64-unknown-linux-gnu"
            declare i32 @llvm.amdgcn.workitem.id.x()
            define i32 @bad() {
              %id = call i32 @llvm.amdgcn.workitem.id.x()
              ret i32 %id
            }
            define i32 @good(i32 %x) {
              ret i32 %x
            }
            """);
    assertThat(Run.irlens("passes", "--llvm", "22", "--function", "good", file).ok().out())
        .contains("Greedy");
    assertThat(Run.irlens("passes", "--llvm", "22", "--function", "bad", file).ok().err())
        .contains("ends early", "Cannot select");
  }

  @Test
  void passesThatIrlensDoesNotRunGetNoVerdict(@TempDir Path folder) {
    Needs.tool("opt-22");
    var text = "; RUN: opt -S -codegenprepare %s | FileCheck %s\n" + MODULE;
    var file = Run.write(folder.resolve("legacy.ll"), text);
    var commands =
        List.of(
            List.of("passes", "--function", "scale"),
            List.of("passes", "--history", "4"),
            List.of("blame", "--function", "scale", "--figure", "stack"));
    for (var command : commands) {
      var result = Run.irlens(command, "--llvm", "22", file);
      assertThat(result.out()).isEmpty();
      assertThat(result.err()).contains("Not all passes of this RUN line");
    }
    assertThat(Run.irlens("compare", "--llvm", "22", "--base-llc-flag=-O1", file).out())
        .contains("without some passes of its RUN line");
    try (var editor = editor("22")) {
      var buffer = editor.open(text);
      buffer.settled();
      assertThat(KnowledgeTest.hover(buffer, "%square ="))
          .contains("%square = mul")
          .doesNotContain("it ends as");
    }
  }

  @Test
  void theUsersOwnDumpFlagsChangeNoList(@TempDir Path folder) {
    Needs.tool("opt-22");
    var file = Run.write(folder.resolve("a.ll"), MODULE);
    var command = List.of("passes", "--llvm", "22", "--function", "choose");
    var plain = Run.irlens(command, file).ok().out();
    assertThat(plain).contains("InstCombinePass", "Instruction Selection");
    var flags =
        Stream.of("-disable-output=true", "-print-before-all", "-print-after", "sroa")
            .map(flag -> "--opt-flag=" + flag);
    assertThat(Run.irlens(command, flags.toList(), file).ok().out()).isEqualTo(plain);
  }

  @Test
  void anLlcThatStopsEarlyKeepsItsFlags(@TempDir Path folder) {
    Needs.tool("opt-22");
    var text = "; RUN: llc -O0 -stop-after=prologepilog %s -o - | FileCheck %s\n" + MODULE;
    var file = Run.write(folder.resolve("a.ll"), text);
    assertThat(Run.irlens("passes", "--llvm", "22", "--function", "hoist", file).ok().out())
        .contains("regallocfast")
        .doesNotContain("greedy");
  }

  /** The pass puts a new block, with a branch of its own, behind the one that it changes. */
  @Test
  void aBranchWithAnotherSuccessorIsNotANewOne() {
    Needs.tool("opt-22");
    try (var editor = new Editor(Map.of("llvm", "22", "passes", "loop-simplify"))) {
      var buffer =
          editor.open(
              """
              define void @f(i1 %enter, ptr %p) {
                br i1 %enter, label %loop, label %end
              end:
                ret void
              loop:
                %again = load volatile i1, ptr %p
                br i1 %again, label %loop, label %end
              }
              """);
      assertThat(maker(buffer, "ir", "br i1 %enter")).isEmpty();
      assertThat(maker(buffer, "ir", "br label %loop")).isEqualTo("LoopSimplifyPass");
    }
  }

  private static Editor editor(String llvm) {
    if (!llvm.equals("bundled")) {
      Needs.tool("opt-" + llvm);
    }
    return new Editor(Map.of("llvm", llvm));
  }

  private static JsonNode list(Buffer buffer, String function) {
    return buffer.command("passList", "function", function);
  }

  private static List<String> names(JsonNode list, String tool) {
    return Run.with(list, "passes", "tool", tool).stream()
        .map(pass -> pass.path("pass").asText())
        .toList();
  }

  private static JsonNode history(Buffer buffer, String place) {
    return buffer.command("passHistory", "position", buffer.position(buffer.offset(place)));
  }

  private static List<String> sentences(JsonNode history) {
    return history
        .path("events")
        .valueStream()
        .map(event -> event.path("pass").asText() + " " + event.path("description").asText())
        .toList();
  }

  private static String line(JsonNode diff, String side, JsonNode index) {
    return diff.path(side).asText().lines().toList().get(index.intValue());
  }

  /** Of the last line of a product that has some text. */
  private static String maker(Buffer buffer, String emit, String text) {
    var lines = buffer.command("compile", "emit", emit).path("text").asText().lines().toList();
    int line =
        IntStream.range(0, lines.size())
            .filter(i -> lines.get(i).contains(text))
            .max()
            .orElseThrow();
    var origin = buffer.command("passOrigin", "emit", emit, "line", line);
    return Run.with(origin, "events", "kind", "made").stream()
        .map(event -> event.path("pass").asText())
        .collect(joining());
  }
}
