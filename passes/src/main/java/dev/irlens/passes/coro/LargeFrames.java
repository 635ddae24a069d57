package dev.irlens.passes.coro;

import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Severity;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Part;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.flow.Body;
import dev.irlens.model.flow.Inst;
import dev.irlens.model.ir.Opcode;
import dev.irlens.passes.names.SourceNames;
import java.util.ArrayList;
import java.util.List;

/** Names what makes a frame large, and says why it is there. */
public final class LargeFrames {
  /** A field counts as a cause from this part of the frame on. */
  private static final int SHARE = 4;

  private static final String LIVES = "It lives across this suspend point.";

  /** The end of a message, and the instructions that bear it out. */
  private record Reason(String text, List<Inst> evidence, String note) {
    static Reason plain(String text) {
      return new Reason(text, List.of(), "");
    }
  }

  private final Frame frame;
  private final Snapshot snapshot;
  private final Part part;
  private final Body body;
  private final SourceNames names;

  private LargeFrames(Frame frame, Snapshot snapshot, Part part) {
    this.frame = frame;
    this.snapshot = snapshot;
    this.part = part;
    body = Body.of(part);
    names = new SourceNames(snapshot);
  }

  public static List<Diagnostic> explain(Frame frame, long threshold, Snapshot snapshot) {
    var part = snapshot.function(frame.function()).orElse(null);
    if (frame.size() <= threshold || part == null) {
      return List.of();
    }
    return new LargeFrames(frame, snapshot, part).causes();
  }

  private List<Diagnostic> causes() {
    var found = new ArrayList<Diagnostic>();
    for (var field : frame.fields()) {
      if (field.size() * SHARE >= frame.size()) {
        found.addAll(blame(field));
      }
    }
    if (found.isEmpty()) {
      var rest =
          frame.fields().isEmpty()
              ? ". LLVM printed no layout that irlens can read."
              : ", and no single value is the cause. Hover over the name to see them all.";
      var size = "The frame of " + frame.function() + " takes " + frame.size() + " bytes";
      found.add(finding(part.nameSpan(), size + rest));
    }
    return found;
  }

  private List<Diagnostic> blame(Frame.Field field) {
    var share =
        " takes %d of the %d bytes in the frame of %s"
            .formatted(field.size(), frame.size(), frame.function());
    var found = new ArrayList<Diagnostic>();
    for (var value : field.values()) {
      var span = value.site().nameSpan(snapshot).orElse(null);
      if (span == null || !field.isSizedBy(value)) {
        continue;
      }
      var reason = reason(field, value);
      var related = new ArrayList<Diagnostic.Related>();
      for (var inst : reason.evidence) {
        related.add(new Diagnostic.Related(reason.note, inst.span().shift(part.start())));
      }
      related.addAll(runnerUp(field, value));
      var site = value.site();
      var name =
          SourceNames.capitalised((value.exact() ? "" : "a value made from ") + names.nameOf(site));
      found.add(finding(span, name + share + reason.text).withRelated(related));
    }
    if (found.isEmpty()) {
      var what =
          field.kind() == Frame.Kind.PADDING ? "Padding for alignment" : "A value that a pass made";
      found.add(finding(part.nameSpan(), what + share + "."));
    }
    return found;
  }

  /** The value that sets the size of a shared slot once the largest is gone. */
  private List<Diagnostic.Related> runnerUp(Frame.Field field, Frame.Value largest) {
    Frame.Value next = null;
    for (var value : field.values()) {
      if (!value.equals(largest) && (next == null || value.size() > next.size())) {
        next = value;
      }
    }
    if (next == null) {
      return List.of();
    }
    var note =
        SourceNames.capitalised(names.describe(next.site()).orElse(next.describe(frame.function())))
            + " shares the slot, and needs "
            + next.bytes()
            + " of it.";
    return next.site().nameSpan(snapshot).map(span -> new Diagnostic.Related(note, span)).stream()
        .toList();
  }

  private Reason reason(Frame.Field field, Frame.Value value) {
    var name = value.site().value();
    if (field.kind() == Frame.Kind.PROMISE) {
      return Reason.plain(", as the promise always lives there.");
    } else if (!value.site().function().equals(frame.function())) {
      return Reason.plain(", into which it is inlined.");
    }
    var local = name == null ? null : body.local(name);
    if (local == null) {
      return Reason.plain(".");
    }
    var inst = local.inst();
    if (inst != null && inst.opcode() == Opcode.ALLOCA) {
      return reason(new Lifetime(inst));
    }
    // The text tells nothing of the life of what a pass computed from a value.
    var crossed = value.exact() ? Coroutines.suspendsCrossed(body, local) : List.<Inst>of();
    return crossed.isEmpty() ? Reason.plain(".") : needed(crossed);
  }

  /** Follows CoroSplit's own rules. Where the text meets none, an earlier pass is the reason. */
  private Reason reason(Lifetime life) {
    var used = life.usedAcross();
    if (!used.isEmpty()) {
      return needed(used);
    }
    boolean heedsMarkers = Coroutines.switchId(body).isPresent();
    if (!heedsMarkers || !life.isMarked()) {
      var advice =
          heedsMarkers
              ? " and it has no lifetime markers. Put llvm.lifetime.start and llvm.lifetime.end round its uses."
              : ", and this kind of coroutine ignores lifetime markers.";
      return life.escapes().isEmpty()
          ? Reason.plain(".")
          : new Reason(
              ", as its address escapes" + advice, life.escapes(), "Its address may be kept here.");
    }
    var alive = life.aliveAcross();
    if (!alive.isEmpty() || !life.isEnded()) {
      return new Reason(
          ", as no llvm.lifetime.end ends its life before "
              + (alive.isEmpty() ? "the coroutine ends" : count(alive))
              + ". Add one after its last use.",
          alive,
          LIVES);
    }
    var between = life.restartedAcross();
    if (between.isEmpty() || life.escapes().isEmpty()) {
      return Reason.plain(".");
    }
    return new Reason(
        ", as its address escapes and must be the same when its life starts again after "
            + count(between)
            + ". Use it in a function that is not inlined, or keep it on the heap.",
        between,
        "Its life starts again after this suspend point.");
  }

  private static Reason needed(List<Inst> suspends) {
    return new Reason(
        ", as it is still needed after "
            + count(suspends)
            + ". End its life before suspending, or keep it on the heap.",
        suspends,
        LIVES);
  }

  private static String count(List<Inst> suspends) {
    return suspends.size() == 1 ? "a suspend point" : suspends.size() + " suspend points";
  }

  private static Diagnostic finding(Span span, String message) {
    return Diagnostic.of(Code.COROUTINE_FRAME, Severity.INFORMATION, span, message);
  }
}
