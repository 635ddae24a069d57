package dev.irlens.server.features;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.irlens.model.check.Checks;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Edit;
import dev.irlens.model.document.History;
import dev.irlens.model.document.Snapshot;
import dev.irlens.passes.dead.DeadCodeCheck;
import java.util.ArrayList;
import java.util.List;

/** A text that is being edited. A place in it is the first occurrence of some text, at its ‸. */
final class Draft {
  private Snapshot snapshot;
  private History history;

  Draft(String text) {
    snapshot = Snapshot.of(text);
    history = History.of(snapshot);
  }

  String text() {
    return snapshot.text().toString();
  }

  int offset(String place) {
    int found = text().indexOf(place.replace("‸", ""));
    assertThat(found).as(place).isNotNegative();
    return found + Math.max(0, place.indexOf('‸'));
  }

  Draft apply(Edit edit) {
    var before = snapshot;
    snapshot = before.replace(edit.span(), edit.text());
    history = history.then(before, edit, snapshot);
    return this;
  }

  Draft paste(String place, String text) {
    return apply(Edit.insert(offset(place), text));
  }

  Draft type(String place, String text) {
    int start = offset(place);
    for (int i = 0; i < text.length(); i++) {
      apply(Edit.insert(start + i, text.substring(i, i + 1)));
    }
    return this;
  }

  /** Replaces the text from the place's ‸ to its end. */
  Draft replace(String place, String text) {
    int start = offset(place);
    return apply(new Edit(new Span(start, start + place.length() - place.indexOf('‸') - 1), text));
  }

  Draft become(String text) {
    return apply(snapshot.editTo(text));
  }

  String renamed(String place, String name) {
    return with(Rename.edits(snapshot, history, offset(place), name));
  }

  /** The rewrite or quick fix whose title starts so. */
  Rewrite offer(String title) {
    var fixes = new Fixes(snapshot, history);
    var offers = new ArrayList<>(fixes.rewrites(offset("define"), Fixes.Trigger.ASKED));
    Checks.run(snapshot).forEach(found -> offers.addAll(fixes.of(found)));
    DeadCodeCheck.run(snapshot).forEach(found -> offers.addAll(fixes.of(found)));
    return offers.stream().filter(each -> each.title().startsWith(title)).findFirst().orElseThrow();
  }

  String fixed(String title) {
    return with(offer(title));
  }

  String fixed(Diagnostic found) {
    return with(new Fixes(snapshot, history).of(found).get(0));
  }

  String refusal(String title) {
    assertThat(offer(title).edits()).isEmpty();
    return requireNonNull(offer(title).refusal());
  }

  private String with(Rewrite rewrite) {
    assertThat(rewrite.refusal()).isNull();
    return with(rewrite.edits());
  }

  private String with(List<Edit> edits) {
    int end = 0;
    for (var edit : edits.stream().sorted(Edit.IN_ORDER).toList()) {
      assertThat(edit.span().start()).as("Edits must not overlap").isGreaterThanOrEqualTo(end);
      end = edit.span().end();
    }
    return Edit.apply(text(), edits);
  }
}
