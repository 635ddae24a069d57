package dev.irlens.server.features;

import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.document.Snapshot;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The commands that lead from a finding to the pass behind it. */
public final class PassOffers {
  private static final Set<Code> FAILURES =
      EnumSet.of(Code.PASS_CRASH, Code.CODEGEN_ERROR, Code.MACHINE_VERIFIER, Code.FILECHECK);

  private PassOffers() {}

  public static List<Action> of(Snapshot snapshot, Diagnostic finding) {
    var span = finding.span();
    var run = finding.run();
    boolean inFunction = snapshot.functionAt(span.start()).isPresent();
    if (snapshot.mir() != null || (!inFunction && finding.code() != Code.FILECHECK)) {
      return List.of();
    } else if (FAILURES.contains(finding.code()) && finding.isError()) {
      return List.of(
          new Action(
              "Bisect to the pass that brings this about", Action.Kind.BISECT, span, null, run));
    }
    return switch (finding.code()) {
      case SPILL ->
          List.of(
              new Action(
                  "Find the passes to blame for the spills",
                  Action.Kind.BLAME,
                  span,
                  null,
                  run,
                  Map.of("figure", "spills")),
              new Action(
                  "Reduce to a small module that still spills",
                  Action.Kind.REDUCE,
                  span,
                  null,
                  run,
                  Map.of("figure", "spills")));
      case STACK_FRAME ->
          List.of(
              new Action(
                  "Find the passes to blame for the stack frame",
                  Action.Kind.BLAME,
                  span,
                  null,
                  run,
                  Map.of("figure", "stack")));
      case COROUTINE_FRAME ->
          List.of(
              new Action(
                  "Find the passes to blame for the frame",
                  Action.Kind.BLAME,
                  span,
                  null,
                  run,
                  Map.of("figure", "frame")));
      default -> List.of();
    };
  }
}
