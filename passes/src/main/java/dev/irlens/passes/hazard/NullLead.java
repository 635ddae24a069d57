package dev.irlens.passes.hazard;

import dev.irlens.model.flow.Inst;
import dev.irlens.model.ir.Opcode;
import dev.irlens.passes.source.Site;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An access whose pointer is a variable that holds null. Passes delete such an access without a
 * trace if it is a load or lies behind a branch, so a pipeline's output cannot lead to it.
 *
 * @param store the one that puts null there
 */
record NullLead(Site access, Site load, Site store) {
  static List<NullLead> in(Subject function) {
    var leads = new ArrayList<NullLead>();
    for (var store : function.body.instructions()) {
      var variable = store.opcode() == Opcode.STORE ? store.local(1) : null;
      if (variable == null
          || !function.isInvalidNull(store.operand(0))
          || !Variables.isOnlyFollowed(variable)) {
        continue;
      }
      for (var inst : function.running()) {
        var load = pointerOf(inst, function.module);
        if (load != null
            && load.opcode() == Opcode.LOAD
            && variable.equals(load.local(0))
            && store.equals(Variables.storeRead(load))) {
          var name = function.own.name();
          leads.add(new NullLead(Site.of(name, inst), Site.of(name, load), Site.of(name, store)));
          break;
        }
      }
    }
    return leads;
  }

  private static @Nullable Inst pointerOf(Inst inst, ModuleFacts module) {
    var accesses = Access.of(inst, module);
    if (accesses.isEmpty() || Access.isVolatile(inst)) {
      return null;
    }
    var address = Address.of(inst, accesses.get(0).operand(), module);
    return address.staysAtItsBase() ? address.definition() : null;
  }
}
