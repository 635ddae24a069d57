package dev.irlens.server.features;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Edit;
import dev.irlens.server.query.Language;
import dev.irlens.server.schedule.View;
import java.util.List;
import java.util.Optional;

/** What an editor gets for a {@link Language}, as plain data. */
public interface Features {
  static Features of(View view) {
    return switch (Language.of(view.snapshot())) {
      case IR -> new IrFeatures(view);
      case MIR -> new MirFeatures(view);
    };
  }

  Optional<Hovers.Shown> hover(Consultation llvm, int offset);

  List<Span> definitions(int offset);

  List<Referent.Occurrence> occurrences(int offset);

  Optional<Rename.Subject> prepareRename(int offset);

  /** Throws {@link Refused} where the meaning would change. */
  List<Edit> rename(int offset, String wanted);

  List<Outline.Entry> outline();

  List<Regions.Fold> folds();

  /** The ranges around an offset, from the whole text down to the token. */
  List<Span> selections(int offset);

  /** In the order of the text. */
  List<Highlighting.Coloured> colours(Span range);

  List<Edit> format(Span range);

  Completions.Proposals completions(int offset);

  List<Lenses.Hint> hints(Consultation llvm, Span range);

  /** Those that need no finding. */
  List<Rewrite> rewrites(Fixes fixes, int offset, Fixes.Trigger trigger);

  /** A fix that was worked out as for IR, as this language needs it; none if it cannot take it. */
  Optional<Rewrite> fitted(Rewrite fix);
}
