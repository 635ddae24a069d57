package dev.irlens.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Edit;
import dev.irlens.model.document.History;
import dev.irlens.model.document.Snapshot;
import dev.irlens.passes.checks.Ownership;
import dev.irlens.passes.lit.MirTargets;
import dev.irlens.passes.lit.Script;
import dev.irlens.passes.mir.MirInput;
import dev.irlens.passes.mir.MirLogProbe;
import dev.irlens.server.features.Consultation;
import dev.irlens.server.features.Features;
import dev.irlens.server.features.Fixes;
import dev.irlens.server.features.MirFlow;
import dev.irlens.server.features.Refused;
import dev.irlens.server.query.Language;
import dev.irlens.server.schedule.Inquiries;
import java.util.List;
import java.util.stream.Stream;

/** The fuzz targets of machine IR. */
final class MirFuzz {
  private MirFuzz() {}

  static List<String> files() {
    return List.of(MirCheckTest.SUM, Run.read(MirCheckTest.KERNEL));
  }

  static List<String> logs() {
    return Stream.of("%4, $eax, impl", "%4, %bb.9, impl", "%4, %4 ; ")
        .map(
            fault ->
                Seeds.run(
                        "llc",
                        MirCheckTest.SUM.replace("%4, %4, impl", fault),
                        "-mtriple=x86_64",
                        "-x=mir",
                        "-run-pass=none")
                    .errors())
        .toList();
  }

  static void log(String text) {
    MirLogProbe.read(Snapshot.ofMachineIr(MirCheckTest.SUM), text, Seeds.TOOLCHAIN);
  }

  /** The text is reached by an edit, which has to give what a fresh reading gives. */
  static void file(String text) {
    var cut = new Span(text.length() / 3, text.length() / 2);
    var earlier = Snapshot.ofMachineIr(text.substring(0, cut.start()) + text.substring(cut.end()));
    var paste = Edit.insert(cut.start(), text.substring(cut.start(), cut.end()));
    var snapshot = earlier.replace(paste.span(), paste.text());
    var found = Language.MIR.model(snapshot);
    assertThat(found).isEqualTo(Language.MIR.model(Snapshot.ofMachineIr(text)));
    assertThat(snapshot.written()).isEqualTo(text);
    assertThat(snapshot.text().length()).isEqualTo(text.length());
    assertThat(snapshot.text().lineCount()).isEqualTo(Snapshot.of(text).text().lineCount());
    MirTargets.in(Script.read(snapshot));
    new Ownership(snapshot).at(0);
    MirInput.numbered(snapshot.mir(), snapshot.mir().functions().stream().limit(1).toList());
    snapshot
        .mir()
        .functions()
        .forEach(function -> MirFlow.of(function, null).graph(snapshot, function));

    var history = History.of(earlier).then(earlier, paste, snapshot);
    var view = Fuzz.viewOf(snapshot, history);
    var features = Features.of(view);
    var fixes = new Fixes(snapshot, history);
    found.forEach(finding -> fixes.of(finding).forEach(features::fitted));
    features.outline();
    features.folds();
    int end = 0;
    for (var token : features.colours(new Span(0, text.length()))) {
      assertThat(token.span().start()).as("Colours must not overlap").isGreaterThanOrEqualTo(end);
      end = token.span().end();
    }
    for (int offset = text.length(); offset > 0; offset -= 1 + text.length() / 23) {
      features.hover(new Consultation(view, null, Inquiries.Asker.POINTER), offset);
      features.definitions(offset);
      features.occurrences(offset);
      features.selections(offset);
      features.completions(offset);
      features.rewrites(fixes, offset, Fixes.Trigger.ASKED);
      try {
        snapshot.apply(features.rename(offset, offset % 2 == 0 ? "77" : "fresh"));
      } catch (Refused refusal) {
        assertThat(refusal).hasMessageEndingWith(".");
      }
    }
  }
}
