package dev.irlens.passes.lit;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import com.github.difflib.algorithm.myers.MyersDiffWithLinearSpace;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** The built-in {@code cmp} and {@code diff}. */
final class Comparisons {
  private static final Pattern BLANKS = Pattern.compile("\\s+");

  private Comparisons() {}

  static int cmp(Call call) throws IOException {
    var options = call.options("s");
    var names = new ArrayList<>(options.operands());
    if (names.size() == 1) {
      names.add("-");
    }
    requireTwo(names, options);
    var first = call.read(names.get(0)).toCharArray();
    int at = Arrays.mismatch(first, call.read(names.get(1)).toCharArray());
    if (at >= 0 && !options.has('s')) {
      long line = new String(first, 0, at).chars().filter(each -> each == '\n').count() + 1;
      call.printLine(
          Call.bytesOf(String.join(" ", names)) + " differ: byte " + (at + 1) + ", line " + line);
    }
    return at < 0 ? 0 : 1;
  }

  /** It always prints the unified format. The default one differs between lit and the system. */
  static int diff(Call call) throws IOException {
    var options =
        new Options(call.name, call.arguments, "bwuU:I:rq", Map.of("strip-trailing-cr", 'R'));
    requireTwo(options.operands(), options);
    var one = options.operands().get(0);
    var other = options.operands().get(1);
    return differ(one, other, options, call) ? 1 : 0;
  }

  private static boolean differ(String one, String other, Options options, Call call)
      throws IOException {
    call.budget.step();
    if (options.has('r') && isFolder(one, call) && isFolder(other, call)) {
      var left = call.folder.list(one);
      var right = call.folder.list(other);
      var names = new TreeSet<>(left);
      names.addAll(right);
      boolean any = false;
      for (var name : names) {
        if (left.contains(name) && right.contains(name)) {
          any |= differ(one + "/" + name, other + "/" + name, options, call);
        } else {
          call.printLine(
              Call.bytesOf("Only in " + (left.contains(name) ? one : other) + ": " + name));
          any = true;
        }
      }
      return any;
    }
    var before = compared(call.read(one), options, call.budget);
    var after = compared(call.read(other), options, call.budget);
    if (before.equals(after)) {
      return false;
    }
    var algorithm =
        new MyersDiffWithLinearSpace<String>(
            (left, right) -> {
              call.budget.step();
              return left.equals(right);
            });
    var patch = DiffUtils.diff(before, after, algorithm);
    var around = options.value('U');
    int context = around != null && around.matches("\\d{1,6}") ? Integer.parseInt(around) : 3;
    UnifiedDiffUtils.generateUnifiedDiff(
            Call.bytesOf(one), Call.bytesOf(other), before, patch, context)
        .forEach(call::printLine);
    return true;
  }

  /** The lines as they count under the options. */
  private static List<String> compared(String text, Options options, Budget budget) {
    var pattern = options.value('I');
    var ignored =
        pattern == null
            ? null
            : new PosixRegex(
                PosixRegex.translate(Call.bytesOf(pattern), PosixRegex.Syntax.BASIC), false);
    boolean loose = options.has('w') || options.has('b');
    var blank = options.has('w') ? "" : " ";
    var lines = new ArrayList<String>();
    for (var line : Call.lines(options.has('R') ? text.replace("\r\n", "\n") : text)) {
      if (ignored == null || !ignored.isIn(line, budget)) {
        lines.add(loose ? BLANKS.matcher(line.strip()).replaceAll(blank) : line);
      }
    }
    if (!loose && !text.isEmpty() && !text.endsWith("\n")) {
      lines.add("\\ No newline at end of file");
    }
    return lines;
  }

  private static boolean isFolder(String name, Call call) {
    return !name.equals("-") && Files.isDirectory(call.folder.readable(name));
  }

  private static void requireTwo(List<String> names, Options options) {
    if (names.size() != 2) {
      throw options.unknown("how to compare " + names.size() + " files");
    }
  }
}
