package dev.irlens.tests;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands, substitutions and configuration that irlens has in place of lit's. */
class LitCommandsTest {
  private static final String TOOLS = "/usr/lib/llvm-22/bin";
  private static final String FUNCTION = "\ndefine i32 @f(i32 %x) {\n  ret i32 %x\n}\n";
  private static final String SAMPLE =
      """
      define iXLen @one(iXLen %a, ptr %b) {
        %sum = add nsw iXLen %a, 10
      10 apples
      9 Pears
      -3.5 é\tTab
      10 apples
      10 apples

      a+b a*b (a|b) {x} [y] ^c$ a.b abab foo_bar foo
      \\back/slash & more
      last line, without an end\
      """;

  @TempDir Path folder;

  @BeforeEach
  void needTools() {
    Needs.file(TOOLS + "/FileCheck");
  }

  @Test
  void theFiltersPrintWhatTheSystemsDo() throws IOException {
    var commands = Run.read(Run.RESOURCES.resolve("lit-filters.txt")).lines().toList();
    var sample = Run.write(folder.resolve("sample"), SAMPLE);
    var script = new StringBuilder();
    for (int i = 0; i < commands.size(); i++) {
      var shell = new ProcessBuilder("bash", "-c", commands.get(i)).redirectInput(sample.toFile());
      shell.environment().put("LC_ALL", "C");
      var expected = folder.resolve("expected" + i);
      var run = Run.of(shell.redirectOutput(expected.toFile()), "");
      assertThat(run.err()).as(commands.get(i)).isEmpty();
      script.append("; RUN: cat %S/sample | " + (run.status() == 0 ? "" : "not "));
      script.append(commands.get(i).replace("%", "%%") + " | cmp - %S/expected" + i + "\n");
    }
    script.append("; RUN: sed s/a/b/ %S/sample | cmp - %S/sample\n");

    var lines = check(Run.write(folder.resolve("a.ll"), script + FUNCTION)).path("runLines");

    var wrong = new ArrayList<String>();
    for (int i = 0; i < commands.size(); i++) {
      if (!lines.get(i).path("status").asText().equals("pass")) {
        wrong.add(commands.get(i) + ": " + lines.get(i));
      }
    }
    assertThat(wrong).isEmpty();
    assertThat(lines.get(commands.size()).path("reason").asText()).startsWith("The files differ");
  }

  @Test
  void eachScriptGetsLitsVerdictAndNoLineIsSkipped() {
    Run.write(folder.resolve("Inputs/x.ll"), "@x = global i8 0\n");
    Run.write(folder.resolve("Inputs/y.ll"), "@y = global i8 0\n");
    var tests = new ArrayList<Path>();
    for (var script : Run.read(Run.RESOURCES.resolve("lit-scripts.txt")).split("\n\n")) {
      tests.add(Run.write(folder.resolve(tests.size() + ".ll"), script + FUNCTION));
    }
    var reports = Run.report("check", "--trust", "--llvm", "22", "--stage=transform", tests);
    var verdicts = PlainLit.run(folder, tests, TOOLS, List.of());

    for (int i = 0; i < tests.size(); i++) {
      var text = Run.read(tests.get(i));
      var verdict = verdicts.get(tests.get(i));
      assertThat(verdict.passes()).as(text).isEqualTo(!text.contains("; Fails"));
      assertThat(PlainLit.contradiction(reports.get(i), verdict)).as(text).isEmpty();
      assertThat(statuses(reports.get(i))).as(text + reports.get(i)).doesNotContain("skipped");
    }
  }

  @Test
  void whatWouldWriteOutsideOrStartAProgramIsSkipped() throws IOException {
    var mine = Run.write(folder.resolve("mine/notes"), "mine\n");
    var made = mine.resolveSibling("made");
    var reasons = new LinkedHashMap<String, String>();
    reasons.put("sed 'e touch MADE' %s", "would run a program");
    reasons.put("echo touch MADE | sed s/x/y/e", "would run a program");
    reasons.put("sed -n 'w MADE' %s", "would open a file");
    reasons.put("sed -n 's,i32,i8,gw MADE' %s", "would open a file");
    reasons.put("sed '1r MINE' %s", "would open a file");
    reasons.put("sed -f MINE %s", "does not know -f");
    reasons.put("sed -i.old s/mine/x/ MINE", "no backups");
    for (var line :
        List.of(
            "sed -i s/mine/x/ MINE",
            "sed -i s/mine/x/ %S/mine/notes",
            "echo x > MADE",
            "echo x | tee -a MINE",
            "cp %s MADE",
            "cp %s %S/mine",
            "cp -r %S/mine %S/mine/made",
            "mv MINE %t",
            "mv %s MADE",
            "touch MADE",
            "rm %S/mine/*",
            "cd %S/mine")) {
      reasons.put(line, "not a temporary file");
    }
    reasons.put("sort -o MADE %s", "does not know -o");
    reasons.put("uniq %s MADE", "several files");
    reasons.put("env LD_PRELOAD=MINE opt %s", "env LD_PRELOAD could change");
    reasons.put("export PATH=%S && opt %s", "export PATH could change");
    reasons.put("env -S 'touch MADE'", "env -S could change");
    reasons.put("env TZ=UTC /usr/bin/touch MADE", "nor in the setting");
    reasons.put("lli %s", "nor in the setting");
    reasons.put("echo $(touch MADE)", "takes a shell");
    reasons.put("cat /dev/zero", "not an ordinary file");
    reasons.put("echo " + "a".repeat(60) + " | grep '\\(.*a\\)\\{20\\}b'", "too long");
    reasons.put("opt %flags_of_mine %s", "knows %flags_of_mine");
    reasons.put("%if true %{ opt %s", "lacks a %}");
    var tests = new ArrayList<Path>();
    for (var line : reasons.keySet()) {
      var text = line.replace("MINE", mine.toString()).replace("MADE", made.toString());
      tests.add(Run.write(folder.resolve(tests.size() + ".ll"), "; RUN: " + text + FUNCTION));
    }

    var reports = Run.report("check", "--trust", "--llvm", "22", tests).iterator();

    reasons.forEach(
        (line, reason) ->
            assertThat(reports.next().at("/runLines/0").toString())
                .as(line)
                .contains("skipped", reason));
    try (var files = Files.list(mine.getParent())) {
      assertThat(files).containsExactly(mine);
    }
    assertThat(mine).hasContent("mine");
  }

  @Test
  void aFolderThatRequiresATargetIsSkippedAsByLit() {
    var rules =
        List.of(
            "if not \"X86\" in config.root.targets:",
            "if not \"CSKY\" in config.root.targets:",
            "if 'CSKY' not in config.root.targets:  # experimental",
            "if not (\"X86\" in config.root.targets and \"CSKY\" in config.root.targets):",
            "if \"CSKY\" not in config.root.targets and \"X86\" not in config.root.targets:",
            "if \"CSKY\" not in config.root.targets and False:");
    var tests = new ArrayList<Path>();
    for (var rule : rules) {
      var own = folder.resolve("t" + tests.size());
      Run.write(own.resolve("lit.local.cfg"), rule + "\n    config.unsupported = True\n");
      tests.add(Run.write(own.resolve("below/a.ll"), "; RUN: opt -S %s" + FUNCTION));
    }
    Run.write(folder.resolve("t1/again/lit.local.cfg"), "config.unsupported = False\n");
    tests.add(Run.write(folder.resolve("t1/again/a.ll"), "; RUN: opt -S %s" + FUNCTION));

    var verdicts = PlainLit.run(folder, tests, TOOLS, List.of());
    var reports = Run.report("check", "--trust", "--llvm", "22", tests);

    assertThat(reports.stream().map(LitCommandsTest::statuses))
        .contains("pass", "skipped")
        .containsExactlyElementsOf(
            tests.stream().map(test -> verdicts.get(test).ran() ? "pass" : "skipped").toList());
    assertThat(reports.get(1).at("/runLines/0/reason").asText()).contains("lit.local.cfg", "csky");
  }

  @Test
  void aProjectAddsItsOwnSubstitutionsToolsAndFeaturesWithTrust() throws IOException {
    var tool = Run.write(folder.resolve("build/shout"), "#!/bin/sh\ntr a-z A-Z\n");
    assertThat(tool.toFile().setExecutable(true)).isTrue();
    var suite =
        Map.of(
            "substitutions",
            Map.of("%fold", "opt -S -passes=instcombine", "%fold-tool", "%{project}/build/shout"),
            "tools",
            List.of("build/shout", "absent-tool"),
            "features",
            List.of("mine"));
    Run.write(folder.resolve("irlens.json"), Run.JSON.writeValueAsString(Map.of("lit", suite)));
    var text =
        """
        ; REQUIRES: mine
        ; RUN: %fold %s | shout | FileCheck %s
        ; RUN: %fold %s | %fold-tool | FileCheck %s
        ; RUN: %fold %s | FileCheck %s
        ; RUN: absent-tool
        ; CHECK: RET I32
        """;
    var test = Run.write(folder.resolve("test/a.ll"), text + FUNCTION);

    assertThat(statuses(check(test))).isEqualTo("pass pass fail skipped");
    assertThat(check(test).at("/runs/0/passes").asText()).isEqualTo("instcombine");
    assertThat(Run.check(test).at("/runs/0/passes").asText()).isEqualTo("default<O2>");

    Run.write(folder.resolve("irlens.json"), "{\"lit\": {\"substitutions\": {\"opt\": 1}}}");
    assertThat(check(test).toString()).contains("lit.substitutions\\\" must be");
  }

  @Test
  void ptxasVerifiesOnlyWhereItIsNamed() {
    var ptxas = Needs.tool("ptxas");
    var line = "; RUN: %if ptxas-12.0 %{ llc < %s -mtriple=nvptx64 -mcpu=sm_75 | %ptxas-verify %}";
    var valid = Run.write(folder.resolve("valid.ll"), line + FUNCTION);
    var invalid = Run.write(folder.resolve("invalid.ll"), line + "\nmodule asm \"wrong;\"\n");
    assertThat(check(invalid).at("/runLines/0").toString())
        .contains("pass", "ptxas-12.0 does not hold");

    Run.write(folder.resolve("irlens.json"), "{\"lit\": {\"tools\": [\"" + ptxas + "\"]}}");
    assertThat(check(valid).at("/runLines/0").toString()).contains("pass").doesNotContain("reason");
    assertThat(check(invalid).at("/runLines/0").toString()).contains("fail", "ptxas");
  }

  private static JsonNode check(Path test) {
    return Run.check("--trust", "--llvm", "22", "--stage=transform", test);
  }

  private static String statuses(JsonNode report) {
    return report.path("runLines").findValuesAsText("status").stream().collect(joining(" "));
  }
}
