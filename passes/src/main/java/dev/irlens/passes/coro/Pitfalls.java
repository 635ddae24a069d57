package dev.irlens.passes.coro;

import static java.util.Objects.requireNonNull;

import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Severity;
import dev.irlens.model.document.Part;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.flow.Body;
import dev.irlens.model.flow.Inst;
import dev.irlens.model.flow.Local;
import dev.irlens.model.ir.Attribute;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Opcode;
import dev.irlens.passes.names.SourceNames;
import dev.irlens.passes.source.Site;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Coroutines that LLVM splits without a word, into code that is wrong. */
public final class Pitfalls {
  /** What malloc and the plain operator new give, at the most. */
  private static final long ALLOCATED_ALIGNMENT = 16;

  private static final Pattern PLAIN_ALLOCATOR =
      Pattern.compile("malloc|calloc|_Zn[wa][mj](?:RKSt9nothrow_t)?");

  private Pitfalls() {}

  /** Of the coroutines among some functions, given the frames that a run has built. */
  public static List<Diagnostic> in(Snapshot snapshot, List<Name> functions, List<Frame> frames) {
    var found = new ArrayList<Diagnostic>();
    for (var part : Coroutines.usersIn(snapshot)) {
      if (functions.contains(part.name())) {
        handleWithoutFrame(part).ifPresent(found::add);
      }
    }
    for (var frame : frames) {
      if (frame.align() > ALLOCATED_ALIGNMENT) {
        overaligned(frame, snapshot).ifPresent(found::add);
      }
    }
    return found;
  }

  private static Optional<Diagnostic> handleWithoutFrame(Part part) {
    var body = Body.of(part);
    var begin = first(body, "llvm.coro.begin");
    if (begin == null
        || first(body, "llvm.coro.id.retcon") == null
        || !Coroutines.suspends(body).isEmpty()) {
      return Optional.empty();
    }
    for (var use : requireNonNull(begin.result()).uses()) {
      var user = use.user();
      if (user != null && use.isReal() && !user.syntax().calls("llvm.coro")) {
        return Optional.of(
            Diagnostic.of(
                    Code.COROUTINE,
                    Severity.WARNING,
                    user.span().shift(part.start()),
                    "%s never suspends, so LLVM gives it no frame and replaces %s by an undefined value. Use the buffer that llvm.coro.id.retcon is given instead."
                        .formatted(part.name(), begin.result()))
                .withRelated(begin.span().shift(part.start()), "The handle"));
      }
    }
    return Optional.empty();
  }

  private static Optional<Diagnostic> overaligned(Frame frame, Snapshot snapshot) {
    var part = snapshot.function(frame.function()).orElseThrow();
    var body = Body.of(part);
    var begin = first(body, "llvm.coro.begin");
    var allocation = begin == null ? null : allocation(begin.local(2), new HashSet<>());
    if (allocation == null || Coroutines.switchId(body).isEmpty()) {
      return Optional.empty();
    }
    var call = allocation.span().shift(part.start());
    var cause = mostAligned(frame, snapshot);
    var message =
        "The frame of %s needs %d-byte alignment%s, but %s gives at most %d. Aligned accesses to the frame may fault. Allocate it with the alignment that llvm.coro.align gives."
            .formatted(
                frame.function(),
                frame.align(),
                cause.map(site -> " for " + new SourceNames(snapshot).nameOf(site)).orElse(""),
                allocation.syntax().callee(),
                ALLOCATED_ALIGNMENT);
    var place =
        cause
            .filter(site -> site.function().equals(frame.function()))
            .flatMap(site -> site.span(snapshot));
    var found = Diagnostic.of(Code.COROUTINE, Severity.WARNING, place.orElse(call), message);
    return Optional.of(place.isPresent() ? found.withRelated(call, "The allocation") : found);
  }

  /** The call of a plain allocator whose result is the memory, with nothing done to align it. */
  private static @Nullable Inst allocation(@Nullable Local memory, Set<Local> seen) {
    var inst = memory == null || !seen.add(memory) ? null : memory.inst();
    if (inst == null) {
      return null;
    }
    for (int i = 0; inst.opcode() == Opcode.PHI && i < inst.operandCount(); i += 2) {
      var found = allocation(inst.local(i), seen);
      if (found != null) {
        return found;
      }
    }
    var callee = inst.syntax().callee();
    return callee != null && PLAIN_ALLOCATOR.matcher(callee.spelling()).matches() ? inst : null;
  }

  private static Optional<Site> mostAligned(Frame frame, Snapshot snapshot) {
    var wanted = Optional.of(String.valueOf(frame.align()));
    for (var field : frame.fields()) {
      for (var value : field.values()) {
        var inst = value.site().inst(snapshot).orElse(null);
        if (inst != null
            && Attribute.find(inst.syntax().attributes(), "align")
                .map(Attribute::value)
                .equals(wanted)) {
          return Optional.of(value.site());
        }
      }
    }
    return Optional.empty();
  }

  private static @Nullable Inst first(Body body, String intrinsic) {
    return body.instructions().stream()
        .filter(inst -> inst.syntax().calls(intrinsic))
        .findFirst()
        .orElse(null);
  }
}
