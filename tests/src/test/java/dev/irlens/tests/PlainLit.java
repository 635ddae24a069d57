package dev.irlens.tests;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * The real lit, with its own shell and the system's commands. The configuration has those features
 * and substitutions of LLVM's that follow from the tools, as no package holds LLVM's own.
 */
final class PlainLit {
  /**
   * What lit says of a test.
   *
   * @param line that of the RUN line at which it stopped, or 0
   */
  record Verdict(String code, int line) {
    boolean ran() {
      return !code.equals("UNSUPPORTED");
    }

    boolean passes() {
      return code.equals("PASS") || code.equals("XFAIL");
    }
  }

  private static final String CONFIGURATION =
      """
      import lit.formats, lit.llvm, os, subprocess
      tools = lit_config.params['path'].split(':')[0]
      ask = lambda flag: subprocess.check_output([tools + '/llvm-config', flag], text=True).split()
      config.name = 'corpus'
      config.test_format = lit.formats.ShTest(False)
      config.suffixes = ['.ll']
      config.host_triple = config.target_triple = ask('--host-target')[0]
      config.targets = ask('--targets-built')
      config.available_features = {name.lower() + '-registered-target' for name in config.targets}
      config.available_features |= {'default_triple', 'object-emission'}
      config.available_features |= set(lit_config.params['features'].split())
      config.environment['PATH'] = lit_config.params['path'] + ':/usr/bin:/bin'
      config.environment['LLVM_DISABLE_SYMBOLIZATION'] = '1'
      config.environment['LC_ALL'] = 'C'
      llvm = lit.llvm.config.LLVMConfig(lit_config, config)
      llvm.add_err_msg_substitutions()
      config.substitutions += [
          ('%llc_dwarf', 'llc'), ('%shlibext', '.so'), ('%llvmshlibdir', tools + '/../lib'),
          ('%itanium_abi_triple', llvm.make_itanium_abi_triple(config.target_triple)),
          ('%ms_abi_triple', llvm.make_msabi_triple(config.target_triple))]
      """;
  private static final Pattern RUN_LINE = Pattern.compile("(?m)^# RUN: at line (\\d+)");

  private PlainLit() {}

  /**
   * Runs some tests of a folder, and writes beside them.
   *
   * @param path the folders of the tools, LLVM's first
   */
  static Map<Path, Verdict> run(Path folder, List<Path> tests, String path, List<String> features) {
    Run.write(folder.resolve("lit.cfg"), CONFIGURATION);
    var results = folder.resolve("results.json");
    var list = Run.write(folder.resolve("tests.txt"), String.join("\n", Run.words(tests)));
    var lit = Needs.file("/usr/lib/llvm-22/bin/lit");
    var parameters = List.of("-Dpath=" + path, "-Dfeatures=" + String.join(" ", features));
    var run = Run.of(lit, "-q", "-j2", "-o", results, parameters, "@" + list);
    var verdicts = new HashMap<Path, Verdict>();
    for (var test : new Run(0, Run.read(results), run.err()).json().path("tests")) {
      var code = test.path("code").asText();
      var lines = RUN_LINE.matcher(test.path("output").asText()).results().toList();
      int line =
          code.equals("FAIL") && !lines.isEmpty()
              ? Integer.parseInt(lines.get(lines.size() - 1).group(1))
              : 0;
      var name = test.path("name").asText().replace("corpus :: ", "");
      verdicts.put(folder.resolve(name), new Verdict(code, line));
    }
    return verdicts;
  }

  /** How irlens's report on a test contradicts lit's verdict; empty if it does not. */
  static String contradiction(JsonNode report, Verdict verdict) {
    var lines = report.path("runLines");
    var said = report.path("path").asText() + ": lit says " + verdict + ", and irlens " + lines;
    var statuses = lines.findValuesAsText("status");
    if (!verdict.ran()) {
      return statuses.stream().allMatch("skipped"::equals) ? "" : said;
    } else if (verdict.line == 0) {
      boolean agrees =
          verdict.passes()
              ? !statuses.contains("fail")
              : statuses.contains("fail") || statuses.contains("skipped");
      return agrees ? "" : said;
    }
    // All lines before that one have passed, and lit does not run those after it.
    boolean found = false;
    for (var line : lines) {
      int number = line.path("line").asInt();
      found |= number == verdict.line;
      var wrong = number < verdict.line ? "fail" : "pass";
      if (number <= verdict.line && line.path("status").asText().equals(wrong)) {
        return said;
      }
    }
    return found ? "" : said;
  }
}
