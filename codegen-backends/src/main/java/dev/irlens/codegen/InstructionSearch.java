package dev.irlens.codegen;

import dev.irlens.codegen.backend.Job;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Edit;
import dev.irlens.model.document.Part;
import dev.irlens.model.flow.Body;
import dev.irlens.model.flow.Inst;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Type;
import dev.irlens.model.types.Types;
import dev.irlens.passes.failure.Failure;
import dev.irlens.passes.source.Site;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds the instruction on which {@code llc} aborts without naming one. Everything from some
 * instruction on is made harmless, and halving finds the one that brings the failure back.
 */
final class InstructionSearch {
  /** An address that no pass knows anything about. */
  private static final String SOMEWHERE = "ptr inttoptr (i64 4096 to ptr)";

  private record Suspect(Inst inst, Edit disarm) {}

  private final Job job;
  private final Part function;
  private final Name name;
  private final Failure failure;
  private final List<String> checks;
  private final List<Suspect> suspects = new ArrayList<>();

  private InstructionSearch(Job job, Name name, Failure failure, List<String> checks) {
    this.job = job;
    this.name = name;
    this.failure = failure;
    this.checks = checks;
    function = job.snapshot().function(name).orElseThrow();
    var types = new Types(job.snapshot());
    for (var inst : Body.of(function).instructions()) {
      standIn(inst, types)
          .ifPresent(text -> suspects.add(new Suspect(inst, new Edit(inst.span(), text))));
    }
  }

  /** None where the failure stays without any of them, as for a type that cannot be passed. */
  static Optional<Site> find(Job job, Name function, Failure failure, List<String> checks) {
    return new InstructionSearch(job, function, failure, checks).halve();
  }

  private Optional<Site> halve() {
    int passing = 0;
    int failing = suspects.size();
    if (failing == 0 || faultWith(passing).isPresent() || !failsAlike(failing)) {
      return Optional.empty();
    }
    while (failing - passing > 1) {
      int middle = (passing + failing) >>> 1;
      if (failsAlike(middle)) {
        failing = middle;
      } else {
        passing = middle;
      }
    }
    // A stand-in may itself break the text or fail, and then nothing has been shown.
    return faultWith(passing).isPresent()
        ? Optional.empty()
        : Optional.of(Site.of(name, suspects.get(passing).inst));
  }

  private boolean failsAlike(int kept) {
    return faultWith(kept).filter(failure::resembles).isPresent();
  }

  /** How the function fails with only so many suspects left as they are. */
  private Optional<Failure> faultWith(int kept) {
    var edits = suspects.subList(kept, suspects.size()).stream().map(Suspect::disarm).toList();
    var section = function.section();
    var changed =
        job.snapshot()
            .replace(
                new Span(function.start(), function.start() + section.length()),
                Edit.apply(section.text(), edits));
    return job.compile(job.extract().in(changed).slice(List.of(name)).bytes(), checks).fault();
  }

  /** Keeps the operands needed and the result unknown, so that the other instructions stay. */
  private static Optional<String> standIn(Inst inst, Types types) {
    var opcode = inst.opcode();
    if (opcode.isTerminator()
        || opcode.toString().matches("phi|alloca|\\w+pad")
        || inst.syntax().calls("llvm.dbg")) {
      return Optional.empty();
    }
    var lines = new ArrayList<String>();
    for (int i = 0; i < inst.operandCount(); i++) {
      var operand = inst.local(i);
      var type = operand == null ? null : types.of(operand);
      if (canBeStored(type)) {
        lines.add("store volatile " + type + " " + operand + ", " + SOMEWHERE);
      }
    }
    var result = inst.result();
    if (result != null) {
      var type = types.of(result);
      if (!canBeStored(type)) {
        return Optional.empty();
      }
      lines.add(result + " = load volatile " + type + ", " + SOMEWHERE);
    }
    return Optional.of(String.join("\n", lines));
  }

  private static boolean canBeStored(@Nullable Type type) {
    return type != null && !type.toString().matches("token|label|metadata|void");
  }
}
