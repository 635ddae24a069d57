package dev.irlens.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * After any sequence of edits, the settled diagnostics are those of a process that has seen none of
 * them. {@code -Dirlens.settledTexts=1000} runs the long form.
 */
class SettlingTest {
  private static final String MODULE =
      """
      ; irlens: target=gfx900
      target triple = "amdgcn-amd-amdhsa"

      ; A row that does not fit.
      define internal <80 x float> @fetch(ptr addrspace(1) %p) {
        %row = load volatile <80 x float>, ptr addrspace(1) %p
        ret <80 x float> %row
      }

      define amdgpu_kernel void @copy(ptr addrspace(1) %p, i32 %n) local_unnamed_addr #0 {
      entry:
        br label %loop
      loop:
        %i = phi i32 [ 0, %entry ], [ %next, %loop ]
        %got = call <80 x float> @fetch(ptr addrspace(1) %p)
        store volatile <80 x float> %got, ptr addrspace(1) %p
        %next = add i32 %i, 1
        %more = icmp ult i32 %next, %n
        br i1 %more, label %loop, label %done
      done:
        ret void
      }

      define void @table(i32 %0) #1 {
        %2 = alloca [300 x i32], addrspace(5)
        %3 = getelementptr i32, ptr addrspace(5) %2, i32 %0
        store volatile i32 1, ptr addrspace(5) %3
        %idle = mul i32 %0, 3
        ret void
      }

      attributes #0 = { nounwind }
      attributes #1 = { noinline }
      """;

  /** Each changes one text into the other, whichever is there. */
  private static final List<List<String>> TOGGLES =
      List.of(
          List.of("{ nounwind }", "{ nounwind \"amdgpu-flat-work-group-size\"=\"1,256\" }"),
          List.of("{ noinline }", "{ noinline cold }"),
          List.of("load volatile <80", "load <80"),
          List.of("define internal <80", "define <80"),
          List.of("amd-amdhsa", "amd-amdpal"),
          List.of("[300 x i32]", "[400 x i32]"),
          List.of("target=gfx900", "target=gfx1030,gfx906"),
          List.of("mul i32", "xor i32"));

  private final Random random = new Random(14);
  private final Deque<String> undo = new ArrayDeque<>();
  private Buffer buffer;

  @Test
  void theSettledDiagnosticsAreThoseOfAFreshProcess(@TempDir Path folder) {
    int count = Integer.getInteger("irlens.settledTexts", 12);
    var settled = new ArrayList<List<String>>();
    int withoutATool = 0;
    try (var editor = new Editor(Map.of())) {
      buffer = editor.open(MODULE);
      buffer.settled();
      while (settled.size() < count) {
        for (int steps = random.nextInt(3); steps > 0; steps--) {
          edit();
          waitAWhile();
        }
        edit();
        var first = buffer.next(any -> true);
        withoutATool += first.idle() ? 1 : 0;
        var last = first.idle() ? first : buffer.next(Buffer.Published::idle);
        Run.write(folder.resolve("%04d.ll".formatted(settled.size())), buffer.text());
        settled.add(last.diagnostics().valueStream().map(SettlingTest::ofEditor).toList());
      }
    }

    var fresh = Run.report("check", folder);
    System.out.printf(
        "Settled texts: %d, of which %d without a tool; %d different results%n",
        count, withoutATool, new HashSet<>(settled).size());
    assertThat(withoutATool).isPositive();
    assertThat(fresh).hasSize(count).allMatch(file -> Run.errors(file).isEmpty());
    for (int i = 0; i < count; i++) {
      assertThat(settled.get(i))
          .as(Run.read(Path.of(fresh.get(i).path("path").asText())))
          .isNotEmpty()
          .isEqualTo(
              fresh.get(i).path("diagnostics").valueStream().map(SettlingTest::ofReport).toList());
    }
  }

  /** Leaves a valid text, though not always by way of valid ones. */
  private void edit() {
    var text = buffer.text();
    int line = someLineStart();
    switch (random.nextInt(10)) {
      case 0 ->
          type(
              text.indexOf("  ret void") < 0
                  ? text.lastIndexOf("\tret void")
                  : text.lastIndexOf("  ret void"),
              "  %t" + random.nextInt(1 << 30) + " = add i8 1, 2\n");
      case 1 -> type(line, "; note\n");
      case 2 -> paste(text);
      case 3 -> {
        buffer.become(undo.isEmpty() ? MODULE : undo.pop());
        return;
      }
      case 4 ->
          buffer.edit(
              0,
              text.length(),
              text.contains("\t") ? text.replace("\t", "  ") : text.replace("\n  ", "\n\t"));
      case 5 ->
          buffer.become(text.contains("\r") ? text.replace("\r", "") : text.replace("\n", "\r\n"));
      case 6 -> buffer.become("; top\n" + text + "; bottom\n");
      case 7 -> buffer.edit(line, line, "\n".repeat(1 + random.nextInt(12)));
      default -> toggle(TOGGLES.get(random.nextInt(TOGGLES.size())));
    }
    undo.push(text);
    if (undo.size() > 12 || buffer.text().length() > 2 * MODULE.length()) {
      undo.clear();
      buffer.become(MODULE);
    }
  }

  private void type(int offset, String keys) {
    // The line end comes first, or a comment would swallow the line after it.
    buffer.edit(offset, offset, "\n");
    for (int i = 0; i < keys.length() - 1; i++) {
      buffer.edit(offset + i, offset + i, keys.substring(i, i + 1));
    }
  }

  private void paste(String text) {
    int start = text.indexOf("define void @table");
    var function = text.substring(start, text.indexOf('}', start) + 1);
    buffer.edit(
        start,
        start,
        function.replaceFirst("@table\\d*", "@table" + random.nextInt(1 << 30)) + "\n");
  }

  private void toggle(List<String> pair) {
    int from = buffer.text().contains(pair.get(1)) ? 1 : 0;
    buffer.replace(pair.get(from), pair.get(1 - from));
  }

  private int someLineStart() {
    var text = buffer.text();
    return text.lastIndexOf('\n', random.nextInt(text.length()) - 1) + 1;
  }

  /** So that the next edit meets the model, the tools or nothing at work. */
  private void waitAWhile() {
    switch (random.nextInt(4)) {
      case 0 -> buffer.next(any -> true);
      case 1 -> Timing.pause(random.nextInt(300));
      case 2 -> buffer.settled();
      default -> {}
    }
  }

  private static String ofEditor(JsonNode found) {
    var related =
        found
            .path("relatedInformation")
            .valueStream()
            .map(each -> range(each.at("/location/range")));
    return range(found.path("range"))
        + found.path("code")
        + found.path("message")
        + related.toList();
  }

  private static String ofReport(JsonNode found) {
    return place(found)
        + found.path("code")
        + found.path("message")
        + found.path("related").valueStream().map(SettlingTest::place).toList();
  }

  private static String range(JsonNode range) {
    return Stream.of("/start/line", "/start/character", "/end/line", "/end/character")
        .map(key -> range.at(key).asInt() + 1)
        .toList()
        .toString();
  }

  private static String place(JsonNode place) {
    return Stream.of("line", "column", "endLine", "endColumn")
        .map(key -> place.path(key).asInt())
        .toList()
        .toString();
  }
}
