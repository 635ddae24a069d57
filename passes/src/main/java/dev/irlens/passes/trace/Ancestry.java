package dev.irlens.passes.trace;

import dev.irlens.passes.diff.Matching;
import dev.irlens.passes.diff.Notation;
import dev.irlens.passes.diff.Renumbering;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * Finds the pass that made an instruction of the output, by comparing each dump with the one before
 * it, as {@code git blame} does with commits.
 */
public final class Ancestry {
  /** What liveness adds to an operand, and the numbers of metadata. */
  private static final Pattern INCIDENTAL =
      Pattern.compile(
          "\\b(?:killed|dead|renamable|undef|internal) |(?<=[!#])\\d+|:[a-z]\\w*| ; .*");

  private static final Pattern SUCCESSOR = Pattern.compile("label %(?:\"[^\"]*\"|[-\\w$.]+)");
  private static final Pattern STACK_SLOT = Pattern.compile("(?:into|from) %stack\\.\\d+");

  /** What a real instruction has after the name that machine IR knows it by. */
  private static final Pattern ENCODING = Pattern.compile("_(?:gfx\\w+|vi|ci|si)$");

  /** The keys by which an instruction that has changed is known again, the likeliest first. */
  private static final List<Function<FunctionText.Instruction, String>> LOOSER_IN_IR =
      List.of(
          each -> SUCCESSOR.matcher(exact(each)).replaceAll("label"),
          each -> each.result() + each.opcode(),
          FunctionText.Instruction::opcode);

  private static final List<Function<FunctionText.Instruction, String>> LOOSER_IN_MACHINE_IR =
      List.of(
          each -> each.opcode() + operands(each),
          each -> each.opcode() + bare(each.result()) + stackSlot(each),
          Ancestry::operands,
          each -> each.opcode() + stackSlot(each),
          FunctionText.Instruction::opcode,
          Ancestry::stackSlot,
          each -> bare(each.result()));

  private Ancestry() {}

  /**
   * What happened to an instruction of the trace's last text, the earliest first. No event says
   * that it was made if the input has it.
   */
  public static Story of(Trace trace, int index) {
    var events = new ArrayDeque<Event>();
    int at = index;
    for (int i = trace.steps().size() - 1; i >= 0; i--) {
      var step = trace.steps().get(i);
      var now = step.after().instructions().get(at);
      boolean sameKind = step.before().isMachineIr() == step.after().isMachineIr();
      var sides = sameKind ? comparable(step) : null;
      int earlier = sides == null ? Matching.NONE : sides.earlier(at);
      if (sides == null || earlier == Matching.NONE) {
        var made = step.before().exists() ? "makes " : "makes this function, with ";
        events.push(
            new Event(
                Event.Kind.MADE, step.pass(), i, made + Event.quote(now.text()), null, now.line()));
        return new Story(List.copyOf(events), true, step.pass() + " made it.");
      }
      var old = sides.before.get(earlier);
      // Registers and operands of machine IR change in most passes.
      boolean changed =
          step.after().isMachineIr()
              ? !old.opcode().equals(now.opcode())
              : !exact(old).equals(exact(sides.after.get(at)));
      if (changed) {
        events.push(
            new Event(
                Event.Kind.CHANGED,
                step.pass(),
                i,
                "changes it to " + Event.quote(now.text()),
                old.line(),
                now.line()));
      }
      at = earlier;
    }
    return new Story(List.copyOf(events), true, "No pass made it: it is in the input.");
  }

  /**
   * The instruction of the last machine IR that one of the assembly is.
   *
   * @param emitted the opcodes of the function's assembly; empty for one that is written inline
   */
  public static OptionalInt behindAssembly(FunctionText last, List<String> emitted, int index) {
    var opcodes = emitted.stream().map(each -> ENCODING.matcher(each).replaceFirst("")).toList();
    var own = last.opcodes();
    int found = Matching.of(own, opcodes).inOrder(stems(own), stems(opcodes)).leftOf(index);
    return found == Matching.NONE ? OptionalInt.empty() : OptionalInt.of(found);
  }

  /** The printer spells some out, as it does {@code RET} to {@code RET64}. */
  private static List<String> stems(List<String> opcodes) {
    return opcodes.stream()
        .map(opcode -> opcode.substring(0, Math.min(3, opcode.length())))
        .toList();
  }

  /** The instructions before and after a step, with the same numbers for the same values. */
  private record Sides(
      List<FunctionText.Instruction> before,
      List<FunctionText.Instruction> after,
      boolean machine) {
    int earlier(int index) {
      var left = keys(before, Ancestry::exact);
      var right = keys(after, Ancestry::exact);
      var key = right.get(index);
      if (Collections.frequency(left, key) == 1 && Collections.frequency(right, key) == 1) {
        return left.indexOf(key);
      }
      var matching = Matching.of(left, right).anywhere(left, right);
      var looser = machine ? LOOSER_IN_MACHINE_IR : LOOSER_IN_IR;
      for (var round : looser) {
        matching.inOrder(keys(before, round), keys(after, round));
      }
      int found = matching.leftOf(index);
      // A wide spill becomes several stores, of which only one has been paired.
      var slot = stackSlot(after.get(index));
      for (int step : List.of(-1, 1)) {
        for (int i = index; found == Matching.NONE && usesSlot(i, slot); i += step) {
          int other = matching.leftOf(i);
          boolean expanded =
              other != Matching.NONE && !before.get(other).opcode().equals(after.get(i).opcode());
          found = expanded ? other : found;
        }
      }
      return found;
    }

    private boolean usesSlot(int index, String slot) {
      return !slot.isEmpty()
          && index >= 0
          && index < after.size()
          && stackSlot(after.get(index)).equals(slot);
    }

    private static List<String> keys(
        List<FunctionText.Instruction> all, Function<FunctionText.Instruction, String> key) {
      return all.stream().map(key).toList();
    }
  }

  private static Sides comparable(Trace.Step step) {
    if (step.after().isMachineIr()) {
      return new Sides(step.before().instructions(), step.after().instructions(), true);
    }
    var sides = Renumbering.of(step.before().text(), step.after().text(), Notation.IR);
    return new Sides(
        new FunctionText(sides.leftText()).instructions(), step.after().instructions(), false);
  }

  private static String exact(FunctionText.Instruction instruction) {
    return bare(instruction.text());
  }

  private static String operands(FunctionText.Instruction instruction) {
    var text = instruction.text();
    return bare(text.substring(text.indexOf(instruction.opcode()) + instruction.opcode().length()));
  }

  private static String bare(String text) {
    return INCIDENTAL.matcher(text).replaceAll("");
  }

  private static String stackSlot(FunctionText.Instruction instruction) {
    var slot = STACK_SLOT.matcher(instruction.text());
    return slot.find() ? slot.group() : "";
  }
}
