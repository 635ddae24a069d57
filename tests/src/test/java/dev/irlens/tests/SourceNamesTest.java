package dev.irlens.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Findings about real compiler output speak of the source's variables, functions and lines. */
class SourceNamesTest {
  private static final Path TASKS = Run.RESOURCES.resolve("workloads/tasks.cpp");

  @TempDir Path folder;

  @Test
  void aLargeFrameIsToldInTheSourcesTermsOnTheSourcesLine() {
    var file = Workloads.get("tasks-numbered-debug.ll");
    int line = lineOf(TASKS, "4096> page");
    var text = Run.irlens("check", "--llvm", "22", "--locate", "source", file).ok().out();
    assertThat(text)
        .containsPattern("\\A\\S*tasks.cpp:" + line + ": information: ")
        .contains(
            "`page` (tasks.cpp:"
                + line
                + ") takes 4096 of the 4128 bytes in the frame of `copy_chunks(bool)`");
    assertThat(findings(text)).isBetween(1L, 8L);

    var sarif =
        Run.of(
                new ProcessBuilder(
                        Run.words(
                            Run.DIST.resolve("bin/irlens"),
                            "frames",
                            "--llvm",
                            "22",
                            "--locate",
                            "source",
                            "--format",
                            "sarif",
                            file))
                    .directory(Run.RESOURCES.toFile()),
                "")
            .json();
    assertThat(Run.with(sarif.at("/runs/0"), "results", "ruleId", "coroutine-frame"))
        .singleElement()
        .satisfies(
            result -> {
              assertThat(result.at("/locations/0/physicalLocation/artifactLocation/uri").asText())
                  .isEqualTo("workloads/tasks.cpp");
              assertThat(result.at("/locations/0/physicalLocation/region/startLine").asInt())
                  .isEqualTo(line);
            });
  }

  /** LLVM describes the frame for debuggers, and names there one variable of each slot. */
  @Test
  void eachVariableIsWhereTheFrameTypeOfLlvmHasIt() {
    var file = Workloads.get("tasks-numbered-debug.ll");
    var split = Run.of("opt-22", "-O2", "-S", file).ok().out();
    int compared = 0;
    for (var frame : Run.report("frames", "--llvm", "22", file).get(0).path("frames")) {
      var function = frame.path("function").asText();
      assertThat(frame.path("demangled").asText())
          .isEqualTo(Run.of("llvm-cxxfilt-22", function).out().strip());
      var type =
          Pattern.compile("(?m)^(!\\d+) = .*name: \"" + function + ".coro_frame_ty\"")
              .matcher(split)
              .results()
              .findFirst()
              .orElseThrow()
              .group(1);
      var members = new HashMap<String, String>();
      Pattern.compile(
              "DW_TAG_member, name: \"(\\w+)\", scope: "
                  + type
                  + ",.* size: (\\d+).* offset: (\\d+)")
          .matcher(split)
          .results()
          .forEach(member -> members.put(member.group(1), member.group(3) + " " + member.group(2)));
      for (var field : frame.path("fields")) {
        for (var variable : field.path("variables")) {
          var expected = members.remove(variable.path("name").asText());
          if (expected != null) {
            assertThat(8 * field.path("offset").asLong() + " " + 8 * variable.path("size").asLong())
                .as("%s", variable)
                .isEqualTo(expected);
            compared++;
          }
        }
      }
      assertThat(members.keySet())
          .as("variables that only LLVM names")
          .doesNotContain("page", "words", "seen", "__promise");
    }
    System.out.println("Variables that agree with __coro_frame: " + compared);
    assertThat(compared).isGreaterThanOrEqualTo(6);
  }

  @Test
  void theEditorLinksToTheSourceAndTakesItsNames() {
    var file = Workloads.get("tasks-numbered-debug.ll");
    int line = lineOf(TASKS, "4096> page");
    try (var editor = new Editor(Map.of("llvm", "22"))) {
      var buffer = editor.open(file);
      var finding =
          buffer.settled().stream()
              .filter(each -> each.path("code").asText().equals("coroutine-frame"))
              .findFirst()
              .orElseThrow();
      var declared = buffer.request("declaration", "position", finding.at("/range/start")).get(0);
      assertThat(
              Path.of(URI.create(declared.path("uri").asText()))
                  + ":"
                  + (declared.at("/range/start/line").asInt() + 1))
          .isEqualTo(TASKS + ":" + line);
      assertThat(finding.path("relatedInformation").findValues("location")).contains(declared);
      assertThat(buffer.hover("@_Z11copy_chunksb(i1 noundef zeroext %0) "))
          .contains(
              "copy_chunks(bool)",
              "`page` ([tasks.cpp:"
                  + line
                  + "]("
                  + declared.path("uri").asText()
                  + "#L"
                  + line
                  + "))");
      assertThat(buffer.command("frame", "function", "copy_chunks").findValuesAsText("variable"))
          .contains("page", "chunk", "small");
      assertThat(buffer.request("documentSymbol").findValuesAsText("detail"))
          .contains("copy_chunks(bool)");
      assertThat(
              editor
                  .request("workspace/symbol", Map.of("query", "copy_chunks(bool"))
                  .findValuesAsText("name"))
          .contains("copy_chunks(bool)");
      assertThat(
              editor
                  .request("workspace/symbol", Map.of("query", "_Z11copy_chunksb"))
                  .findValuesAsText("name"))
          .contains("@_Z11copy_chunksb");

      var named = buffer.fixed("@_Z11copy_chunksb(i1 noundef zeroext %0) ", "Name all");
      assertThat(named).contains("%page = alloca", "zeroext %small)");
      Run.of(new ProcessBuilder("llvm-as-22", "-disable-output"), named).ok();
    }
  }

  @Test
  void theSpillsOfAFilterAreItsCoefficients() {
    var report = Run.check("--llvm", "22", Workloads.get("limits-amdgcn.ll"));
    int line = lineOf(Run.RESOURCES.resolve("workloads/limits.cl"), "float coef[");
    assertThat(Run.coded(report, "spill").get(0).path("message").asText())
        .startsWith("@fir spills")
        .contains("`coef` (limits.cl:" + line + ")");
    assertThat(Run.with(report, "spillSlots", "function", "fir"))
        .isNotEmpty()
        .allMatch(slot -> slot.at("/variables/0/name").asText().equals("coef"));
  }

  @Test
  void aLargeStackFrameNamesTheFutureAndWhatMakesThatLarge() {
    var file = Workloads.get("future.ll");
    var text = Run.irlens("check", "--llvm", "22", file).ok().out();
    var plain = PlainTools.compile(file, "-pass-remarks-analysis=prologepilog").err();
    var bytes =
        Pattern.compile("(\\d+) stack bytes in function '\\S*future4main")
            .matcher(plain)
            .results()
            .findFirst()
            .orElseThrow()
            .group(1);
    assertThat(text.lines().findFirst().orElseThrow())
        .contains("`future::main` has a stack frame of " + bytes + " bytes");
    assertThat(text)
        .containsPattern(
            "`(task|pinned)` \\(future.rs:\\d+\\) takes 16\\d+ bytes. The future in it holds `page` \\(16384 bytes\\)");
    assertThat(findings(text)).isBetween(1L, 8L);
    assertThat(Run.irlens("check", "--llvm", "22", "--stack-frame-threshold", bytes, file).out())
        .doesNotContain("[stack-frame]");
    assertThat(
            Run.irlens(
                    "passes",
                    "--llvm",
                    "22",
                    "--passes",
                    "sroa",
                    "--function",
                    "serve",
                    "--after",
                    1,
                    file)
                .ok()
                .out())
        .containsPattern("\\Adefine .*future5serve17h");
  }

  @Test
  void withoutDebugInformationAStackFrameKeepsTheNamesOfTheIrAlsoOfWhatWasInlined() {
    var text =
        """
        declare void @use(ptr)
        define internal void @inner() {
          %wide = alloca [6000 x i8]
          call void @use(ptr %wide)
          ret void
        }
        define void @outer() {
          %small = alloca [16 x i8]
          %half = alloca [3000 x i8]
          call void @use(ptr %small)
          call void @use(ptr %half)
          call void @inner()
          ret void
        }
        """;
    assertThat(Run.coded(Run.check(Run.write(folder.resolve("a.ll"), text)), "stack-frame"))
        .singleElement()
        .satisfies(
            found ->
                assertThat(found.path("message").asText())
                    .startsWith("@outer has")
                    .endsWith(
                        "\n%wide, inlined from @inner, takes 6000 bytes.\n%half takes 3000 bytes."));
  }

  @Test
  void onlyWhatIsNoVariableIsCalledATemporary(@TempDir Path folder) {
    Needs.tool("clang-22");
    var source =
        Run.write(
            folder.resolve("a.cpp"),
            """
            struct Big { char bytes[6000]; Big(); };
            void sink(const Big &);
            double get();
            void put(double);
            void passes() {
              char unused[6000];
              sink(Big());
            }
            void keeps() {
              double sum = get();
              double pair[2];
              pair[1] = get();
              put(get());
              put(sum);
              put(pair[1]);
            }
            """);
    Function<String, String> findings =
        flags -> {
          var module =
              Run.of(
                      "clang-22",
                      "--target=x86_64-linux",
                      "-O2",
                      "-S",
                      "-emit-llvm",
                      "-o",
                      "-",
                      flags.split(" "),
                      source)
                  .ok()
                  .out();
          return Run.irlens(
                  "check",
                  "--llvm",
                  "22",
                  "--show",
                  "all",
                  Run.write(folder.resolve("a.ll"), module))
              .out();
        };
    assertThat(findings.apply("-g"))
        .contains("A temporary `Big` (a.cpp:7)")
        .doesNotContain("`unused`");
    assertThat(findings.apply("-g -Xclang -disable-llvm-passes"))
        .contains("`sum` (a.cpp:10)")
        .doesNotContain("temporary `double`");
    assertThat(findings.apply("-gline-tables-only"))
        .contains("takes 6000 bytes")
        .doesNotContain("temporary");
  }

  static long findings(String text) {
    return text.lines()
        .filter(line -> line.matches(".*: (error|warning|information|hint): .*]"))
        .count();
  }

  private static int lineOf(Path source, String text) {
    var all = Run.read(source);
    return (int) all.substring(0, all.indexOf(text)).lines().count();
  }
}
