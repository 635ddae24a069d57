package dev.irlens.tests;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Snapshot;
import dev.irlens.passes.failure.Failure;
import dev.irlens.passes.lit.Invocation;
import dev.irlens.passes.lit.Script;
import dev.irlens.passes.tool.Outcome;
import dev.irlens.passes.tool.Trust;
import dev.irlens.passes.transform.Dumps;
import dev.irlens.server.analysis.ModelStage;
import dev.irlens.server.analysis.Report;
import dev.irlens.server.analysis.Request;
import dev.irlens.server.analysis.Stage;
import dev.irlens.server.features.CallSignature;
import dev.irlens.server.features.Completions;
import dev.irlens.server.features.Fixes;
import dev.irlens.server.features.FlowGraph;
import dev.irlens.server.features.Formatter;
import dev.irlens.server.features.Highlighting;
import dev.irlens.server.features.Hovers;
import dev.irlens.server.features.Outline;
import dev.irlens.server.features.Regions;
import dev.irlens.server.schedule.View;
import dev.irlens.server.settings.Settings;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The target for Jazzer, which {@code bin/fuzz} runs. Each input goes through the model, the
 * features and every reader of text.
 */
public final class Fuzz {
  private Fuzz() {}

  public static void fuzzerTestOneInput(byte[] input) {
    var text = new String(input, UTF_8);
    int middle = text.length() / 2;
    var snapshot =
        Snapshot.of(text.substring(0, middle / 2) + text.substring(middle))
            .replace(new Span(middle / 2, middle / 2), text.substring(middle / 2, middle));
    var found = ModelStage.run(snapshot);
    if (!found.equals(ModelStage.run(Snapshot.of(text)))) {
      throw new AssertionError("The incremental model differs from a fresh one.");
    }
    found.forEach(diagnostic -> Fixes.of(snapshot, diagnostic));
    var view =
        new View(
            "",
            1,
            new Request(
                snapshot,
                null,
                Settings.NONE,
                Settings.NONE,
                new Trust(false, List.of()),
                Stage.MODEL),
            Report.NONE,
            List.of(),
            true);
    var all = new Span(0, text.length());
    for (int offset : List.of(middle / 2, middle, text.length())) {
      Hovers.at(view, offset, name -> Optional.empty());
      Completions.at(snapshot, offset);
      CallSignature.at(snapshot, offset);
      Regions.around(snapshot, offset);
      Fixes.rewrites(snapshot, offset, true);
    }
    Outline.of(snapshot);
    Regions.folds(snapshot);
    Highlighting.in(snapshot, all);
    Formatter.edits(snapshot, all);
    snapshot.functions().forEach(function -> FlowGraph.of(view, function));
    Invocation.in(Script.read(snapshot), true, null);
    Failure.read(
            "opt", new Outcome(Outcome.Ending.EXITED, input.length % 256, input, text, Map.of()))
        .signature();
    Dumps.last(text);
  }
}
