package dev.irlens.tests;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.irlens.codegen.amdgpu.Amdgpu;
import dev.irlens.codegen.backend.Job;
import dev.irlens.codegen.backend.Target;
import dev.irlens.codegen.cpu.X86;
import dev.irlens.codegen.nvptx.Nvptx;
import dev.irlens.codegen.spill.MachineIrProbe;
import dev.irlens.model.debug.DebugInfo;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Edit;
import dev.irlens.model.document.History;
import dev.irlens.model.document.Snapshot;
import dev.irlens.passes.bitcode.Producer;
import dev.irlens.passes.coro.FrameProbe;
import dev.irlens.passes.failure.Failure;
import dev.irlens.passes.lit.Invocation;
import dev.irlens.passes.lit.LitTest;
import dev.irlens.passes.lit.Script;
import dev.irlens.passes.source.Extract;
import dev.irlens.passes.tool.Outcome;
import dev.irlens.passes.tool.ToolException;
import dev.irlens.passes.tool.Trust;
import dev.irlens.passes.transform.Dumps;
import dev.irlens.passes.transform.Pipeline;
import dev.irlens.passes.verify.ComplaintProbe;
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
import dev.irlens.server.query.Store;
import dev.irlens.server.schedule.View;
import dev.irlens.server.settings.FindingSettings;
import dev.irlens.server.settings.Settings;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * What is fuzzed: by Jazzer under the {@code fuzz} profile, and briefly by {@link FuzzTest}. Each
 * target takes any text, and has real ones to start from.
 */
public enum Fuzz {
  /** The splitter, the parser and the checks, after an edit and afresh. */
  MODEL(Seeds::modules, Fuzz::model),
  FEATURES(Seeds::modules, Fuzz::features),
  RUN_LINES(Seeds::runLines, Fuzz::runLines),
  /** What the tools print on standard error. */
  LOGS(Seeds::logs, Fuzz::logs),
  /** Assembly, and after a form feed the remarks. */
  FIGURES(Seeds::listings, Fuzz::figures),
  MACHINE_IR(Seeds::machineIr, MachineIrProbe::read),
  /** A .mir file, and all that an editor asks of it. */
  MIR_FILE(MirFuzz::files, MirFuzz::file),
  /** What llc says of one. */
  MIR_LOG(MirFuzz::logs, MirFuzz::log),
  /** Whatever is pasted. */
  FRAGMENTS(InputFuzz::fragments, InputFuzz::repair),
  /** Logs of lit and of crashes. */
  TRIAGE(InputFuzz::failures, InputFuzz::triage),
  DUMPS(InputFuzz::dumps, InputFuzz::passes),
  /** The identification block. Each character stands for a byte. */
  BITCODE(InputFuzz::bitcode, text -> Producer.of(text.getBytes(ISO_8859_1))),
  FRAMES(Seeds::splitCoroutines, text -> FrameProbe.read(Run.read(Run.COROUTINE), text));

  private static Fuzz chosen;

  @SuppressWarnings("ImmutableEnumChecker")
  final Supplier<List<String>> seeds;

  @SuppressWarnings("ImmutableEnumChecker")
  final Consumer<String> target;

  Fuzz(Supplier<List<String>> seeds, Consumer<String> target) {
    this.seeds = com.google.common.base.Suppliers.memoize(seeds::get);
    this.target = target;
  }

  /** The folder in which Jazzer runs is its corpus. */
  public static void fuzzerInitialize(String[] arguments) {
    chosen = valueOf(arguments[0].toUpperCase(Locale.ROOT));
    chosen
        .seeds
        .get()
        .forEach(seed -> Run.write(Path.of("seed" + seed.hashCode()).toAbsolutePath(), seed));
  }

  public static void fuzzerTestOneInput(byte[] input) {
    chosen.target.accept(new String(input, UTF_8));
  }

  private static void model(String text) {
    int middle = text.length() / 2;
    var before = Snapshot.of(text.substring(0, middle / 2) + text.substring(middle));
    ModelStage.run(before);
    var after =
        before.replace(new Span(middle / 2, middle / 2), text.substring(middle / 2, middle));
    if (!ModelStage.run(after).equals(ModelStage.run(Snapshot.of(text)))) {
      throw new AssertionError("The incremental model differs from a fresh one.");
    }
  }

  private static void features(String text) {
    var snapshot = Snapshot.of(text);
    var found = ModelStage.run(snapshot);
    // The text is reached by an edit, so that fixes have a past to read.
    var cut = new Span(text.length() / 3, text.length() / 2);
    var earlier = snapshot.replace(cut, "");
    var paste = Edit.insert(cut.start(), snapshot.text().slice(cut));
    var fixes = new Fixes(snapshot, History.of(earlier).then(earlier, paste, snapshot));
    found.forEach(diagnostic -> fixes.of(diagnostic).forEach(fix -> snapshot.apply(fix.edits())));
    var view = viewOf(snapshot, History.of(snapshot));
    for (int offset : List.of(text.length() / 4, text.length() / 2, text.length())) {
      Hovers.at(view, null, offset);
      new DebugInfo(snapshot).lineAt(offset);
      Completions.at(snapshot, offset);
      CallSignature.at(snapshot, offset);
      Regions.around(snapshot, offset);
      fixes.rewrites(offset, Fixes.Trigger.ASKED);
    }
    view.selection().of(found);
    var all = new Span(0, text.length());
    Outline.of(snapshot);
    Regions.folds(snapshot);
    Highlighting.in(snapshot, all);
    Formatter.edits(snapshot, all);
    snapshot.functions().forEach(function -> FlowGraph.of(snapshot, List.of(), null, function));
    if (!Diagnostic.anyError(found)) {
      Extract.whole(snapshot).annotateWithParameters();
    }
  }

  static View viewOf(Snapshot snapshot, History history) {
    var request =
        new Request(
            snapshot, null, Settings.NONE, Settings.NONE, new Trust(false, List.of()), Stage.MODEL);
    return new View(
        "", 1, request, history, new Store(), Report.NONE, Map.of(), true, FindingSettings.NONE);
  }

  private static void runLines(String text) {
    var script = Script.read(Snapshot.of(text));
    LitTest.unmet(script, Seeds.TOOLCHAIN);
    Invocation.in(script, new Trust(true, List.of()), null);
    for (var invocation : Invocation.in(script, new Trust(false, List.of()), null)) {
      var flags =
          Stream.concat(
                  invocation.pipeline().stream().map(Pipeline::allFlags),
                  invocation.llcFlags().stream())
              .flatMap(List::stream);
      if (!flags.allMatch(flag -> flag.matches("-O\\d|-m(triple|cpu|attr|arch)=[^@\\s]*"))) {
        throw new AssertionError("Without trust a flag gets through: " + invocation);
      }
    }
  }

  private static void logs(String text) {
    Failure.read(
            "opt",
            new Outcome(Outcome.Ending.EXITED, text.length() % 256, new byte[0], text, Map.of()))
        .signature();
    Dumps.last(text);
    ComplaintProbe.read(text);
  }

  private static void figures(String text) {
    var parts = (text + "\f").split("\f", -1);
    var outcome =
        new Outcome(
            Outcome.Ending.EXITED,
            0,
            parts[0].getBytes(UTF_8),
            "",
            Map.of("result.yaml", parts[1].getBytes(UTF_8)));
    for (var backend : List.of(new Amdgpu(), new Nvptx(), new X86())) {
      var job =
          new Job(
              Extract.whole(Snapshot.of("")),
              new Pipeline(Pipeline.NONE, List.of()),
              new Target("any", "any", backend, "any", null, List.of(), List.of(), List.of(), null),
              null,
              List.of());
      try {
        var compilation = job.read(outcome);
        compilation
            .resources(backend.measure(compilation))
            .forEach(resources -> backend.spills(resources, compilation));
      } catch (ToolException refusal) {
        return;
      }
    }
  }
}
