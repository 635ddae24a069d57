package dev.irlens.model.debug;

import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.SourceLine;
import dev.irlens.model.document.Part;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.ir.Opcode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** The debug information of a snapshot. It keeps what it has read, and is for one thread. */
public final class DebugInfo {
  private final Snapshot snapshot;
  private final Nodes nodes;
  private final Map<Part, FunctionSource> functions = new HashMap<>();

  public DebugInfo(Snapshot snapshot) {
    this.snapshot = snapshot;
    nodes = new Nodes(snapshot);
  }

  public FunctionSource of(Part function) {
    return functions.computeIfAbsent(function, part -> new FunctionSource(snapshot, nodes, part));
  }

  /**
   * The source of what is at an offset: of the variable that an alloca holds, else of the
   * instruction, else of its function.
   */
  public Optional<SourceLine> lineAt(int offset) {
    var part = snapshot.functionAt(offset).orElse(null);
    if (part == null || !part.section().chunks().get(0).text().contains("!dbg")) {
      return Optional.empty();
    }
    var function = of(part);
    var inst = function.body().instructionFrom(offset - part.start());
    if (inst == null || !inst.span().touches(offset - part.start())) {
      return function.place();
    }
    var result = inst.result();
    if (result == null) {
      return function.placeOf(inst).or(function::place);
    }
    var declared =
        function.variablesOf(result).stream()
            .map(Variable::place)
            .filter(Objects::nonNull)
            .findFirst();
    var own = function.placeOf(result);
    return (inst.opcode() == Opcode.ALLOCA ? declared.or(() -> own) : own.or(() -> declared))
        .or(function::place);
  }

  /** The findings, each with its source where the module has that. */
  public List<Diagnostic> locate(List<Diagnostic> findings) {
    return findings.stream()
        .map(
            each ->
                each.source() != null
                    ? each
                    : lineAt(each.span().start()).map(each::withSource).orElse(each))
        .toList();
  }
}
