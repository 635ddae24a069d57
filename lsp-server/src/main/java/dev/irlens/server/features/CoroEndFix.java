package dev.irlens.server.features;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Edit;
import dev.irlens.model.document.Part;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.flow.Body;
import dev.irlens.model.flow.Inst;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.coro.Coroutines;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Rewrites {@code llvm.coro.end} to the form of another LLVM version. */
final class CoroEndFix {
  private CoroEndFix() {}

  static Rewrite of(Snapshot snapshot, String result) {
    var edits = new ArrayList<Edit>();
    for (var name : List.of("llvm.coro.end", "llvm.coro.end.async")) {
      for (var each :
          new Referent.InModule(new Name(Name.Space.GLOBAL, name)).occurrences(snapshot)) {
        snapshot.statementAt(each.span().start()).stream()
            .flatMap(placed -> snapshot.text().tokens(placed.span()).stream())
            .filter(token -> token.text().matches("i1|void") && token.end() <= each.span().start())
            .findFirst()
            .ifPresent(token -> edits.add(new Edit(token.span(), result)));
      }
    }
    for (var function : snapshot.functions()) {
      var body = Body.of(function);
      var ends =
          body.instructions().stream().filter(inst -> Coroutines.isEnd(inst.syntax())).toList();
      if (result.equals("void")) {
        ends.forEach(end -> unname(end, function, edits));
        var gone =
            ends.stream()
                .filter(end -> end.result() != null && end.result().uses().isEmpty())
                .collect(Collectors.toSet());
        edits.addAll(
            gone.isEmpty()
                ? List.of()
                : new Numbering(snapshot, function, body).edits(Map.of(), gone));
      } else {
        // Without a name the new result would take a number, and move all after it.
        ends.stream()
            .filter(end -> end.result() == null)
            .forEach(
                end ->
                    edits.add(
                        Edit.insert(
                            end.span().start() + function.start(),
                            "%coro.end." + end.index() + " = ")));
      }
    }
    if (edits.stream().anyMatch(edit -> edit.text().contains("is_in_ramp"))
        && !snapshot.symbols().defines(new Name(Name.Space.GLOBAL, "llvm.coro.is_in_ramp"))) {
      edits.add(
          Edit.insert(
              snapshot.text().length(),
              snapshot.text().lineEnd()
                  + "declare i1 @llvm.coro.is_in_ramp()"
                  + snapshot.text().lineEnd()));
    }
    return new Rewrite("Make llvm.coro.end return " + result + " everywhere", edits);
  }

  /**
   * The old result said whether the code runs outside the ramp, which another intrinsic now tells.
   */
  private static void unname(Inst end, Part function, List<Edit> edits) {
    var value = end.result();
    if (value != null && value.isWritten()) {
      int call = end.place(end.syntax().opcodeSpan()).start() + function.start();
      var inRamp = "%in.ramp." + end.index();
      edits.add(
          value.uses().isEmpty()
              ? Edit.delete(new Span(end.span().start() + function.start(), call))
              : new Edit(
                  new Span(value.span().end() + function.start(), call),
                  " = xor i1 " + inRamp + ", true\n  "));
      if (!value.uses().isEmpty()) {
        edits.add(
            Edit.insert(
                end.span().start() + function.start(),
                inRamp + " = call i1 @llvm.coro.is_in_ramp()\n  "));
      }
    }
  }
}
