package dev.irlens.passes.mir;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.irlens.model.mir.Mention;
import dev.irlens.model.mir.MirBlock;
import dev.irlens.model.mir.MirFunction;
import dev.irlens.model.mir.MirInstruction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A function as the machine verifier prints it, beside the one of the text. LLVM numbers blocks and
 * registers anew, but keeps the order of blocks, instructions and operands.
 */
final class PrintedFunction {
  private static final Pattern BLOCK = Pattern.compile("(?:\\d+B\\s+)?bb\\.(\\d{1,9})\\b.*");
  private static final Pattern INSTRUCTION =
      Pattern.compile("(?:\\d+B)?\\s++(?!successors:|liveins:|;|})(\\S.*)");
  private static final Pattern REGISTER = Pattern.compile("%\\d+");
  private static final Pattern NUMBERED = Pattern.compile("%\\d+|\\bbb\\.\\d+");

  /** What is not always printed alike. */
  private static final Pattern TAIL = Pattern.compile("(?:,? debug-location| :: |;| \\{$).*");

  private record Twin(MirBlock block, MirInstruction written) {}

  private final Map<String, MirBlock> blocks = new HashMap<>();
  private final Map<String, Mention> registers = new HashMap<>();
  private final ListMultimap<String, Twin> twins = ArrayListMultimap.create();

  PrintedFunction(List<String> lines, MirFunction function) {
    var written = function.body().blocks();
    var printed = new LinkedHashMap<String, List<String>>();
    List<String> current = new ArrayList<>();
    for (var line : lines) {
      var label = BLOCK.matcher(line);
      var instruction = INSTRUCTION.matcher(line);
      if (label.matches()) {
        current = new ArrayList<>();
        printed.put("bb." + label.group(1), current);
      } else if (instruction.matches()) {
        current.add(instruction.group(1));
      }
    }
    if (printed.size() == written.size()) {
      printed.forEach(
          (label, instructions) -> pair(label, instructions, written.get(blocks.size())));
    }
  }

  /** By a label such as {@code bb.2}. */
  @Nullable MirBlock block(String label) {
    return blocks.get(label);
  }

  /** Its first mention in an instruction. */
  @Nullable Mention register(String printed) {
    return registers.get(printed);
  }

  /** Those that print so, in one block or in any. */
  List<MirInstruction> instructions(String printed, @Nullable MirBlock block) {
    return twins.get(key(printed)).stream()
        .filter(twin -> block == null || twin.block.index() == block.index())
        .map(Twin::written)
        .toList();
  }

  /** A sentence of LLVM's with the numbers of the text. */
  String reworded(String sentence) {
    return NUMBERED
        .matcher(sentence)
        .replaceAll(found -> Matcher.quoteReplacement(own(found.group())));
  }

  private String own(String printed) {
    var block = blocks.get(printed);
    var register = registers.get(printed);
    if (block != null) {
      return "bb." + block.number().id();
    }
    return register == null ? printed : register.title();
  }

  private void pair(String label, List<String> printed, MirBlock block) {
    blocks.put(label, block);
    if (printed.size() != block.instructions().size()) {
      return;
    }
    for (int i = 0; i < printed.size(); i++) {
      var instruction = block.instructions().get(i);
      twins.put(key(printed.get(i)), new Twin(block, instruction));
      var numbers =
          REGISTER.matcher(key(printed.get(i))).results().map(MatchResult::group).toList();
      var own = instruction.registers().stream().filter(Mention::isNumbered).toList();
      for (int k = 0; numbers.size() == own.size() && k < own.size(); k++) {
        registers.putIfAbsent(numbers.get(k), own.get(k));
      }
    }
  }

  private static String key(String printed) {
    return TAIL.matcher(printed.strip().replaceFirst("^\\d+B\\s+", "")).replaceFirst("");
  }
}
