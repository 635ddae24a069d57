package dev.irlens.passes.coro;

import static java.util.Objects.requireNonNull;

import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Fix;
import dev.irlens.model.diagnostic.Severity;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Part;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.flow.Body;
import dev.irlens.model.ir.Attribute;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Opcode;
import dev.irlens.model.ir.Operand;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Explains the mistakes in a coroutine that LLVM rejects obscurely or crashes on. */
public final class Mistakes {
  /** The first version in which {@code llvm.coro.end} returns nothing. */
  private static final int VOID_END = 22;

  /** The first in which it has a third parameter. */
  private static final int TOKEN_END = 18;

  private Mistakes() {}

  /**
   * Puts the explanation in place of each crash that has one, and warns of the mistakes that did no
   * harm this time.
   */
  public static List<Diagnostic> explainCrashes(
      Snapshot snapshot, List<Name> functions, List<Diagnostic> diagnostics) {
    var all = new ArrayList<>(diagnostics);
    for (var part :
        Coroutines.usersIn(snapshot).stream()
            .filter(each -> functions.contains(each.name()))
            .toList()) {
      var crashes =
          all.stream()
              .filter(
                  each ->
                      (each.code() == Code.PASS_CRASH || each.code() == Code.CODEGEN_ERROR)
                          && part.span().contains(each.span()))
              .toList();
      var crash =
          crashes.stream().findFirst().map(each -> each.message().lines().findFirst().orElse(""));
      find(snapshot, part, crash.orElse(""))
          .ifPresent(
              mistake -> {
                all.removeAll(crashes);
                all.add(
                    mistake
                        .withSeverity(crash.isPresent() ? Severity.ERROR : Severity.WARNING)
                        .withMessage(mistake.message() + crash.map(line -> "\n" + line).orElse(""))
                        .shift(part.start()));
              });
    }
    return all;
  }

  /**
   * Puts an explanation, with the type to write, in place of the verifier's errors about another
   * version's {@code llvm.coro.end}.
   */
  public static List<Diagnostic> explainRejection(
      Snapshot snapshot, int major, List<Diagnostic> diagnostics) {
    var wanted = major >= VOID_END ? Fix.CoroEndReturns.VOID : Fix.CoroEndReturns.I1;
    var all = new ArrayList<>(diagnostics);
    if (all.stream().noneMatch(each -> each.isError() && isAboutEnd(snapshot, each))) {
      return all;
    }
    var explained = new ArrayList<Diagnostic>();
    for (var part : snapshot.functions()) {
      for (var inst : Body.of(part).instructions()) {
        if (Coroutines.isEnd(inst.syntax()) && inst.syntax().hasResult() != (major < VOID_END)) {
          explained.add(
              Diagnostic.error(
                      Code.COROUTINE,
                      inst.span().shift(part.start()),
                      "%s returns %s in LLVM %d. It returns i1 up to LLVM %d and nothing from %d on."
                          .formatted(
                              inst.syntax().callee(), wanted.type(), major, VOID_END - 1, VOID_END))
                  .withFix(wanted));
        } else if (major < TOKEN_END
            && Coroutines.callsExactly(inst, "llvm.coro.end")
            && inst.syntax().arguments() > 2) {
          explained.add(
              Diagnostic.error(
                  Code.COROUTINE,
                  inst.span().shift(part.start()),
                  "@llvm.coro.end takes a token only from LLVM %d on. Remove it here and from the declaration."
                      .formatted(TOKEN_END)));
        }
      }
    }
    all.removeIf(each -> !explained.isEmpty() && isAboutEnd(snapshot, each));
    all.addAll(explained);
    return all;
  }

  private static boolean isAboutEnd(Snapshot snapshot, Diagnostic error) {
    return error.message().toLowerCase(Locale.ROOT).contains("intrinsic")
        && snapshot.text().slice(error.span()).contains("@llvm.coro.end");
  }

  private static Optional<Diagnostic> find(Snapshot snapshot, Part part, String crash) {
    var body = Body.of(part);
    var header = requireNonNull(body.signature());
    boolean marked = Attribute.find(snapshot.attributes(header), "presplitcoroutine").isPresent();
    for (var inst : body.instructions()) {
      var id = inst.local(1) == null ? null : requireNonNull(inst.local(1)).inst();
      if (Coroutines.callsExactly(inst, "llvm.coro.suspend") && !marked) {
        return mistake(
                header.name().span(),
                part.name()
                    + " suspends but lacks the attribute presplitcoroutine, so nothing splits it. Add the attribute.")
            .map(found -> found.withFix(new Fix.SetAttribute("presplitcoroutine", null)));
      } else if (marked
          && inst.syntax().calls("llvm.coro.begin")
          && (id == null || !id.syntax().calls("llvm.coro.id"))) {
        return mistake(
            inst.span(),
            "llvm.coro.begin needs the token of an llvm.coro.id call as its first argument.");
      } else if (inst.opcode() == Opcode.ALLOCA
          && crash.contains("non static allocas")
          && inst.operandCount() == 1
          && inst.operand(0).kind() != Operand.Kind.INTEGER
          && !Coroutines.suspendsCrossed(body, requireNonNull(inst.result())).isEmpty()) {
        return mistake(
            inst.span(),
            inst.result()
                + " has a size known only at run time and lives across a suspend point, but a frame has a fixed size. Put it on the heap.");
      }
    }
    return Optional.empty();
  }

  private static Optional<Diagnostic> mistake(Span span, String message) {
    return Optional.of(Diagnostic.error(Code.COROUTINE, span, message));
  }
}
