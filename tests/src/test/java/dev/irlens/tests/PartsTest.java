package dev.irlens.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A module that is compiled in parts has the figures of one that is not. */
class PartsTest {
  static final int FINEST = 1;
  static final int WHOLE = 1 << 28;

  /** Each changes a callee, a global or attributes, and with them the figures of some kernel. */
  private static final List<List<String>> EDITS =
      List.of(
          List.of("~{v20}", "~{v90}"),
          List.of("~{v30}", "~{v70}"),
          List.of("; unknown call", "call void @unknown()"),
          List.of("; recursion", "call void @callee()"),
          List.of("; shared in callee", "store volatile i32 1, ptr addrspace(3) @tile"),
          List.of("[64 x i32]", "[9000 x i32]"),
          List.of("\"1,256\"", "\"1,1024\""),
          List.of("i32 7, i32 9", "i32 1, i32 1"));

  @TempDir Path folder;

  @Test
  void afterSeededEditsTheFiguresAreThoseOfThePlainTools() {
    var llvm = NotingToolchain.create(folder.resolve("llvm"), 22);
    var text = Run.read(Run.RESOURCES.resolve("parts.ll"));
    var edits = new ArrayList<>(EDITS);
    Collections.shuffle(edits, new Random(Integer.getInteger("irlens.seed", 1)));
    var files = new ArrayList<>(List.of(Run.write(folder.resolve("0.ll"), text)));
    for (var edit : edits) {
      assertThat(text).contains(edit.get(0));
      text = text.replace(edit.get(0), edit.get(1));
      files.add(Run.write(folder.resolve(files.size() + ".ll"), text));
    }
    // The second pipeline is not known to treat parts each on its own, so its output is cut.
    for (var passes : List.of("default<O2>", "default<O2>,verify")) {
      var options = List.of("--llvm", llvm.folder(), "--passes", passes);
      var whole = report(WHOLE, options, files);
      long once = llvm.takeCompilations();
      // Each version finds the parts of the others in the cache, and still compiles some.
      var parts =
          report(FINEST, options, "--cache", folder.resolve("cache" + passes.length()), files);
      assertThat(llvm.takeCompilations()).isGreaterThan(once);
      for (int i = 0; i < files.size(); i++) {
        var plain = PlainTools.compile(files.get(i), "-mcpu=gfx900", PlainTools.RESOURCE_REMARKS);
        assertThat(PlainTools.figures(parts.get(i))).containsAll(PlainTools.figures(plain));
        assertThat(parts.get(i)).isEqualTo(whole.get(i));
      }
    }
  }

  @Test
  void anEditCompilesOnlyItsOwnPartAgain() {
    var llvm = NotingToolchain.create(folder.resolve("llvm"), 22);
    var text = Run.read(Run.RESOURCES.resolve("parts.ll"));
    var options = List.of("--llvm", llvm.folder(), "--cache", folder.resolve("cache"));
    report(FINEST, options, Run.write(folder.resolve("a.ll"), text));
    assertThat(llvm.takeCompilations()).isGreaterThan(3);
    // New metadata and attributes shift the numbers of all that follow.
    var edited =
        text.replace(
            "store i32 5, ptr addrspace(1) %p",
            "store i32 6, ptr addrspace(1) %p, !nontemporal !{i32 1}");
    assertThat(edited).isNotEqualTo(text);
    report(FINEST, options, Run.write(folder.resolve("a.ll"), edited));
    assertThat(
            llvm.takeRuns().stream().filter(run -> run.matches(".*(-passes=|-verify-machine).*")))
        .hasSize(2);
  }

  @Test
  void turningTheVerifierOffKeepsTheParts() {
    var llvm = NotingToolchain.create(folder.resolve("llvm"), 22);
    var file = Run.RESOURCES.resolve("parts.ll");
    report(FINEST, "--llvm", llvm.folder(), "--llc-flag=-verify-machineinstrs=0", file);

    assertThat(llvm.takeCompilations()).isGreaterThan(3);
  }

  @Test
  void realModulesHaveTheSameReportInParts() {
    var files = new ArrayList<Path>();
    for (var entry : Corpus.all()) {
      if (entry.valid("22")
          && entry.file().toString().matches(".*/CodeGen/(AMDGPU|NVPTX|X86)/.*")
          && entry.text().split("\ndefine ").length > 2) {
        files.add(entry.file());
      }
    }
    int stride = Corpus.stride();
    var sample = new ArrayList<>(Corpus.sample(files, stride * stride));
    sample.add(Workloads.get("tasks.ll"));
    if (stride == 1) {
      List.of("gemm-amdgcn.ll", "gemm-nvptx.ll", "limits-amdgcn.ll")
          .forEach(name -> sample.add(Workloads.get(name)));
    }
    var options = List.of("--llvm", "22", "--passes", "default<O2>");
    var whole = report(WHOLE, options, sample);
    int size = Integer.getInteger("irlens.partSize", 2000);
    var parts = report(size, options, "--cache", folder, sample);
    var cached = report(size, options, "--cache", folder, sample);
    for (int i = 0; i < sample.size(); i++) {
      assertThat(rows(parts.get(i)))
          .as("%s", sample.get(i))
          .containsExactlyInAnyOrderElementsOf(rows(whole.get(i)));
      assertThat(rows(cached.get(i))).as("%s", sample.get(i)).isEqualTo(rows(parts.get(i)));
    }
    int count = whole.stream().mapToInt(file -> rows(file).size()).sum();
    System.out.printf("Parts: %d rows of figures in %d files%n", count, sample.size());
    assertThat(count).isGreaterThan(sample.size());
  }

  /** The command line spares a long text that LLVM accepts the model's checks. */
  @Test
  void aLongTextHasTheFindingsOfAShortOne() {
    var padding = "; A comment that makes the text long.\n".repeat(8000);
    var valid = Run.read(Run.example("dead-code.ll"));
    var invalid = valid + "define i32 @wrong() {\n  ret i32 %missing\n}\n";
    for (var text : List.of(valid, invalid)) {
      var brief = Run.check("--show", "all", Run.write(folder.resolve("a.ll"), text));
      var padded = Run.check("--show", "all", Run.write(folder.resolve("a.ll"), text + padding));
      assertThat(brief.path("diagnostics")).hasSizeGreaterThan(1);
      assertThat(padded.path("diagnostics")).isEqualTo(brief.path("diagnostics"));
    }
  }

  @Test
  void theVerifierLeavesOutOnlyTheLongFunction() {
    var faulty = Run.read(Run.RESOURCES.resolve("cases/amdgpu-machine-verifier.ll"));
    var file =
        Run.write(folder.resolve("long.ll"), faulty + Shapes.calls(200).replaceFirst(".*\n", ""));
    var limited = Run.check("--llvm", "22", "--machine-verifier-limit", "100", file);
    var unlimited = Run.check("--llvm", "22", file);
    assertThat(Run.coded(limited, "limit"))
        .singleElement()
        .satisfies(
            each ->
                assertThat(each.path("message").asText())
                    .contains("@calls", "201 blocks and calls"));
    assertThat(Run.coded(unlimited, "limit")).isEmpty();
    assertThat(Run.coded(limited, "machine-verifier"))
        .isNotEmpty()
        .isEqualTo(Run.coded(unlimited, "machine-verifier"));
    assertThat(rows(limited)).hasSizeGreaterThan(1).isEqualTo(rows(unlimited));
  }

  /** Its figures and the machine verifier each take a core. */
  @Test
  void aLargeModuleThatStaysWholeHasTheReportOfASmallOne() {
    var llvm = NotingToolchain.create(folder.resolve("llvm"), 22);
    var faulty = Run.read(Run.RESOURCES.resolve("cases/amdgpu-machine-verifier.ll"));
    var files =
        List.of(
            Run.write(folder.resolve("faulty.ll"), faulty + "module asm \"; uncut\"\n"),
            Workloads.get("tasks-numbered-debug.ll"));

    for (var file : files) {
      var small = report(WHOLE, "--llvm", llvm.folder(), file).get(0);
      assertThat(llvm.takeRuns()).noneMatch(run -> run.contains("-filetype=null"));
      var large = report(FINEST, "--llvm", llvm.folder(), file).get(0);
      var verifying = llvm.takeRuns().stream().filter(run -> run.contains("-verify-machine"));

      assertThat(large).isEqualTo(small);
      if (file.equals(files.get(0))) {
        assertThat(Run.coded(large, "machine-verifier")).hasSize(1);
      } else {
        assertThat(verifying).singleElement().asString().contains("-filetype=null");
        assertThat(rows(large)).isNotEmpty();
      }
    }
  }

  /** A script stands in for a machine verifier that never ends. */
  @Test
  void aLargeModuleRunsOutOfTimeNoMoreOftenThanASmallOne() {
    var llvm = NotingToolchain.create(folder.resolve("llvm"), 22);
    var spins = folder.resolve("spins");
    Run.write(
        llvm.folder().resolve("llc"),
        "#!/bin/sh\ncase \"$*\" in *verify-machine*) echo >> '%s'; while :; do :; done;; esac\nexec '%s' \"$@\"\n"
            .formatted(spins, Needs.tool("llc-22")));
    var file = Run.write(folder.resolve("a.ll"), "define void @f() {\n  ret void\n}\n");

    var small = report(WHOLE, "--llvm", llvm.folder(), "--timeout", "1", file).get(0);
    int once = Run.read(spins).length();
    var large = report(FINEST, "--llvm", llvm.folder(), "--timeout", "1", file).get(0);

    assertThat(Run.coded(large, "timeout")).hasSize(1).isEqualTo(Run.coded(small, "timeout"));
    assertThat(Run.read(spins)).hasSize(2 * once);
  }

  /** The command line lays the frames of a long text out before the pipeline has made them. */
  @Test
  void aLongTextHasTheFramesOfAShortOne() {
    var text = Run.read(Run.example("coroutine.ll"));
    var brief = Run.check(Run.write(folder.resolve("a.ll"), text));
    var padded = Run.check(Run.write(folder.resolve("a.ll"), text + "; padding\n".repeat(30_000)));

    assertThat(brief.at("/frames/0/fields")).isNotEmpty();
    assertThat(padded.path("frames")).isEqualTo(brief.path("frames"));
  }

  @Test
  void anEditorHasTheFiguresWhileTheVerifierStillRuns() {
    var gate = folder.resolve("gate");
    var hold =
        "case \"$*\" in *verify-machine*) until [ -e '" + gate + "' ]; do sleep 0.05; done;; esac";
    try (var editor = new Editor(FakeToolchain.create(folder.resolve("llvm"), hold).settings())) {
      var buffer = editor.open(Run.read(Run.example("spill.ll")) + "; padding\n".repeat(20_000));
      while (buffer.lenses().stream().noneMatch(lens -> lens.startsWith("gfx908: "))) {
        assertThat(buffer.next(any -> true).idle()).isFalse();
      }
      Run.write(gate, "");
      assertThat(buffer.settledCodes()).contains("spill");
    }
  }

  private static List<JsonNode> rows(JsonNode file) {
    return file.path("resources").valueStream().toList();
  }

  static List<JsonNode> report(int partSize, Object... arguments) {
    var command = Launcher.irlens("resources", "--format=json", arguments);
    var options = " -XX:ActiveProcessorCount=2 -Dirlens.partSize=" + partSize;
    command.environment().merge("IRLENS_JAVA_OPTS", options, String::concat);
    return Run.of(command, "").json().path("files").valueStream().toList();
  }
}
