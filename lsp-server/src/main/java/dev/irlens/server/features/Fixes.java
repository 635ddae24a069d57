package dev.irlens.server.features;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Fix;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Edit;
import dev.irlens.model.document.FunctionAttributes;
import dev.irlens.model.document.Part;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.flow.Block;
import dev.irlens.model.flow.Body;
import dev.irlens.model.flow.Inst;
import dev.irlens.model.flow.Local;
import dev.irlens.model.ir.Attribute;
import dev.irlens.model.ir.Opcode;
import dev.irlens.model.ir.Statement;
import dev.irlens.model.ir.Type;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The quick fixes for a diagnostic, and the rewrites of a function that need none. */
public final class Fixes {
  private Fixes() {}

  public static List<Rewrite> of(Snapshot snapshot, Diagnostic diagnostic) {
    var fixes = new ArrayList<Rewrite>();
    var span = diagnostic.span();
    var function = snapshot.functionAt(span.start()).orElse(null);
    var body = function == null ? null : Body.of(function);
    var inst =
        function == null || body == null
            ? null
            : body.instructionFrom(span.start() - function.start());
    if (diagnostic.fix() instanceof Fix.Replace replace) {
      fixes.add(
          new Rewrite("Change to " + replace.text(), List.of(new Edit(span, replace.text()))));
    } else if (diagnostic.fix() instanceof Fix.SetAttribute set && function != null) {
      fixes.add(attribute(snapshot, function, set));
    } else if (diagnostic.fix() instanceof Fix.CoroEndReturns returns) {
      fixes.add(CoroEndFix.of(snapshot, returns.type()));
    }
    if (function != null && body != null && inst != null) {
      switch (diagnostic.code()) {
        case UNDEFINED -> declaration(snapshot, function, inst, span).ifPresent(fixes::add);
        case SSA ->
            phiEntries(snapshot, function, inst)
                .filter(any -> span.equals(inst.nameSpan().shift(function.start())))
                .ifPresent(fixes::add);
        case DEAD_ALLOCA, DEAD_INSTRUCTION ->
            fixes.add(Deletion.of(snapshot, function, body, inst));
        default -> {}
      }
    }
    if (function != null
        && body != null
        && diagnostic.code() == Code.SSA
        && body.locals().stream()
            .anyMatch(
                local ->
                    local.name().isNumbered() && local.name().number() < local.leastNumber())) {
      fixes.add(
          new Rewrite(
              "Renumber unnamed values", new Numbering(snapshot, function, body).renumber()));
    }
    fixes.removeIf(fix -> fix.edits().isEmpty());
    return fixes;
  }

  /** Offered on a function's header and on its unnamed values, so as not to stand on every line. */
  public static List<Rewrite> rewrites(Snapshot snapshot, int offset, boolean asked) {
    var function = snapshot.functionAt(offset).orElse(null);
    boolean wanted =
        asked
            || snapshot
                .statementAt(offset)
                .filter(placed -> placed.statement() instanceof Statement.Signature)
                .isPresent();
    var body = function == null || !wanted ? null : Body.of(function);
    if (function == null || body == null || !body.isIntact()) {
      return List.of();
    }
    var numbering = new Numbering(snapshot, function, body);
    return Stream.of(
            new Rewrite("Renumber unnamed values", numbering.renumber()),
            new Rewrite("Name all unnamed values", numbering.nameAll()))
        .filter(fix -> !fix.edits().isEmpty())
        .toList();
  }

  /** What can be done about a tool's failure. */
  public static List<Action> actions(Snapshot snapshot, Diagnostic diagnostic) {
    boolean failure =
        EnumSet.of(Code.PASS_CRASH, Code.CODEGEN_ERROR, Code.MACHINE_VERIFIER, Code.COROUTINE)
                .contains(diagnostic.code())
            && diagnostic.isError()
            && !(diagnostic.fix() instanceof Fix.CoroEndReturns);
    var span = diagnostic.span();
    return !failure || snapshot.functionAt(span.start()).isEmpty()
        ? List.of()
        : List.of(
            new Action(
                "Show the IR that went into the failing pass", Action.Kind.CRASH_INPUT, span, null),
            new Action("Show all that LLVM printed", Action.Kind.CRASH_LOG, span, null),
            new Action(
                "Get the command that reproduces this", Action.Kind.CRASH_COMMAND, span, null),
            new Action("Reduce with llvm-reduce", Action.Kind.REDUCE, span, null));
  }

  private static Rewrite attribute(Snapshot snapshot, Part function, Fix.SetAttribute fix) {
    return new Rewrite(
        "Set " + fix.attribute() + (fix.effect() == null ? "" : ": " + fix.effect()),
        FunctionAttributes.set(snapshot, requireNonNull(function.name()), fix.attribute()));
  }

  private static Optional<Rewrite> declaration(
      Snapshot snapshot, Part function, Inst call, Span name) {
    var syntax = call.syntax();
    if (syntax.callee() == null
        || !call.place(call.operand(0).valueSpan()).shift(function.start()).equals(name)) {
      return Optional.empty();
    }
    var type =
        syntax.type() instanceof Type.Callable stated
            ? stated
            : new Type.Callable(
                requireNonNull(syntax.type()),
                syntax.argumentList().stream().map(each -> requireNonNull(each.type())).toList(),
                false);
    var convention =
        syntax.attributes().stream()
            .map(Attribute::key)
            .filter(key -> key.matches("\\w+cc"))
            .findFirst()
            .map(key -> key + " ")
            .orElse("");
    var parameters = type.toString().substring(type.result().toString().length() + 1);
    // The verifier allows this on a call only if the callee has it too.
    var demanded =
        Attribute.find(snapshot.attributes(syntax.attributes(), syntax.refs()), "speculatable")
            .map(any -> " speculatable")
            .orElse("");
    var text = snapshot.text();
    int end = text.line(text.position(function.span().end()).line()).end();
    return Optional.of(
        new Rewrite(
            "Declare " + syntax.callee(),
            List.of(
                Edit.insert(
                    end,
                    text.lineEnd().repeat(2)
                        + "declare "
                        + convention
                        + type.result()
                        + " "
                        + syntax.callee()
                        + parameters
                        + demanded))));
  }

  /** A second edge from one block must bring the same value as the first. */
  private static Optional<Rewrite> phiEntries(Snapshot snapshot, Part function, Inst phi) {
    if (phi.opcode() != Opcode.PHI) {
      return Optional.empty();
    }
    var missing = new ArrayList<>(phi.block().predecessors());
    var values = new HashMap<Block, String>();
    for (int i = 1; i < phi.operandCount(); i += 2) {
      var from = Optional.ofNullable(phi.local(i)).map(Local::block).orElse(null);
      missing.remove(from);
      values.put(
          from,
          snapshot.text().slice(phi.place(phi.operand(i - 1).span()).shift(function.start())));
    }
    var span = phi.span().shift(function.start());
    var attachments = phi.syntax().attachments();
    var tokens =
        snapshot
            .text()
            .tokens(
                attachments.isEmpty()
                    ? span
                    : new Span(
                        span.start(),
                        phi.place(attachments.get(0).span()).start() + function.start()));
    int end = tokens.get(tokens.size() - (attachments.isEmpty() ? 1 : 2)).end();
    var entries =
        missing.stream()
            .map(from -> "[ " + values.getOrDefault(from, "poison") + ", " + from + " ]")
            .collect(joining(", ", phi.operandCount() == 0 ? " " : ", ", ""));
    return missing.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Rewrite(
                "Add the missing phi " + (missing.size() == 1 ? "entry" : "entries"),
                List.of(Edit.insert(end, entries))));
  }
}
