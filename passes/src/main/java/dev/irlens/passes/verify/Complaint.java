package dev.irlens.passes.verify;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * One message of LLVM's verifier.
 *
 * @param context the instructions, values and nodes printed below it, one to an entry
 */
record Complaint(String headline, List<String> context) {
  /** Stands for a crash, whose cause is searched for like that of a complaint. */
  static final Complaint CRASH = new Complaint("llvm-as crashed", List.of());

  private static final Pattern CONTEXT =
      Pattern.compile(
          "(?:[ \\t!%@$#<\\[{}\\d;\"-]|(?:ptr|label|i\\d+|void|half|bfloat|float|double|fp128|x86_\\w+|ppc_fp128|token|metadata)(?: +(?:[%@!(<\\[\\d-]|addrspace|undef|poison|null|none|zeroinit|true|false|get|bit|add|int|ptr|block|asm|ptrauth)|$)|target\\(|declare |define |distinct |depth=).*");

  static List<Complaint> readAll(List<String> lines) {
    var complaints = new ArrayList<Complaint>();
    for (var line : lines) {
      if (complaints.isEmpty() || isHeadline(line)) {
        complaints.add(new Complaint(line.strip(), new ArrayList<>()));
      } else {
        complaints.get(complaints.size() - 1).context.add(line);
      }
    }
    return complaints;
  }

  /** The same for one complaint in two copies of a module, which may number things otherwise. */
  String key() {
    return headline.replaceAll("\\d+", "");
  }

  /** Some headlines start like metadata, as "!dbg attachment points at wrong subprogram" does. */
  private static boolean isHeadline(String line) {
    return !CONTEXT.matcher(line).matches() || line.matches("[!#@\"][a-zA-Z_][\\w.\"-]* [a-z].*");
  }
}
