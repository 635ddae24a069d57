package dev.irlens.passes.trace;

import static java.util.Objects.requireNonNullElse;

import dev.irlens.model.ir.Name;
import dev.irlens.passes.diff.Notation;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * One function as LLVM prints it: IR under its comment on attributes, or machine IR. It is empty
 * where the function does not exist.
 */
public record FunctionText(String text) {
  public static final FunctionText ABSENT = new FunctionText("");

  static final String MACHINE_START = "# Machine code for function ";
  private static final String ATTRIBUTES = "; Function Attrs:";
  private static final Pattern IR_INSTRUCTION =
      Pattern.compile(
          "  (?:(%(?:\"[^\"]*\"|\\S+)) = )?(?:(?:tail|musttail|notail) )?([a-z][a-z_0-9]*+)");

  /** The opcode follows the results and the flags, which are in lower case. */
  private static final Pattern MACHINE_INSTRUCTION =
      Pattern.compile("  +(?:([^=]*+)= )?(?:[a-z-]+ )*+([A-Za-z]\\w*+)(?![:#])");

  /** How the other lines in a machine block start. */
  private static final Pattern NO_INSTRUCTION = Pattern.compile("successors:|liveins:|DBG_|[;}]");

  /** In machine IR, the stack objects count as allocas. */
  public record Counts(int instructions, int allocas, int lines) {}

  /**
   * An instruction, without those that only carry debug information.
   *
   * @param line counting from 0
   * @param result empty for none
   * @param block the label that it is under; empty in an entry block without one
   */
  public record Instruction(int line, String result, String opcode, String block, String text) {}

  /** The function in a dump or a module. */
  public static FunctionText in(String printed, Name function) {
    if (printed.startsWith(MACHINE_START)) {
      int end = printed.indexOf('\n', Math.max(0, printed.indexOf("# End machine code")));
      return new FunctionText(end < 0 ? printed : printed.substring(0, end + 1));
    }
    var mention = function + "(";
    for (int at = printed.indexOf(mention); at >= 0; at = printed.indexOf(mention, at + 1)) {
      int start = printed.lastIndexOf('\n', at) + 1;
      if (printed.startsWith("define ", start)) {
        int above = printed.lastIndexOf('\n', start - 2) + 1;
        int end = printed.indexOf("\n}", at);
        return new FunctionText(
            printed.substring(
                    printed.startsWith(ATTRIBUTES, above) ? above : start,
                    end < 0 ? printed.length() : end + 2)
                + "\n");
      }
    }
    return ABSENT;
  }

  public boolean exists() {
    return !text.isEmpty();
  }

  public boolean isMachineIr() {
    return text.startsWith(MACHINE_START);
  }

  public Notation notation() {
    return isMachineIr() ? Notation.MACHINE_IR : Notation.IR;
  }

  /** The text from {@code define} on, or a comment in place of a function that is gone. */
  public String definition() {
    if (!exists()) {
      return "; The function has been deleted.\n";
    }
    return text.startsWith(ATTRIBUTES) ? text.substring(text.indexOf('\n') + 1) : text;
  }

  /**
   * Whether only the numbers of metadata and attribute groups differ. A change to any function
   * moves those, and a whole module is printed with others than one function is.
   */
  public boolean resembles(FunctionText other) {
    if (text.equals(other.text)) {
      return true;
    }
    int own = 0;
    int theirs = 0;
    while (own < text.length() && theirs < other.text.length()) {
      if (text.charAt(own) != other.text.charAt(theirs)) {
        return false;
      }
      own = afterCharacter(own);
      theirs = other.afterCharacter(theirs);
    }
    return own == text.length() && theirs == other.text.length();
  }

  public List<Instruction> instructions() {
    var found = new ArrayList<Instruction>();
    boolean machine = isMachineIr();
    var parts = (machine ? MACHINE_INSTRUCTION : IR_INSTRUCTION).matcher("");
    var block = "";
    var lines = text.lines().toList();
    for (int i = 0; i < lines.size(); i++) {
      var line = lines.get(i);
      if (!line.startsWith(" ")) {
        boolean isLabel = machine ? line.startsWith("bb.") : isIrLabel(line);
        block = isLabel ? line.substring(0, Math.max(0, line.indexOf(':'))) : block;
      } else if (isInstruction(line, machine, !block.isEmpty()) && parts.reset(line).lookingAt()) {
        var result = requireNonNullElse(parts.group(1), "").strip();
        found.add(new Instruction(i, result, parts.group(2), block, line.strip()));
      }
    }
    return found;
  }

  public List<String> opcodes() {
    return instructions().stream().map(Instruction::opcode).toList();
  }

  /** A list has them for megabytes of text, so only the start of each line is looked at. */
  public Counts counts() {
    int instructions = 0;
    int allocas = 0;
    int lines = 0;
    boolean machine = isMachineIr();
    boolean underLabel = false;
    var body = definition();
    for (int start = 0; start < body.length(); lines++) {
      int newline = body.indexOf('\n', start);
      int end = newline < 0 ? body.length() : newline;
      var line = body.substring(start, end);
      underLabel |= line.startsWith("bb.");
      instructions += isInstruction(line, machine, underLabel) ? 1 : 0;
      allocas += isAlloca(line, machine) ? 1 : 0;
      start = end + 1;
    }
    return new Counts(instructions, allocas, lines);
  }

  private static boolean isInstruction(String line, boolean machine, boolean underLabel) {
    if (!line.startsWith("  ") || line.isBlank()) {
      return false;
    } else if (!machine) {
      char first = line.charAt(2);
      return first == '%' || (Character.isLowerCase(first) && !line.contains(" @llvm.dbg."));
    }
    var code = line.stripLeading();
    char first = code.charAt(0);
    return underLabel
        && (first == '%' || first == '$' || !NO_INSTRUCTION.matcher(code).lookingAt());
  }

  private static boolean isAlloca(String line, boolean machine) {
    return machine
        ? line.startsWith("  fi#") && !line.startsWith("  fi#-") && !line.strip().endsWith("dead")
        : line.startsWith("  %") && line.startsWith(" = alloca ", endOfResult(line));
  }

  /** A name in quotes has none within them. */
  private static int endOfResult(String line) {
    int name = "  %".length();
    return line.startsWith("\"", name) ? line.indexOf('"', name + 1) + 1 : line.indexOf(' ', name);
  }

  private static boolean isIrLabel(String line) {
    return line.contains(":") && !line.startsWith("define ") && !line.startsWith(";");
  }

  /** The index after a character, and after the number that it is the sigil of. */
  private int afterCharacter(int index) {
    int next = index + 1;
    boolean isSigil = text.charAt(index) == '!' || text.charAt(index) == '#';
    while (isSigil && next < text.length() && Character.isDigit(text.charAt(next))) {
      next++;
    }
    return next;
  }
}
