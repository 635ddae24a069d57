package dev.irlens.server.features;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.irlens.codegen.backend.Tunings;
import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Fix;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Edit;
import dev.irlens.model.document.FunctionAttributes;
import dev.irlens.model.document.History;
import dev.irlens.model.document.Part;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.flow.Block;
import dev.irlens.model.flow.Body;
import dev.irlens.model.flow.Inst;
import dev.irlens.model.flow.Local;
import dev.irlens.model.ir.Opcode;
import dev.irlens.model.ir.Quoted;
import dev.irlens.model.ir.Statement;
import dev.irlens.passes.fragment.Declaration;
import dev.irlens.passes.fragment.Repair;
import dev.irlens.passes.tool.ToolException;
import dev.irlens.server.settings.Ignores;
import dev.irlens.server.settings.SettingsComment;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The quick fixes for a diagnostic, and the rewrites of a function that need none. */
public final class Fixes {
  /** Why the editor wants rewrites. */
  public enum Trigger {
    ASKED,
    AUTOMATIC
  }

  private static final String RENUMBER = "Renumber unnamed values";

  private final Snapshot snapshot;
  private final History history;

  /** Many findings may be in one function, whose past is then read once. */
  private final Map<Part, Numbering> numberings = new HashMap<>();

  public Fixes(Snapshot snapshot, History history) {
    this.snapshot = snapshot;
    this.history = history;
  }

  public List<Rewrite> of(Diagnostic diagnostic) {
    var fixes = new ArrayList<Rewrite>();
    var span = diagnostic.span();
    var function = snapshot.functionAt(span.start()).orElse(null);
    if (diagnostic.fix() instanceof Fix.Replace replace) {
      fixes.add(
          new Rewrite("Change to " + replace.text(), List.of(new Edit(span, replace.text()))));
    } else if (diagnostic.fix() instanceof Fix.Reword reword) {
      fixes.add(new Rewrite(reword.title(), List.of(new Edit(span, reword.text()))));
    } else if (diagnostic.fix() instanceof Fix.SetAttribute set && function != null) {
      fixes.add(attribute(function, set));
    } else if (diagnostic.fix() instanceof Fix.Tune tune) {
      fixes.add(new Rewrite(tune.title(), Tunings.edits(snapshot, tune.tunings())));
    } else if (diagnostic.fix() instanceof Fix.UseLayout use) {
      var edit = new Edit(diagnostic.span(), "target datalayout = " + Quoted.of(use.layout()));
      fixes.add(new Rewrite("Use the target's data layout", List.of(edit)));
    } else if (diagnostic.fix() instanceof Fix.AddSetting add) {
      var edit = SettingsComment.adding(add.setting(), snapshot);
      fixes.add(new Rewrite("Set " + add.setting() + " for this file", List.of(edit)));
    } else if (diagnostic.fix() instanceof Fix.CoroEndReturns returns) {
      fixes.add(CoroEndFix.of(snapshot, history, returns));
    } else if (diagnostic.fix() instanceof Fix.MakeModule) {
      fixes.add(Rewrite.attempt("Make This a Module", this::repair));
    }
    if (function != null) {
      fixes.addAll(new HazardFixes(snapshot, function, numbering(function)).of(diagnostic));
      addByCode(diagnostic.code(), span, function, fixes);
    }
    fixes.removeIf(Rewrite::isEmpty);
    return fixes;
  }

  /** The comments that would silence a finding. An error is to be mended. */
  public static List<Rewrite> ignoring(Diagnostic finding, Ignores ignores) {
    var code = finding.code();
    int offset = finding.span().start();
    if (finding.isError()) {
      return List.of();
    }
    var everywhere =
        new Rewrite("Ignore " + code.id() + " in this file", List.of(ignores.everywhere(code)));
    // A finding on the very start is about the file.
    if (offset == 0 || !ignores.fitsOnLine(offset)) {
      return List.of(everywhere);
    }
    var scope = ignores.opensAFunction(offset) ? " in this function" : " on this line";
    return List.of(
        new Rewrite("Ignore " + code.id() + scope, List.of(ignores.onLine(code, offset))),
        everywhere);
  }

  /** Unless asked for, they are offered on a function's header only, and not on every line. */
  public List<Rewrite> rewrites(int offset, Trigger trigger) {
    var function = snapshot.functionAt(offset).orElse(null);
    var placed = snapshot.statementAt(offset).orElse(null);
    boolean onHeader = placed != null && placed.statement() instanceof Statement.Signature;
    if (function == null
        || !(trigger == Trigger.ASKED || onHeader)
        || !Body.of(function).isIntact()) {
      return List.of();
    }
    var numbering = numbering(function);
    return Stream.of(
            Rewrite.attempt(RENUMBER, numbering::renumber),
            Rewrite.attempt("Name all unnamed values", numbering::nameAll))
        .filter(fix -> !fix.isEmpty())
        .toList();
  }

  /** What can be done about a tool's failure. */
  public static List<Action> actions(Snapshot snapshot, Diagnostic diagnostic) {
    if (diagnostic.code() == Code.FILECHECK) {
      return List.of(
          new Action(
              "Show the output where FileCheck was looking",
              Action.Kind.CHECK_OUTPUT,
              diagnostic.span()));
    }
    boolean failure =
        EnumSet.of(Code.PASS_CRASH, Code.CODEGEN_ERROR, Code.MACHINE_VERIFIER, Code.COROUTINE)
                .contains(diagnostic.code())
            && diagnostic.isError()
            && !(diagnostic.fix() instanceof Fix.CoroEndReturns);
    var span = diagnostic.span();
    if (!failure || snapshot.mir() != null || snapshot.functionAt(span.start()).isEmpty()) {
      return List.of();
    }
    var offers = new LinkedHashMap<String, Action.Kind>();
    offers.put("Show the IR that went into the failing pass", Action.Kind.CRASH_INPUT);
    offers.put("Show all that LLVM printed", Action.Kind.CRASH_LOG);
    offers.put("Get the command that reproduces this", Action.Kind.CRASH_COMMAND);
    offers.put("Reduce with llvm-reduce", Action.Kind.REDUCE);
    if (diagnostic.code() == Code.MACHINE_VERIFIER) {
      offers.put("Extract MIR before this pass", Action.Kind.EXTRACT_MIR);
    }
    return offers.entrySet().stream()
        .map(offer -> new Action(offer.getKey(), offer.getValue(), span, null, diagnostic.run()))
        .toList();
  }

  private void addByCode(Code code, Span span, Part function, List<Rewrite> fixes) {
    var body = Body.of(function);
    var inst = body.instructionFrom(span.start() - function.start());
    if (inst != null) {
      if (code == Code.UNDEFINED && Declaration.fits(function, inst, span)) {
        var edit = Declaration.below(snapshot, function, inst);
        fixes.add(new Rewrite("Declare " + inst.syntax().callee(), List.of(edit)));
      } else if (code == Code.DEAD_ALLOCA || code == Code.DEAD_INSTRUCTION) {
        fixes.add(Deletion.of(snapshot, function, numbering(function), inst));
      } else if (code == Code.SSA && span.equals(inst.nameSpan().shift(function.start()))) {
        phiEntries(function, inst).ifPresent(fixes::add);
      }
    }
    if (code == Code.SSA && body.irregular().stream().anyMatch(Fixes::isOutOfOrder)) {
      fixes.add(Rewrite.attempt(RENUMBER, numbering(function)::renumber));
    }
  }

  private List<Edit> repair() {
    try {
      return List.of(snapshot.editTo(Repair.of(snapshot.text().toString()).text()));
    } catch (ToolException e) {
      throw new Refused(String.valueOf(e.getMessage()));
    }
  }

  private static boolean isOutOfOrder(Local local) {
    return local.name().isNumbered() && local.name().number() < local.leastNumber();
  }

  private Numbering numbering(Part function) {
    return numberings.computeIfAbsent(function, any -> new Numbering(snapshot, history, function));
  }

  private Rewrite attribute(Part function, Fix.SetAttribute fix) {
    return new Rewrite(
        "Set " + fix.attribute() + (fix.effect() == null ? "" : ": " + fix.effect()),
        FunctionAttributes.set(snapshot, requireNonNull(function.name()), fix.attribute()));
  }

  /** A second edge from one block must bring the same value as the first. */
  private Optional<Rewrite> phiEntries(Part function, Inst phi) {
    // Where a name is repeated, the edges that seem to be missing may be those of its namesake.
    if (phi.opcode() != Opcode.PHI || !Body.of(function).repeated().isEmpty()) {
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
