package dev.irlens.passes.tool;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** What Linux lets a tool use: irlens's own limits, within those that irlens was started under. */
final class Limits {
  private static final Optional<Path> SETPRIV = SearchPath.system("setpriv");
  private static final Optional<Path> PRLIMIT = SearchPath.system("prlimit");
  private static final Optional<Path> NICE = SearchPath.system("nice");
  private static final String INHERITED = inherited();

  private Limits() {}

  /** The words that go before a command to run it under the limits. */
  static List<String> prefix(Duration limit) {
    var words = new ArrayList<String>();
    SETPRIV.ifPresent(tool -> words.addAll(List.of(tool.toString(), "--pdeathsig", "KILL")));
    PRLIMIT.ifPresent(
        tool ->
            words.addAll(List.of(tool.toString(), "--core=0", "--cpu=" + cpuSeconds(limit) + ":")));
    NICE.ifPresent(tool -> words.add(tool.toString()));
    return words;
  }

  static boolean countsCpuTime() {
    return PRLIMIT.isPresent();
  }

  /** At the hard limit the kernel kills without a word, so the warning comes a second before. */
  static long cpuSeconds(Duration limit) {
    return Math.min(limit.toSeconds(), Math.max(1, inherited("Max cpu time +\\S+") - 1));
  }

  /** Whether {@code ulimit -v} or {@code -d} is in force. */
  static boolean boundsMemory() {
    return Math.min(inherited("Max address space"), inherited("Max data size")) < Long.MAX_VALUE;
  }

  private static long inherited(String before) {
    var number = Pattern.compile(before + " +(\\d{1,18}) ").matcher(INHERITED);
    return number.find() ? Long.parseLong(number.group(1)) : Long.MAX_VALUE;
  }

  private static String inherited() {
    try {
      return Files.readString(Path.of("/proc/self/limits"));
    } catch (IOException e) {
      return "";
    }
  }
}
