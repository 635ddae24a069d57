package dev.irlens.passes.verify;

import com.google.common.base.CharMatcher;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.Pattern;

/** All that {@code llvm-as} printed, with each line put to one use. */
final class Transcript {
  private static final Pattern LOCATED =
      Pattern.compile("<stdin>:(\\d{1,9}):(\\d{1,9}): (error|warning): (.*)$");
  private static final Pattern CARET = Pattern.compile("[ \\t~]*\\^[ ~]*");
  private static final Pattern WRONG_VERSION =
      Pattern.compile("warning: ignoring debug info with an invalid version \\((\\d{1,10})\\)");

  /** How a tool, its loader or a script round it says anything else. */
  private static final Pattern NOTICE =
      Pattern.compile("(?:\\S+: )*(?:warning|error|note|remark|WARNING|ERROR|LLVM ERROR): .*");

  /** A message of the parser. Lines and columns count from 1, and columns count bytes. */
  record Located(int line, int column, boolean isError, String text) {}

  private final List<Located> located = new ArrayList<>();
  private final List<String> verifierLines = new ArrayList<>();
  private final Set<String> unread = new LinkedHashSet<>();
  private OptionalLong debugVersion = OptionalLong.empty();
  private boolean dropsDebugInfo;
  private boolean rejects;
  private boolean crashes;

  Transcript(String errors) {
    int crash = errors.indexOf("PLEASE submit a bug report");
    crashes = crash >= 0;
    var lines = (crashes ? errors.substring(0, crash) : errors).lines().toList();
    for (int i = 0; i < lines.size(); i++) {
      var message = LOCATED.matcher(lines.get(i));
      if (!message.find()) {
        read(lines.get(i));
        continue;
      }
      located.add(
          new Located(
              Integer.parseInt(message.group(1)),
              Integer.parseInt(message.group(2)),
              message.group(3).equals("error"),
              message.group(4).strip()));
      // The line of the text follows, with a caret below it unless it is not ASCII.
      if (i + 2 < lines.size() && CARET.matcher(lines.get(i + 2)).matches()) {
        i += 2;
      } else if (i + 1 < lines.size() && !CharMatcher.ascii().matchesAllOf(lines.get(i + 1))) {
        i++;
      }
    }
    if (!rejects && !dropsDebugInfo && !crashes) {
      disown();
    }
  }

  List<Located> located() {
    return located;
  }

  List<Complaint> complaints() {
    return Complaint.readAll(verifierLines);
  }

  /** The version for which LLVM dropped the debug information, 0 where the module has none. */
  OptionalLong debugVersion() {
    return debugVersion;
  }

  /** Whether the tool crashed or gave up, otherwise than on a broken module. */
  boolean crashes() {
    return crashes;
  }

  /** The lines that are none of the above, each once. */
  List<String> unread() {
    return List.copyOf(unread);
  }

  private void read(String line) {
    var version = WRONG_VERSION.matcher(line);
    if (version.find()) {
      debugVersion = OptionalLong.of(Long.parseLong(version.group(1)));
    } else if (line.contains("warning: ignoring invalid debug info")) {
      dropsDebugInfo = true;
      if (verifierLines.isEmpty()) {
        unread.add(line);
      }
    } else if (line.endsWith("does not verify as correct!")) {
      // This comes before the complaints, and the other verdicts after them.
      if (!dropsDebugInfo) {
        disown();
      }
      rejects = true;
    } else if (line.endsWith("input module is broken!") || line.startsWith("LLVM ERROR: Broken")) {
      rejects = true;
      crashes = false;
    } else if (NOTICE.matcher(line).matches()) {
      unread.add(line);
      crashes |= line.startsWith("LLVM ERROR: ");
    } else if (!line.isBlank()) {
      verifierLines.add(line);
    }
  }

  /** What was taken for the verifier's is not. */
  private void disown() {
    unread.addAll(verifierLines);
    verifierLines.clear();
  }
}
