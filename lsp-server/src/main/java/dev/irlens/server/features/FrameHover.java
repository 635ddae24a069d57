package dev.irlens.server.features;

import static java.util.stream.Collectors.joining;

import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.document.Part;
import dev.irlens.model.flow.Body;
import dev.irlens.model.flow.Inst;
import dev.irlens.model.flow.Local;
import dev.irlens.passes.coro.Coroutines;
import dev.irlens.passes.coro.Frame;
import dev.irlens.passes.names.SourceNames;
import dev.irlens.passes.source.Site;
import dev.irlens.server.schedule.View;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What CoroSplit did with a coroutine, one of its values, or one of its suspend points. */
record FrameHover(View view, Part function, Body body, Markdown out) {
  void frame() {
    var frame = known().orElse(null);
    if (frame == null) {
      if (body.instructions().stream().anyMatch(inst -> Coroutines.isLandmark(inst.syntax()))) {
        out.add(
            !view.settled()
                ? "LLVM is still working on its frame."
                : view.report().toolchain() == null
                        || Diagnostic.anyError(view.report().diagnostics())
                    ? "Its frame is not known, as an error stops LLVM before it is split."
                    : "It has no frame, as the pipeline does not split it.");
      }
      return;
    }
    out.add(
        "**Coroutine frame: "
            + frame.size()
            + " bytes, aligned to "
            + frame.align()
            + "** "
            + Markdown.escape("(" + view.report().runOf(frame).title() + ")"));
    var names = new SourceNames(view.snapshot());
    var rows = new ArrayList<>(List.of(List.of("offset", "size", "type", "value")));
    for (var field : frame.fields()) {
      var values =
          field.values().stream()
              .map(
                  value ->
                      (value.exact() ? "" : "derived from ")
                          + SourceHover.of(value.site(), names, out)
                              .orElse(Markdown.code(value.site().value()))
                          + (value.site().function().equals(frame.function()) ? "" : " (inlined)")
                          + (field.isShared() ? " (" + value.bytes() + ")" : ""))
              .collect(joining(", "));
      rows.add(
          List.of(
              "" + field.offset(),
              "" + field.size(),
              field.type().isEmpty() ? "" : Markdown.code(field.type()),
              values.isEmpty()
                  ? "*" + frame.describe(field) + "*"
                  : values + (field.kind() == Frame.Kind.PROMISE ? " (promise)" : "")));
    }
    if (frame.fields().isEmpty()) {
      out.add("LLVM printed no layout that irlens can read.");
    } else {
      out.table(2, rows);
    }
  }

  void landmark(Inst inst) {
    if (Coroutines.isSuspend(inst.syntax())) {
      suspend(inst);
    }
    frame();
  }

  void value(Local local, Site site) {
    var inst = local.inst();
    var frame = known().orElse(null);
    if (frame == null
        || frame.fields().isEmpty()
        || (inst != null && Coroutines.isLandmark(inst.syntax()))) {
      return;
    }
    var fields = frame.fieldsOf(site);
    for (var field : fields) {
      for (var value : field.values()) {
        if (value.site().equals(site)) {
          out.add(place(field, value));
        }
      }
    }
    var crossed = Coroutines.suspendsCrossed(body, local);
    if (fields.isEmpty()) {
      out.add(
          "It stays out of the frame"
              + (crossed.isEmpty() ? "." : ": LLVM recomputes it, or keeps what it is made from."));
    }
    if (!crossed.isEmpty()) {
      var spans = crossed.stream().map(each -> each.span().shift(function.start()));
      out.add(
          "It lives across the suspend on " + Hovers.lines(view.snapshot().text(), spans) + ".");
    }
  }

  private static String place(Frame.Field field, Frame.Value value) {
    return (value.exact() ? "In the frame" : "A value derived from it is in the frame")
        + " at offset "
        + field.offset()
        + ", "
        + value.bytes()
        + (field.isShared() ? ", in a slot of " + field.size() + " that it shares." : ".");
  }

  private void suspend(Inst suspend) {
    var live = Coroutines.liveAcross(body, suspend);
    out.add(
        live.isEmpty()
            ? "Nothing in the text lives across this suspend."
            : "Live across this suspend, in the text: " + Hovers.list(live) + ".");
    var transfer = Coroutines.transferBefore(suspend);
    known()
        .ifPresent(
            frame ->
                transfer.ifPresent(
                    call ->
                        out.add(
                            "The symmetric transfer on "
                                + Hovers.lines(
                                    view.snapshot().text(),
                                    Stream.of(call.span().shift(function.start())))
                                + (frame.tailCalls().contains(Site.of(frame.function(), call))
                                    ? " became a `musttail` call."
                                    : " did not become a `musttail` call, so it grows the stack."))));
  }

  private Optional<Frame> known() {
    return view.report().frameOf(function.name());
  }
}
