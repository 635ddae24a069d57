package dev.irlens.server.features;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.passes.knowledge.Remark;
import dev.irlens.passes.source.Site;
import dev.irlens.server.analysis.Run;
import dev.irlens.server.schedule.View;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What became of each loop and call, in a word or two. */
public final class RemarkHints {
  /** By the message, as the bundled LLVM gives no more than that. */
  private static final Map<Pattern, String> LOOP_LABELS =
      Map.of(
          Pattern.compile("vectorized .*loop \\(vectorization width: ([^,]+),.*"), "vectorised ×$1",
          Pattern.compile("interleaved loop \\(interleaved count: (\\d+).*"), "interleaved ×$1",
          Pattern.compile(
                  "loop not vectorized(?: \\(.*)?|the cost-model indicates that vectorization is"
                      + " not beneficial.*"),
              "not vectorised",
          Pattern.compile("completely unrolled loop.*"), "fully unrolled",
          Pattern.compile("unrolled loop by a factor of (\\d+).*"), "unrolled ×$1",
          Pattern.compile("peeled loop.*"), "peeled");

  private RemarkHints() {}

  public static List<Lenses.Hint> in(Consultation llvm, Span range) {
    var view = llvm.view();
    var run = llvm.optimisingRun().orElse(null);
    if (run == null || !view.findings().showsRemarkHints()) {
      return List.of();
    }
    var visible = llvm.functionsIn(range);
    var remarks = visible.isEmpty() ? null : llvm.remarks(run, visible).answer();
    var places = new Site.Finder(view.snapshot());
    var byOffset = new TreeMap<Integer, List<Remark>>();
    for (var remark : requireNonNullElse(remarks, List.<Remark>of())) {
      if (visible.contains(remark.function()) && label(remark) != null) {
        int offset = remark.span(view.snapshot(), places).end();
        if (range.touches(offset)) {
          byOffset.computeIfAbsent(offset, none -> new ArrayList<>()).add(remark);
        }
      }
    }
    var hints = new ArrayList<Lenses.Hint>();
    byOffset.forEach((offset, own) -> hints.add(hint(offset, own, run, view)));
    return hints;
  }

  private static Lenses.Hint hint(int offset, List<Remark> remarks, Run run, View view) {
    var labels = new LinkedHashSet<String>();
    var tooltip = new LinkedHashSet<>(List.of("In " + run.pipeline().title() + ":"));
    for (var remark : remarks) {
      labels.add(requireNonNull(label(remark)));
      tooltip.add(remark.inSourceTerms(view.report().names()));
    }
    // A pass may succeed on a later try.
    for (var done : List.of("inlined", "vectorised")) {
      if (labels.stream().anyMatch(label -> label.startsWith(done))) {
        labels.remove("not " + done);
      }
    }
    return new Lenses.Hint(offset, String.join(", ", labels), String.join("\n", tooltip));
  }

  static @Nullable String label(Remark remark) {
    boolean passed = remark.kind() == Remark.Kind.PASSED;

    if (remark.inlined() != null || remark.site() == null) {
      return null;
    } else if (remark.pass().equals("inline") && remark.kind() != Remark.Kind.ANALYSIS) {
      return passed ? "inlined" : remark.name().equals("NoDefinition") ? null : "not inlined";
    } else if (remark.loop() == null) {
      return null;
    }
    for (var label : LOOP_LABELS.entrySet()) {
      var message = label.getKey().matcher(remark.message());
      if (message.matches()) {
        return message.replaceFirst(label.getValue());
      }
    }
    return passed && remark.pass().equals("loop-delete") ? "deleted" : null;
  }
}
