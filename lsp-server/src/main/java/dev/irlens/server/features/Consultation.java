package dev.irlens.server.features;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.knowledge.Remark;
import dev.irlens.passes.knowledge.Uniformity;
import dev.irlens.server.analysis.Run;
import dev.irlens.server.query.Knowledge;
import dev.irlens.server.query.Query;
import dev.irlens.server.schedule.Inquiries;
import dev.irlens.server.schedule.View;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What one request can learn from LLVM without waiting. Each fact is of the first run that has it.
 */
public record Consultation(View view, Inquiries inquiries, Inquiries.Asker asker) {
  /** In a longer text only the functions at hand are asked about. */
  private static final int LONGEST_ASKED_WHOLE = 2 << 20;

  Optional<Run> firstRun() {
    return Inquiries.runsOf(view).stream().findFirst();
  }

  Optional<Run> optimisingRun() {
    return Inquiries.runsOf(view).stream()
        .filter(run -> !run.pipeline().isNone() && run.pipeline().whyIncomplete() == null)
        .findFirst();
  }

  Optional<Run> gpuRun() {
    return Inquiries.runsOf(view).stream()
        .filter(run -> run.target().backend().isGpu())
        .findFirst();
  }

  boolean asksWhole() {
    return view.snapshot().text().length() <= LONGEST_ASKED_WHOLE;
  }

  <T> Inquiries.Reply<T> ask(Query<T> query) {
    return inquiries.ask(view, asker, query);
  }

  Inquiries.Reply<List<Remark>> remarks(Run run, Set<Name> functions) {
    return ask(new Knowledge.Remarks(run, asksWhole() ? null : functions));
  }

  Inquiries.Reply<Map<Name, Uniformity>> divergence(Run run, Set<Name> functions) {
    var all = new Span(0, view.snapshot().text().length());
    return ask(new Knowledge.Divergence(run, asksWhole() ? functionsIn(all) : functions));
  }

  Set<Name> functionsIn(Span range) {
    var names = new HashSet<Name>();
    for (var part : view.snapshot().partsIn(range)) {
      if (part.name() != null) {
        names.add(part.name());
      }
    }
    return names;
  }
}
