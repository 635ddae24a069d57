package dev.irlens.server.features;

import dev.irlens.model.diagnostic.Fix.CoroEndReturns;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Edit;
import dev.irlens.model.document.History;
import dev.irlens.model.document.Part;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.flow.Body;
import dev.irlens.model.flow.Inst;
import dev.irlens.model.flow.Local;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.coro.Coroutines;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Rewrites {@code llvm.coro.end} to the form of another LLVM version. */
final class CoroEndFix {
  private static final Name IS_IN_RAMP = new Name(Name.Space.GLOBAL, "llvm.coro.is_in_ramp");

  private final Snapshot snapshot;
  private final History history;
  private final List<Edit> edits = new ArrayList<>();
  private boolean asksForRamp;

  private CoroEndFix(Snapshot snapshot, History history) {
    this.snapshot = snapshot;
    this.history = history;
  }

  static Rewrite of(Snapshot snapshot, History history, CoroEndReturns returns) {
    return Rewrite.attempt(
        "Make llvm.coro.end return " + returns.type() + " everywhere",
        () -> new CoroEndFix(snapshot, history).edits(returns));
  }

  private List<Edit> edits(CoroEndReturns returns) {
    retype("llvm.coro.end", returns);
    retype("llvm.coro.end.async", returns);
    for (var function : snapshot.functions()) {
      var ends =
          Body.of(function).instructions().stream()
              .filter(inst -> Coroutines.isEnd(inst.syntax()))
              .toList();
      var numbering = new Numbering(snapshot, history, function);
      if (returns == CoroEndReturns.VOID) {
        dropResults(function, ends, numbering);
      } else {
        nameResults(function, ends, numbering);
      }
    }
    if (asksForRamp && !snapshot.symbols().defines(IS_IN_RAMP)) {
      var lineEnd = snapshot.text().lineEnd();
      var declaration = lineEnd + "declare i1 " + IS_IN_RAMP + "()" + lineEnd;
      edits.add(Edit.insert(snapshot.text().length(), declaration));
    }
    return edits;
  }

  private void retype(String intrinsic, CoroEndReturns returns) {
    var referent = new Referent.InModule(new Name(Name.Space.GLOBAL, intrinsic));
    for (var each : referent.occurrences(snapshot)) {
      int start = snapshot.statementAt(each.span().start()).orElseThrow().span().start();
      for (var token : snapshot.text().tokens(new Span(start, each.span().start()))) {
        if (token.text().equals("i1") || token.is("void")) {
          edits.add(new Edit(token.span(), returns.type()));
          break;
        }
      }
    }
  }

  /** Without a name the new result would take a number, and move all after it. */
  private void nameResults(Part function, List<Inst> ends, Numbering numbering) {
    for (var end : ends) {
      if (end.result() == null) {
        var name = numbering.unused("coro.end." + end.index(), Set.of());
        edits.add(Edit.insert(end.span().start() + function.start(), name + " = "));
      }
    }
  }

  private void dropResults(Part function, List<Inst> ends, Numbering numbering) {
    var unused = new HashSet<Local>();
    for (var end : ends) {
      var value = end.result();
      if (value == null) {
        continue;
      } else if (value.name().isNumbered()) {
        numbering.requirePlainNumbers();
      }
      var span = end.span().shift(function.start());
      int call = value.isWritten() ? snapshot.text().tokens(span).get(2).start() : span.start();
      if (!value.uses().isEmpty()) {
        recompute(span.start(), call, numbering.unused("in.ramp." + end.index(), Set.of()));
        continue;
      }
      unused.add(value);
      if (value.isWritten()) {
        edits.add(Edit.delete(new Span(span.start(), call)));
      }
    }
    edits.addAll(numbering.without(unused));
  }

  /**
   * The old result said whether the code runs outside the ramp, which another intrinsic now tells.
   */
  private void recompute(int start, int call, Name inRamp) {
    var lineBreak = snapshot.text().lineEnd() + "  ";
    asksForRamp = true;
    edits.add(Edit.insert(start, inRamp + " = call i1 " + IS_IN_RAMP + "()" + lineBreak));
    edits.add(Edit.insert(call, "xor i1 " + inRamp + ", true" + lineBreak));
  }
}
