package dev.irlens.passes.hazard;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Severity;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Edit;
import dev.irlens.model.document.Part;
import dev.irlens.model.flow.Block;
import dev.irlens.model.flow.Body;
import dev.irlens.model.flow.Inst;
import dev.irlens.model.ir.Opcode;
import dev.irlens.model.ir.Operand;
import dev.irlens.model.ir.Type;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The function that is being checked. Its spans count from the start of the text. */
final class Subject {
  final ModuleFacts module;
  final Body body;
  final Callee own;
  private final Part part;
  private final Supplier<List<Inst>> running = Suppliers.memoize(this::findRunning);

  Subject(ModuleFacts module, Part part) {
    this.module = module;
    this.part = part;
    body = Body.of(part);
    own = requireNonNull(module.function(part.name()));
  }

  /** Its instructions, without those behind a constant condition or a call that never returns. */
  List<Inst> running() {
    return running.get();
  }

  private List<Inst> findRunning() {
    var running = new ArrayList<Inst>();
    var seen = new BitSet();
    var pending = new ArrayDeque<>(body.blocks().subList(0, Math.min(1, body.blocks().size())));
    while (!pending.isEmpty()) {
      var block = pending.pop();
      if (!seen.get(block.index())) {
        seen.set(block.index());
        if (runThrough(block, running)) {
          pending.addAll(ConstantBranches.taken(block));
        }
      }
    }
    running.sort(Comparator.comparingInt(Inst::index));
    return running;
  }

  private boolean runThrough(Block block, List<Inst> running) {
    for (var inst : block.instructions()) {
      running.add(inst);
      if (inst.opcode() == Opcode.CALL && module.has(inst.syntax(), "noreturn")) {
        return false;
      }
    }
    return true;
  }

  Span span(Inst inst) {
    return inst.span().shift(part.start());
  }

  /** The text of a span of the instruction's statement. */
  String text(Inst inst, Span span) {
    return module.snapshot.text().slice(inst.place(span).shift(part.start()));
  }

  /** The instruction's text after edits whose offsets are its statement's. */
  String edited(Inst inst, List<Edit> edits) {
    var span = inst.syntax().span();
    return Edit.apply(
        text(inst, span), edits.stream().map(edit -> edit.shift(-span.start())).toList());
  }

  /** The attributes that a call gives one of its operands. */
  Map<String, String> attributes(Inst call, int operand) {
    var argument = call.operand(operand);
    return Words.in(text(call, new Span(argument.start(), argument.valueStart())));
  }

  /** "undef" or "poison" if the operand is written so. */
  @Nullable String undefinedWord(Inst inst, int operand) {
    var value = inst.operand(operand);
    if (value.kind() != Operand.Kind.OTHER_CONSTANT || value.valueSpan().length() > 6) {
      return null;
    }
    var text = text(inst, value.valueSpan());
    return text.equals("undef") || text.equals("poison") ? text : null;
  }

  /** Whether the operand is a null pointer where nothing can lie at that address. */
  boolean isInvalidNull(Operand operand) {
    return operand.kind() == Operand.Kind.NULL
        && !(operand.type() instanceof Type.Pointer pointer && pointer.space() != 0)
        && !own.has("null_pointer_is_valid");
  }

  Diagnostic warning(Code code, Inst inst, String message) {
    return Diagnostic.of(code, Severity.WARNING, span(inst), message);
  }

  Diagnostic undefined(Inst inst, String message) {
    return warning(Code.UNDEFINED_BEHAVIOR, inst, message);
  }
}
