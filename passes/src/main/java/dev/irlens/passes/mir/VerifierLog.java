package dev.irlens.passes.mir;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.LinkedHashMultimap;
import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.mir.MirFunction;
import dev.irlens.model.mir.MirInstruction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The machine verifier's complaints about one function. */
final class VerifierLog {
  private static final Pattern COMPLAINT =
      Pattern.compile("\\*\\*\\* Bad machine code: (.*) \\*\\*\\*");
  private static final Pattern FIELD = Pattern.compile("- ([\\w. ]+?)(?: (\\d{1,9}))?: *(.*)");
  private static final Pattern LABEL = Pattern.compile("bb\\.\\d+");
  private static final int MOST_DETAILS = 4;

  /** One complaint, as far as it has been read. */
  private static final class Complaint {
    final String reason;
    final Map<String, String> fields = new HashMap<>();
    final List<String> details = new ArrayList<>();
    int operand = -1;

    Complaint(String reason) {
      this.reason = reason;
    }

    String field(String name) {
      return fields.getOrDefault(name, "");
    }
  }

  private final List<String> dump = new ArrayList<>();
  private final List<Complaint> complaints = new ArrayList<>();

  VerifierLog(String log) {
    Complaint current = null;
    for (var line : log.lines().takeWhile(each -> !isAfterTheComplaints(each)).toList()) {
      var complaint = COMPLAINT.matcher(line);
      var field = FIELD.matcher(line);
      if (complaint.find()) {
        current = new Complaint(complaint.group(1));
        complaints.add(current);
      } else if (current == null) {
        dump.add(line);
      } else if (field.matches()) {
        current.fields.put(field.group(1), field.group(3));
        current.operand =
            field.group(2) == null ? current.operand : Integer.parseInt(field.group(2));
      } else if (!line.isBlank()) {
        current.details.add(line.strip());
      }
    }
  }

  /** None if the log has no complaint. */
  @Nullable String function() {
    return complaints.isEmpty() ? null : complaints.get(0).field("function");
  }

  /** One for each place, however many complaints there are about it. */
  List<Diagnostic> findings(MirFunction function) {
    var printed = new PrintedFunction(dump, function);
    var repeats = HashMultiset.<List<Object>>create();
    var messages = LinkedHashMultimap.<Span, String>create();
    for (var complaint : complaints) {
      var label = LABEL.matcher(complaint.field("basic block"));
      var block = label.find() ? printed.block(label.group()) : null;
      var candidates = printed.instructions(complaint.field("instruction"), block);
      var message = new StringBuilder(complaint.reason);
      int told = 0;
      for (var detail : complaint.details) {
        var quoted = printed.instructions(detail, block);
        if (candidates.isEmpty() && !quoted.isEmpty()) {
          candidates = quoted;
        } else if (quoted.isEmpty() && told++ < MOST_DETAILS) {
          message.append("\n  ").append(printed.reworded(detail));
        }
      }
      var register = printed.register(complaint.field("v. register"));
      Span place;
      if (!candidates.isEmpty()) {
        // Instructions that print alike are complained of in turn.
        int turn =
            repeats.add(List.of(candidates.get(0).span(), complaint.reason, complaint.operand), 1);
        place = placeIn(candidates.get(turn % candidates.size()), complaint);
        if (turn == 0 && candidates.size() > 1 && count(complaint) < candidates.size()) {
          message.append("\n  It is this instruction, or one below that reads the same.");
        }
      } else if (register != null) {
        place = register.span();
      } else {
        place = block == null ? function.nameSpan() : block.label().span();
      }
      messages.put(place, message.toString());
    }
    return messages.asMap().entrySet().stream()
        .map(
            each ->
                Diagnostic.error(
                    Code.MACHINE_VERIFIER,
                    each.getKey(),
                    "Bad machine code: " + String.join("\n", each.getValue())))
        .toList();
  }

  /** How many complaints read the same. */
  private long count(Complaint complaint) {
    return complaints.stream()
        .filter(
            other -> other.reason.equals(complaint.reason) && other.fields.equals(complaint.fields))
        .count();
  }

  private static Span placeIn(MirInstruction instruction, Complaint complaint) {
    boolean onOperand = complaint.operand >= 0 && complaint.operand < instruction.operands().size();
    return onOperand ? instruction.operands().get(complaint.operand) : instruction.span();
  }

  private static boolean isAfterTheComplaints(String line) {
    return Stream.of("LLVM ERROR", "PLEASE submit", "Stack dump:").anyMatch(line::startsWith);
  }
}
