package dev.irlens.server.lsp;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.source.Extract;
import dev.irlens.passes.tool.ToolException;
import dev.irlens.server.query.Bisecting;
import dev.irlens.server.query.Blaming;
import dev.irlens.server.query.FunctionComparison;
import dev.irlens.server.query.Pinned;
import dev.irlens.server.query.Queries;
import dev.irlens.server.query.RunPicker;
import dev.irlens.server.query.Shrinking;
import dev.irlens.server.query.Side;
import dev.irlens.server.report.BlameReport;
import dev.irlens.server.report.ChangeText;
import dev.irlens.server.report.FileComparison;
import dev.irlens.server.settings.SettingsException;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What the commands answer that compare runs, or look for the pass behind a result.
 *
 * @param function none for the whole file
 */
record CauseAnswers(
    Queries queries,
    Convert in,
    RunPicker picker,
    Argument argument,
    Pins pins,
    @Nullable Name function,
    Consumer<String> progress) {
  JsonNode compare() {
    progress.accept("Comparing");
    var pinned = argument.base == null ? pinned() : null;
    var base = pinned != null ? pinned.base() : requireNonNull(argument.base).read(queries);
    var registers =
        argument.hideRegisters
            ? FunctionComparison.Registers.HIDDEN
            : FunctionComparison.Registers.SHOWN;
    var result =
        new FileComparison(queries, picker, registers)
            .with(() -> pinned != null ? pinned.sides() : Side.ofBase(queries, base), function);
    var whole = Extract.whole(in.snapshot());
    for (var change : result.path("changes")) {
      var place = whole.spanOf(whole.sourceOf(change.path("function").asText()).orElse(null));
      ((ObjectNode) change).put("line", in.position(place.start()).getLine());
    }
    var text = new ChangeText(base.title(), List.of(result));
    return result
        .put("summary", text.summary())
        .put("text", text.text())
        .put("language", "diff")
        .put("base", base.title())
        .put("version", in.view().version());
  }

  JsonNode pin() {
    progress.accept("Compiling the base");
    var base = requireNonNullElse(argument.base, new BaseArgument()).read(queries);
    pins.pin(in.view().uri(), new Pinned(base, Side.ofBase(queries, base)));
    return Answers.text(
            "The lenses now show their distance from " + base.title() + ".", "plaintext")
        .put("base", base.title());
  }

  JsonNode unpin() {
    pins.unpin(in.view().uri());
    return Answers.text("No base is pinned.", "plaintext");
  }

  JsonNode blame() {
    var run = picker.toCompile(queries).get(0);
    var found = Blaming.of(queries, run, chosen(), argument.figure, progress);
    return BlameReport.json(found)
        .put("runTitle", run.title())
        .put("version", in.view().version())
        .put("text", BlameReport.text(found) + BlameReport.diffs(found))
        .put("language", "diff");
  }

  JsonNode bisect() {
    progress.accept("Bisecting");
    var line = in.snapshot().text().line(in.position(Math.max(0, picker.offset())).getLine());
    var found =
        Bisecting.check(queries, line, progress)
            .or(() -> Bisecting.crash(queries, picker.all(queries), function, progress))
            .orElseThrow(
                () ->
                    new ToolException(
                        "No CHECK fails on this line, and no tool on this function."));
    return BlameReport.json(found).put("text", found.text()).put("language", "plaintext");
  }

  /** Keeps a figure above 0 or, given a base, apart from that one's. */
  JsonNode reduce() {
    progress.accept("Reducing");
    var run = picker.toCompile(queries).get(0);
    var shrinking =
        new Shrinking(
            queries, run, chosen(), lines -> progress.accept("Reducing: " + lines + " lines left"));
    var base = argument.base == null ? null : argument.base.read(queries);
    if (base != null && base.text() != null) {
      throw new SettingsException(
          "Only a difference between two ways to compile one text can be reduced.");
    }
    var reduced =
        base == null
            ? shrinking.keepingFigure(requireNonNull(argument.figure))
            : shrinking.keepingDifference(base, argument.figure);
    return Answers.text(reduced, "llvm").put("run", run.id()).put("runTitle", run.title());
  }

  private Pinned pinned() {
    var pinned = pins.of(in.view().uri());
    if (pinned == null) {
      throw new SettingsException("No base is pinned. Give one in base.");
    }
    return pinned;
  }

  private Name chosen() {
    if (function == null) {
      throw new ToolException("Put the cursor in a function.");
    }
    return function;
  }
}
