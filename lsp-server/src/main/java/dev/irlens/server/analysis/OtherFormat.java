package dev.irlens.server.analysis;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Text;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Pattern;

/** What else people open as IR, known by how it starts. */
public enum OtherFormat {
  BITCODE(
      "(?s)\\A(BC|.{0,12}\\x17\\x0B)[^\\n]{0,40}[\\x00-\\x08]",
      "This is LLVM bitcode, not text. Open it as a .bc file, or print it with irlens disassemble."),
  GZIP("(?s)\\A\\x1F.{1,3}\\x08", "This file is compressed with gzip. Unpack it with gunzip."),
  BINARY(
      "(?s)\\A.{0,12}\\x00.\\x00.\\x00",
      "This file is binary or saved as UTF-16. Save it as UTF-8."),
  LFS_POINTER(
      "\\Aversion https://\\S*(git-lfs|hawser)\\S*\\R",
      "This is a Git LFS pointer, not the file that it stands for. Fetch that with git lfs pull."),
  MACHINE_IR(
      "(?m)^(--- \\||---\\s+name:)", "This is machine IR. Give the file a name that ends in .mir."),
  FAILURE_LOG(
      "(?m)^[>#| ]*+(\\*{4,}+ TEST '|FAIL: .* :: |Stack dump:|-- Testing: |Command Output \\()",
      "This is a log of tests or of a crash, not a module. Read it with irlens triage, or with"
          + " Triage Log in the editor."),
  DUMP_LOG(
      "(?m)^(?:[;#] )?\\*\\*\\* IR Dump",
      "This is a log of IR dumps, not a module. Read it with irlens dumps, or with Show Passes in Log in the editor.");

  /** How many characters decide. */
  public static final int HEAD = 4096;

  private static final String DUMP_HEADING = "*** IR Dump";

  @SuppressWarnings("ImmutableEnumChecker")
  private final Pattern start;

  private final String message;

  OtherFormat(String start, String message) {
    this.start = Pattern.compile(start);
    this.message = message;
  }

  public static Optional<OtherFormat> of(Text text) {
    return of(text.slice(new Span(0, Math.min(text.length(), HEAD))));
  }

  public static Optional<OtherFormat> of(String head) {
    return Arrays.stream(values()).filter(each -> each.start.matcher(head).find()).findFirst();
  }

  /** Whether a text has a single heading of a dump, and that is a comment of IR. */
  static boolean isOneDump(String text) {
    int first = text.indexOf(DUMP_HEADING);
    return text.startsWith("; ", first - 2) && text.indexOf(DUMP_HEADING, first + 1) < 0;
  }

  public String message() {
    return message;
  }

  /** Whether the file has no text to work with. */
  public boolean hidesContent() {
    return this == BITCODE || this == GZIP || this == BINARY || this == LFS_POINTER;
  }
}
