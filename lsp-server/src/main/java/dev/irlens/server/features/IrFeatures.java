package dev.irlens.server.features;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Edit;
import dev.irlens.server.schedule.View;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The features of a module of IR. */
record IrFeatures(View view) implements Features {
  @Override
  public Optional<Hovers.Shown> hover(Consultation llvm, int offset) {
    return Hovers.at(view, llvm, offset);
  }

  @Override
  public List<Span> definitions(int offset) {
    var snapshot = view.snapshot();
    return CheckNames.at(snapshot, offset)
        .map(CheckNames.Variable::definitions)
        .or(
            () ->
                Referent.at(snapshot, offset).map(named -> named.referent().definitions(snapshot)))
        .orElse(List.of());
  }

  @Override
  public List<Referent.Occurrence> occurrences(int offset) {
    var snapshot = view.snapshot();
    return CheckNames.at(snapshot, offset)
        .map(CheckNames.Variable::occurrences)
        .or(
            () ->
                Referent.at(snapshot, offset).map(named -> named.referent().occurrences(snapshot)))
        .orElse(List.of());
  }

  @Override
  public Optional<Rename.Subject> prepareRename(int offset) {
    return Rename.prepare(view.snapshot(), offset);
  }

  @Override
  public List<Edit> rename(int offset, String wanted) {
    return Rename.edits(view.snapshot(), view.history(), offset, wanted);
  }

  @Override
  public List<Outline.Entry> outline() {
    return Outline.of(view.snapshot());
  }

  @Override
  public List<Regions.Fold> folds() {
    return Regions.folds(view.snapshot());
  }

  @Override
  public List<Span> selections(int offset) {
    return Regions.around(view.snapshot(), offset);
  }

  @Override
  public List<Highlighting.Coloured> colours(Span range) {
    return Highlighting.in(view.snapshot(), range);
  }

  @Override
  public List<Edit> format(Span range) {
    return Formatter.edits(view.snapshot(), range);
  }

  @Override
  public Completions.Proposals completions(int offset) {
    return Completions.at(view.snapshot(), offset);
  }

  @Override
  public List<Lenses.Hint> hints(Consultation llvm, Span range) {
    var hints = new ArrayList<>(Lenses.hints(view, range));
    hints.addAll(RemarkHints.in(llvm, range));
    return hints;
  }

  @Override
  public List<Rewrite> rewrites(Fixes fixes, int offset, Fixes.Trigger trigger) {
    return fixes.rewrites(offset, trigger);
  }

  @Override
  public Optional<Rewrite> fitted(Rewrite fix) {
    return Optional.of(fix);
  }
}
