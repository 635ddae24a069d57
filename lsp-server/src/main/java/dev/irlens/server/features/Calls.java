package dev.irlens.server.features;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Part;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Who calls whom directly. */
public final class Calls {
  private Calls() {}

  /** The places of the calls, by the function that they stand in. */
  public static Map<Name, List<Span>> to(Snapshot snapshot, Name callee) {
    var callers = new LinkedHashMap<Name, List<Span>>();
    for (var part : snapshot.functions()) {
      var places = in(part).get(callee);
      var caller = part.name();
      if (places != null && caller != null) {
        callers.put(caller, places);
      }
    }
    return callers;
  }

  /** The places of a function's calls, by callee. */
  public static Map<Name, List<Span>> in(Part function) {
    var callees = new LinkedHashMap<Name, List<Span>>();
    for (var placed : function.statements()) {
      if (placed.statement() instanceof Statement.Instruction inst && inst.callee() != null) {
        callees
            .computeIfAbsent(inst.callee(), none -> new ArrayList<>())
            .add(inst.operands().get(0).valueSpan().shift(placed.base()));
      }
    }
    return callees;
  }
}
