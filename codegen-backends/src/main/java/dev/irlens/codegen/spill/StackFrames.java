package dev.irlens.codegen.spill;

import static java.util.stream.Collectors.joining;

import dev.irlens.codegen.backend.Figure;
import dev.irlens.codegen.backend.Job;
import dev.irlens.codegen.backend.Resources;
import dev.irlens.codegen.backend.Spill;
import dev.irlens.model.debug.Variable;
import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Severity;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.names.SourceNames;
import dev.irlens.passes.source.Site;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Says what makes a CPU function's stack frame large, from LLVM's own layout of it. */
final class StackFrames {
  private static final int MOST_NAMED = 4;

  /** An object is named from this part of the frame on. */
  private static final int SHARE = 16;

  /** A frame also holds saved registers, arguments and padding, and lacks the red zone. */
  private static final int SLACK = 512;

  private StackFrames() {}

  /** Whether a copy has the frame that the module itself has, as far as its size tells. */
  static boolean fits(StackReader.Stack stack, Resources resources) {
    long frame = resources.orZero(Figure.STACK_BYTES);
    return Math.abs(frame - stack.bytes()) <= Math.max(SLACK, frame / SHARE);
  }

  static Diagnostic explain(
      Resources resources, StackReader.@Nullable Stack stack, Job job, SourceNames names) {
    long frame = resources.orZero(Figure.STACK_BYTES);
    var message =
        new StringBuilder(
            "%s has a stack frame of %d bytes on %s."
                .formatted(Name.plain(Name.Space.GLOBAL, resources.symbol()), frame, job.title()));
    var place = job.extract().spanOf(resources.function());
    if (stack == null || !fits(stack, resources)) {
      return Diagnostic.of(
          Code.STACK_FRAME,
          Severity.INFORMATION,
          place,
          message + "\nWhat takes it was not traced.");
    }
    var largest =
        stack.allocas().entrySet().stream()
            .filter(each -> each.getValue() * SHARE >= frame)
            .sorted(Map.Entry.<Site, Long>comparingByValue().reversed())
            .limit(MOST_NAMED)
            .toList();
    var related = new ArrayList<Diagnostic.Related>();
    for (var object : largest) {
      var site = object.getKey();
      var inlined =
          site.function().equals(resources.function())
              ? ""
              : ", inlined from " + site.function() + ",";
      var sentence =
          SourceNames.capitalised(names.nameOf(site))
              + inlined
              + " takes "
              + object.getValue()
              + " bytes.";
      message.append('\n').append(sentence).append(ofFuture(names.variable(site)));
      site.nameSpan(job.snapshot())
          .ifPresent(span -> related.add(new Diagnostic.Related(sentence, span)));
    }
    long spilled = stack.spills().stream().mapToLong(Spill::bytes).sum();
    if (spilled * SHARE >= frame) {
      message.append("\nSpill slots take ").append(spilled).append(" bytes.");
    } else if (largest.isEmpty()) {
      message.append("\nNo single variable is the cause.");
    }
    return Diagnostic.of(Code.STACK_FRAME, Severity.INFORMATION, place, message.toString())
        .withRelated(related);
  }

  private static String ofFuture(Optional<Variable> variable) {
    var members = variable.map(Variable::largeMembers).orElse(List.of());
    if (members.isEmpty()) {
      return "";
    }
    var held =
        members.stream()
            .map(each -> "`" + each.name() + "` (" + each.size() + " bytes)")
            .collect(joining(", "));
    return " The future in it holds " + held + ".";
  }
}
