package dev.irlens.codegen;

import dev.irlens.codegen.backend.Job;
import dev.irlens.passes.failure.Attempt;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A line of assembly, as LLVM's machine instructions know it.
 *
 * @param opcodes of all instructions of its function; empty for one of inline assembly
 * @param index its place among those
 */
public record EmittedInstruction(List<String> opcodes, int index) {
  private static final String BEGIN = "-- Begin function ";
  private static final Pattern OPCODE = Pattern.compile("<MCInst #\\d+ (\\w+)");

  /** The symbol of the function whose instruction a line of the assembly is, if it is one. */
  public static Optional<String> symbolAt(List<String> assembly, int line) {
    int start = startOf(assembly, line);
    if (start < 0 || Listing.instruction(assembly.get(line)).isEmpty()) {
      return Optional.empty();
    }
    var heading = assembly.get(start);
    return Optional.of(heading.substring(heading.indexOf(BEGIN) + BEGIN.length()).strip());
  }

  /** Compiles the module again, with each instruction's opcode in a comment. */
  public static Attempt<EmittedInstruction> at(
      List<String> assembly, int line, Job job, byte[] module) {
    var symbol = symbolAt(assembly, line).orElseThrow();
    long index =
        assembly.subList(startOf(assembly, line), line).stream()
            .filter(each -> !Listing.instruction(each).isEmpty())
            .count();
    return job.llc(module, List.of("-asm-show-inst"))
        .then(
            outcome -> {
              var shown = job.read(outcome).functions().getOrDefault(symbol, "");
              return new Attempt.Done<>(new EmittedInstruction(opcodes(shown), (int) index));
            });
  }

  private static List<String> opcodes(String shown) {
    var opcodes = new ArrayList<String>();
    for (var line : shown.lines().toList()) {
      if (!Listing.instruction(line).isEmpty()) {
        opcodes.add("");
      }
      var opcode = OPCODE.matcher(line);
      if (!opcodes.isEmpty() && opcode.find()) {
        opcodes.set(opcodes.size() - 1, opcode.group(1));
      }
    }
    return opcodes;
  }

  private static int startOf(List<String> assembly, int line) {
    int start = line < assembly.size() ? line : -1;
    while (start >= 0 && !assembly.get(start).contains(BEGIN)) {
      start--;
    }
    return start;
  }
}
