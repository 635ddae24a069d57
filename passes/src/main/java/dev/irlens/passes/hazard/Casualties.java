package dev.irlens.passes.hazard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Severity;
import dev.irlens.model.document.Part;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.flow.Block;
import dev.irlens.model.flow.Body;
import dev.irlens.model.flow.Inst;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Opcode;
import dev.irlens.passes.coro.Coroutines;
import dev.irlens.passes.failure.Attempt;
import dev.irlens.passes.source.Annotated;
import dev.irlens.passes.source.Extract;
import dev.irlens.passes.source.Site;
import dev.irlens.passes.tool.Llvm;
import dev.irlens.passes.transform.Dumps;
import dev.irlens.passes.transform.Pipeline;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the code that a pipeline has given up as undefined. One look at its output shows whether
 * there may be any, and only then does it run again, on annotated slices.
 */
public record Casualties(Extract extract, Pipeline pipeline, Llvm llvm) {
  private static final int MOST_SUSPECTS = 24;
  private static final int MOST_EXPLAINED = 6;

  /** What can be undefined itself. Anything else has merely lent its location. */
  private static final Set<Opcode> CAUSES =
      EnumSet.of(
          Opcode.LOAD,
          Opcode.STORE,
          Opcode.ATOMICRMW,
          Opcode.CMPXCHG,
          Opcode.CALL,
          Opcode.INVOKE,
          Opcode.BR,
          Opcode.SWITCH,
          Opcode.RET);

  /**
   * A mark in the user's terms.
   *
   * @param sites the instruction, and the calls through which it was inlined
   * @param pass none where it is not known
   */
  private record Casualty(Mark.Kind kind, List<Site> sites, @Nullable String pass) {
    Site outermost() {
      return sites.get(sites.size() - 1);
    }
  }

  /**
   * Looks at the output of the pipeline.
   *
   * @param output its modules, as they are printed
   * @param known findings, in whose functions nothing more is looked for
   */
  public List<Diagnostic> in(List<String> output, List<Diagnostic> known) {
    var snapshot = extract.snapshot();
    var explained = new HashSet<Name>();
    for (var each : known) {
      if (each.code() == Code.UNDEFINED_BEHAVIOR) {
        snapshot.functionAt(each.span().start()).map(Part::name).ifPresent(explained::add);
      }
    }
    var found = new ArrayList<>(marked(output, explained));
    for (var each : found) {
      snapshot.functionAt(each.span().start()).map(Part::name).ifPresent(explained::add);
    }
    found.addAll(nulls(explained));
    return found;
  }

  /** The accesses through null that vanish without a mark. */
  private List<Diagnostic> nulls(Set<Name> explained) {
    var module = new ModuleFacts(extract.snapshot());
    var found = new ArrayList<Diagnostic>();
    var leads = new ArrayList<NullLead>();
    for (var name : extract.functions()) {
      var part = extract.snapshot().function(name).orElseThrow();
      if (explained.contains(name)
          || part.section().chunks().stream().noneMatch(chunk -> chunk.text().contains(" null"))) {
        continue;
      }
      var function = new Subject(module, part);
      var arguments = new NullArguments(function);
      function.running().stream().map(arguments::on).filter(Objects::nonNull).forEach(found::add);
      leads.addAll(NullLead.in(function));
    }
    for (var lead : Iterables.limit(leads, MOST_EXPLAINED)) {
      confirm(lead).ifPresent(found::add);
    }
    return found;
  }

  /**
   * By the first pass that puts null in its place, which also lays bare the branches on constants.
   */
  private Optional<Diagnostic> confirm(NullLead lead) {
    var snapshot = extract.snapshot();
    var name = lead.access().function();
    var annotated = extract.slice(List.of(name)).annotate();
    for (var dump : changes(annotated)) {
      if (annotated.survivesIn(lead.load(), dump.text())) {
        continue;
      }
      var after = Snapshot.of(dump.text());
      var part = after.function(name).orElse(null);
      if (part == null) {
        break;
      }
      var function = new Subject(new ModuleFacts(after), part);
      for (var inst : function.running()) {
        if (annotated.locate(inst, after).equals(Optional.of(lead.access()))
            && new Accesses(function).on(inst) != null) {
          var message =
              "In %s, %s finds that this %s goes through null. That is undefined, so the optimiser may delete all code that leads here."
                  .formatted(pipeline.title(), dump.pass(), inst.opcode());
          return Optional.of(
              Diagnostic.of(
                      Code.UNDEFINED_BEHAVIOR,
                      Severity.WARNING,
                      lead.access().span(snapshot).orElseThrow(),
                      message)
                  .withRelated(lead.store().span(snapshot).orElseThrow(), "The store of null"));
        }
      }
      break;
    }
    return Optional.empty();
  }

  private List<Diagnostic> marked(List<String> output, Set<Name> explained) {
    var snapshot = extract.snapshot();
    var suspects = suspects(output, explained);
    if (suspects.isEmpty()) {
      return List.of();
    }
    var annotated = extract.slice(suspects).annotate();
    var module = textOf(pipeline.ownSteps(snapshot), List.of("-S"), annotated.bytes());
    var found = new ArrayList<Diagnostic>();
    var causes = new HashSet<Site>();
    for (var mark : Mark.in(module)) {
      var sites =
          suspects.contains(mark.function()) ? mark.sites(module, annotated) : List.<Site>of();
      if (sites.isEmpty()
          || sites.stream().anyMatch(site -> explained.contains(site.function()))
          || !isUnintended(mark.kind(), sites)
          || !causes.add(sites.get(0))) {
        continue;
      }
      var last = new Casualty(mark.kind(), sites, null);
      found.add(explain(found.size() < MOST_EXPLAINED ? atItsRoot(last) : last));
    }
    return found;
  }

  private List<Name> suspects(List<String> output, Set<Name> explained) {
    return output.stream()
        .flatMap(module -> Mark.in(module).stream())
        .map(Mark::function)
        .distinct()
        .filter(name -> !explained.contains(name) && isPlainAndReturns(name))
        .limit(MOST_SUSPECTS)
        .toList();
  }

  /** A failure has been reported by the run itself, or is one of the copy alone. */
  private String textOf(List<List<String>> steps, List<String> flags, byte[] input) {
    return new String(Attempt.opt(steps, flags, input, llvm).success().orElse(new byte[0]), UTF_8);
  }

  /** Splitting a coroutine makes much of it unreachable on purpose. */
  private boolean isPlainAndReturns(Name function) {
    var part = extract.snapshot().function(function).orElse(null);
    return part != null && !Coroutines.usedIn(part) && canReturn(Body.of(part).blocks().get(0));
  }

  private static boolean canReturn(Block start) {
    return Iterables.any(
        Walks.from(List.of(start), Block::successors),
        block -> requireNonNull(block.last()).opcode() == Opcode.RET);
  }

  private boolean isUnintended(Mark.Kind kind, List<Site> sites) {
    var snapshot = extract.snapshot();
    for (var site : sites) {
      if (!isPlainAndReturns(site.function())
          || !canReturn(site.inst(snapshot).orElseThrow().block())) {
        return false;
      }
    }
    var inst = sites.get(0).inst(snapshot).orElseThrow();
    var part = snapshot.function(sites.get(0).function()).orElseThrow();
    var function = new Subject(new ModuleFacts(snapshot), part);
    if (kind == Mark.Kind.RETURN_OF_POISON) {
      return inst.opcode() == Opcode.RET && !isMadeFromPoison(inst, function);
    }
    for (int i = 0; i < inst.operandCount(); i++) {
      if (function.undefinedWord(inst, i) != null) {
        return false;
      }
    }
    return CAUSES.contains(inst.opcode())
        && inst.opcode() != Opcode.RET
        && !inst.syntax().calls("llvm.assume")
        && !(inst.opcode().isTerminator() && mayLeadToUnreachable(inst))
        && function.running().stream().anyMatch(each -> each.index() == inst.index())
        && !(inst.opcode().isCall() && function.module.has(inst.syntax(), "noreturn"));
  }

  /** A branch that is folded to such a successor is just that block. */
  private static boolean mayLeadToUnreachable(Inst terminator) {
    return terminator.operandCount() == 1
        || !terminator.block().successors().stream().allMatch(Casualties::canReturn);
  }

  /** Whether the text itself has put poison in, or a callee may have. */
  private static boolean isMadeFromPoison(Inst ret, Subject function) {
    var seen = new HashSet<Inst>();
    var pending = new ArrayDeque<>(List.of(ret));
    while (!pending.isEmpty()) {
      var inst = pending.pop();
      for (int i = seen.add(inst) ? 0 : inst.operandCount(); i < inst.operandCount(); i++) {
        var operand = inst.local(i);
        var source = operand == null ? null : operand.inst();
        if (source != null) {
          pending.add(source);
        } else if (function
            .text(inst, inst.operand(i).valueSpan())
            .matches("(?s).*\\b(poison|undef)\\b.*")) {
          return true;
        }
      }
    }
    return false;
  }

  /** A callee is to blame only if it is undefined without its callers too. */
  private Casualty atItsRoot(Casualty last) {
    var alone = first(last, last.sites.get(0).function());
    if (alone.isPresent() || last.sites.size() == 1) {
      return alone.orElse(last);
    }
    return first(last, last.outermost().function())
        // A pass may hand the callee its arguments before it is inlined.
        .map(
            found ->
                found.sites.size() > 1 ? found : new Casualty(found.kind, last.sites, found.pass))
        .orElse(last);
  }

  /** The same cause as the first pass to mark it in a function's slice has left it. */
  private Optional<Casualty> first(Casualty last, Name function) {
    var annotated = extract.slice(List.of(function)).annotate();
    for (var dump : changes(annotated)) {
      for (var mark : Mark.in(dump.text())) {
        var sites = mark.sites(dump.text(), annotated);
        if (!sites.isEmpty() && sites.get(0).equals(last.sites.get(0))) {
          return Optional.of(new Casualty(mark.kind(), sites, dump.pass()));
        }
      }
    }
    return Optional.empty();
  }

  /** The module after each pass that changes it, as far as the pipeline gets. */
  private List<Dumps.Dump> changes(Annotated annotated) {
    var dumps = new ArrayList<Dumps.Dump>();
    var module = annotated.bytes();
    for (var step : pipeline.ownSteps(extract.snapshot())) {
      var arguments = new ArrayList<>(step);
      arguments.addAll(List.of("-print-changed=quiet", "-print-module-scope"));
      var outcome = llvm.run("opt", arguments, module);
      dumps.addAll(Dumps.read(outcome.errors()));
      if (!outcome.succeeded()) {
        break;
      }
      module = outcome.output();
    }
    return dumps;
  }

  private Diagnostic explain(Casualty casualty) {
    var snapshot = extract.snapshot();
    var cause = casualty.sites.get(0);
    var opcode = cause.inst(snapshot).orElseThrow().opcode();
    boolean inlined = casualty.sites.size() > 1;
    var who =
        casualty.pass == null
            ? "The pipeline " + pipeline.title()
            : "In " + pipeline.title() + ", " + casualty.pass;
    var what =
        inlined
            ? "a " + opcode + " of " + cause.function() + ", as it is called from here,"
            : "this " + opcode;
    var deed =
        switch (casualty.kind) {
          case UNREACHABLE ->
              " finds %s undefined and replaces it by unreachable. What follows it is deleted.";
          case STORE_TO_POISON ->
              " finds %s undefined and leaves a store to poison, which stands for unreachable.";
          case RETURN_OF_POISON ->
              " finds that %s returns poison. Look for a shift that is too wide, an overflow under"
                  + " nsw or nuw, a division by zero or an index out of range.";
        };
    var found =
        Diagnostic.of(
            Code.UNDEFINED_BEHAVIOR,
            Severity.WARNING,
            casualty.outermost().span(snapshot).orElseThrow(),
            who + deed.formatted(what));
    return inlined ? found.withRelated(cause.span(snapshot).orElseThrow(), "The " + opcode) : found;
  }
}
