package dev.irlens.passes.coro;

import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Severity;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.flow.Body;
import dev.irlens.model.flow.Inst;
import dev.irlens.passes.source.Annotated;
import java.util.ArrayList;
import java.util.List;

/** Names what makes a frame large, and says why it is there. */
public final class LargeFrames {
  public static final long THRESHOLD = 1024;

  /** A field counts as a cause from this part of the frame on. */
  private static final int SHARE = 4;

  private LargeFrames() {}

  public static List<Diagnostic> explain(Frame frame, Snapshot snapshot) {
    var part = snapshot.function(frame.function()).orElse(null);
    if (frame.size() <= THRESHOLD || part == null) {
      return List.of();
    }
    var whole = " of the " + frame.size() + " bytes in the frame of " + frame.function();
    var found = new ArrayList<Diagnostic>();
    for (var field : frame.fields()) {
      for (var value :
          field.size() * SHARE >= frame.size() ? field.values() : List.<Annotated.Origin>of()) {
        var site = value.site();
        var local =
            site.function().equals(frame.function()) && site.value() != null
                ? Body.of(part).local(site.value())
                : null;
        var crossed =
            local == null ? List.<Inst>of() : Coroutines.suspendsCrossed(Body.of(part), local);
        site.nameSpan(snapshot)
            .ifPresent(
                span ->
                    found.add(
                        Diagnostic.of(
                                Code.COROUTINE_FRAME,
                                Severity.INFORMATION,
                                span,
                                site.value()
                                    + " takes "
                                    + field.size()
                                    + whole
                                    + reason(field, local != null, crossed.size()))
                            .withRelated(
                                crossed.stream()
                                    .map(
                                        suspend ->
                                            new Diagnostic.Related(
                                                "It lives across this suspend point.",
                                                suspend.span().shift(part.start())))
                                    .toList())));
      }
    }
    if (found.isEmpty()) {
      found.add(
          Diagnostic.of(
              Code.COROUTINE_FRAME,
              Severity.INFORMATION,
              part.nameSpan(),
              "The frame of "
                  + frame.function()
                  + " takes "
                  + frame.size()
                  + " bytes, and no single value is the cause. Hover over the name to see them all."));
    }
    return found;
  }

  private static String reason(Frame.Field field, boolean own, int crossed) {
    if (field.kind() == Frame.Kind.PROMISE) {
      return ", as the promise always lives there.";
    } else if (crossed > 0) {
      return ", as it is still needed after "
          + (crossed == 1 ? "a suspend point" : crossed + " suspend points")
          + ". End its life before suspending, or keep it on the heap.";
    }
    return own
        ? ", as its address escapes and no lifetime marker ends it before a suspend point."
        : ", into which it is inlined.";
  }
}
