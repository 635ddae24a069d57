package dev.irlens.codegen;

import dev.irlens.codegen.backend.Gpu;
import dev.irlens.codegen.backend.Job;
import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Fix;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.flow.Body;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Operand;
import dev.irlens.passes.failure.Failure;
import dev.irlens.passes.failure.Isolation;
import dev.irlens.passes.source.Site;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Puts a failure of {@code llc} on its instruction, by letting the annotated copy fail the same
 * way.
 */
final class BackendErrors {
  private static final Pattern BAD_CODE =
      Pattern.compile("\\*\\*\\* Bad machine code: (.*) \\*\\*\\*");
  private static final Pattern INSTRUCTION =
      Pattern.compile("(?m)^- instruction: (?:\\d+B\\s+)?(.*)");
  private static final Pattern ASSEMBLY_LINE = Pattern.compile("<inline asm>:.*\\R\\s*(\\S+)");
  private static final Pattern CONSTRAINT = Pattern.compile("constraint '([^']+)'");
  private static final Pattern AFTER_PASS = Pattern.compile("(?m)^# (?:After|Before) (.*)");

  private BackendErrors() {}

  static Diagnostic explain(Isolation.Culprit culprit, Job whole, List<String> checks) {
    var job = whole.on(culprit.input());
    var failure = culprit.failure();
    var function = culprit.function();
    // No one instruction takes too much shared memory.
    boolean ofWholeKernel =
        job.target().backend() instanceof Gpu gpu && gpu.excessIn(failure.log()).isPresent();
    boolean locatable =
        !ofWholeKernel
            && (failure.kind() == Failure.Kind.CRASH || failure.kind() == Failure.Kind.ERROR);
    var site =
        function != null && locatable
            ? locate(failure, function, job, checks)
            : Optional.<Site>empty();
    var span =
        site.flatMap(found -> found.span(job.snapshot())).orElse(job.extract().spanOf(function));
    var error = describe(failure, function, span, job);
    var cure =
        site.filter(any -> error.code() == Code.CODEGEN_ERROR)
            .flatMap(found -> MissingFeature.find(job, found));
    if (cure.isEmpty()) {
      return error;
    }
    return error
        .withMessage(
            "This needs the feature "
                + cure.get().feature()
                + ", which the function lacks: with it, it compiles.\n"
                + error.message())
        .withFix(
            new Fix.SetAttribute(
                cure.get().attribute(), "it compiles, for CPUs that have the feature"));
  }

  private static Optional<Site> locate(
      Failure failure, Name function, Job job, List<String> checks) {
    var annotated = job.extract().slice(List.of(function)).annotate();
    var named =
        job.compile(annotated.bytes(), checks)
            .fault()
            .filter(twin -> twin.kind() == failure.kind())
            .flatMap(twin -> complaint(twin.log()))
            .flatMap(annotated::locatedIn)
            .or(() -> intrinsicCall(failure, function, job.snapshot()))
            .or(() -> assemblyCall(failure, function, job.snapshot()));
    if (named.isPresent() || BAD_CODE.matcher(failure.log()).find()) {
      return named;
    }
    return InstructionSearch.find(job, function, failure, checks);
  }

  /** The line of a log that may hold a location. */
  private static Optional<String> complaint(String log) {
    return first(INSTRUCTION, log)
        .or(
            () ->
                log.lines()
                    .filter(line -> line.contains("error:") || line.contains("LLVM ERROR"))
                    .findFirst());
  }

  private static Diagnostic describe(Failure failure, @Nullable Name function, Span span, Job job) {
    var instruction = first(INSTRUCTION, failure.log());
    var target = job.target().label();
    var bad = first(BAD_CODE, failure.log());
    if (bad.isPresent()) {
      return Diagnostic.error(
          Code.MACHINE_VERIFIER,
          span,
          "Bad machine code on "
              + target
              + first(AFTER_PASS, failure.log())
                  .map(pass -> " after the pass '" + pass + "'")
                  .orElse("")
              + ": "
              + bad.get()
              + instruction
                  .map(text -> "\n  " + text.replaceAll(",? debug-location.*", ""))
                  .orElse(""));
    } else if (failure.kind() == Failure.Kind.TIMEOUT && job.target().isGenericGpu()) {
      return Diagnostic.error(
          Code.TIMEOUT,
          span,
          "llc was stopped after "
              + job.llvm().limit().toSeconds()
              + " seconds on the generic "
              + target
              + ", which can take far longer than a real GPU. Name one.");
    } else if (failure.reason().startsWith("Cannot select")) {
      return Diagnostic.error(
          Code.CODEGEN_ERROR,
          span,
          target
              + " has no instruction for this. "
              + failure.reason()
              + (failure.pass() == null ? "" : " (in the pass '" + failure.pass() + "')"));
    }
    var plain = failure.diagnostic(Code.CODEGEN_ERROR, span, function);
    return plain.withMessage(
        "On " + target + ": " + plain.message().replaceFirst("in function \\S+ .*\\): ", ""));
  }

  /** LLVM names an intrinsic that it cannot select, but not its location. */
  private static Optional<Site> intrinsicCall(Failure failure, Name function, Snapshot snapshot) {
    return first(Pattern.compile("intrinsic %(llvm\\.[\\w.]+)"), failure.reason())
        .flatMap(
            intrinsic ->
                snapshot.function(function).stream()
                    .flatMap(part -> Body.of(part).instructions().stream())
                    .filter(inst -> inst.syntax().calls(intrinsic))
                    .findFirst()
                    .map(inst -> Site.of(function, inst)));
  }

  /** Of inline assembly LLVM quotes the line or the constraint, which may leave one call. */
  private static Optional<Site> assemblyCall(Failure failure, Name function, Snapshot snapshot) {
    var part = snapshot.function(function).orElse(null);
    if (part == null
        || !(failure.log().contains("inline asm") || CONSTRAINT.matcher(failure.reason()).find())) {
      return Optional.empty();
    }
    var clue =
        first(ASSEMBLY_LINE, failure.log()).or(() -> first(CONSTRAINT, failure.log())).orElse("");
    var calls =
        Body.of(part).instructions().stream()
            .filter(
                inst -> inst.opcode().isCall() && inst.operand(0).kind() == Operand.Kind.INLINE_ASM)
            .toList();
    var likely =
        calls.size() == 1
            ? calls
            : calls.stream()
                .filter(
                    inst ->
                        snapshot
                            .text()
                            .slice(inst.place(inst.operand(0).span()).shift(part.start()))
                            .contains(clue))
                .toList();
    return likely.size() == 1 ? Optional.of(Site.of(function, likely.get(0))) : Optional.empty();
  }

  private static Optional<String> first(Pattern pattern, String log) {
    return pattern.matcher(log).results().findFirst().map(found -> found.group(1).strip());
  }
}
