package dev.irlens.server.features;

import static java.util.Objects.requireNonNull;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Edit;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.mir.Mention;
import dev.irlens.model.mir.MirFile;
import dev.irlens.model.mir.MirFunction;
import dev.irlens.server.schedule.View;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The features of machine IR. Its embedded module and its comments have those of IR. */
final class MirFeatures implements Features {
  private final View view;
  private final Snapshot snapshot;
  private final MirFile file;
  private final IrFeatures ir;
  private final IrLinks links;

  private record Cursor(MirFunction function, Mention mention) {}

  MirFeatures(View view) {
    this.view = view;
    snapshot = view.snapshot();
    file = requireNonNull(snapshot.mir());
    ir = new IrFeatures(view);
    links = new IrLinks(snapshot);
  }

  @Override
  public Optional<Hovers.Shown> hover(Consultation llvm, int offset) {
    var cursor = cursor(offset);
    if (cursor == null) {
      return Hovers.at(view, null, offset);
    } else if (cursor.mention.irName() == null) {
      return new MirHover(view, cursor.function).of(cursor.mention);
    }
    return links
        .definition(cursor.function, cursor.mention)
        .flatMap(place -> hoverInIr(cursor.mention, place))
        .map(markdown -> new Hovers.Shown(cursor.mention.span(), markdown));
  }

  /** A block without a label is defined at its first instruction, which has a hover of its own. */
  private Optional<String> hoverInIr(Mention mention, Span definition) {
    if (mention.kind() == Mention.Kind.IR_BLOCK
        && mention.isNumbered()
        && !file.text().startsWith(mention.id() + ":", definition.start())) {
      int line = snapshot.text().position(definition.start()).line() + 1;
      return Optional.of("The block without a label that starts on line " + line + ".");
    }
    return Hovers.at(view, null, definition.start()).map(Hovers.Shown::markdown);
  }

  @Override
  public List<Span> definitions(int offset) {
    var cursor = cursor(offset);
    if (cursor == null) {
      return ir.definitions(offset);
    } else if (cursor.mention.irName() != null) {
      return links.definition(cursor.function, cursor.mention).stream().toList();
    }
    var all = cursor.function.mentionsOf(cursor.mention);
    var written = placesOf(all, Mention.Role.DEFINITION);
    return written.isEmpty() ? placesOf(all, Mention.Role.DECLARATION) : written;
  }

  @Override
  public List<Referent.Occurrence> occurrences(int offset) {
    var cursor = cursor(offset);
    var referent = referent(cursor, offset);
    if (referent == null && cursor == null) {
      return ir.occurrences(offset);
    }
    var all = new ArrayList<>(referent == null ? List.of() : referent.occurrences(snapshot));
    var mentions =
        referent != null
            ? links.mentionsOf(referent)
            : requireNonNull(cursor).function.mentionsOf(cursor.mention);
    for (var each : mentions) {
      all.add(new Referent.Occurrence(each.span(), each.role() == Mention.Role.DEFINITION));
    }
    return all;
  }

  @Override
  public Optional<Rename.Subject> prepareRename(int offset) {
    var cursor = cursor(offset);
    return cursor == null
        ? ir.prepareRename(offset)
        : Optional.of(new Rename.Subject(cursor.mention.span(), cursor.mention.idSpan()));
  }

  @Override
  public List<Edit> rename(int offset, String wanted) {
    var cursor = cursor(offset);
    var referent = referent(cursor, offset);
    if (referent != null) {
      return links.rename(view.history(), referent, wanted.strip());
    } else if (cursor == null) {
      return ir.rename(offset, wanted);
    }
    return new MirRename(view, cursor.function).edits(cursor.mention, wanted.strip());
  }

  @Override
  public List<Outline.Entry> outline() {
    return MirStructure.outline(snapshot);
  }

  @Override
  public List<Regions.Fold> folds() {
    return MirStructure.folds(snapshot);
  }

  @Override
  public List<Span> selections(int offset) {
    return file.functionAt(offset)
        .map(function -> MirStructure.around(file, function, offset))
        .orElseGet(() -> ir.selections(offset));
  }

  @Override
  public List<Highlighting.Coloured> colours(Span range) {
    return MirColours.in(snapshot, range);
  }

  /** In YAML the blanks at the start of a line have a meaning. */
  @Override
  public List<Edit> format(Span range) {
    return List.of();
  }

  @Override
  public Completions.Proposals completions(int offset) {
    return file.module().filter(module -> module.touches(offset)).isPresent()
        ? ir.completions(offset)
        : MirCompletions.at(snapshot, offset);
  }

  @Override
  public List<Lenses.Hint> hints(Consultation llvm, Span range) {
    return MirPressureHints.in(llvm, range);
  }

  @Override
  public List<Rewrite> rewrites(Fixes fixes, int offset, Fixes.Trigger trigger) {
    var function = file.functionAt(offset).orElse(null);
    if (function == null) {
      return ir.rewrites(fixes, offset, trigger).stream()
          .flatMap(each -> fitted(each).stream())
          .toList();
    }
    var text = snapshot.text();
    boolean onName = text.line(text.position(offset).line()).contains(function.nameSpan());
    return onName || trigger == Fixes.Trigger.ASKED ? MirNumbering.rewrites(function) : List.of();
  }

  @Override
  public Optional<Rewrite> fitted(Rewrite fix) {
    return new Embedding(snapshot).fitted(fix);
  }

  private @Nullable Cursor cursor(int offset) {
    return file.functionAt(offset)
        .flatMap(
            function -> function.mentionAt(offset).map(mention -> new Cursor(function, mention)))
        .orElse(null);
  }

  /** What the cursor names in the IR, from either side. */
  private @Nullable Referent referent(@Nullable Cursor cursor, int offset) {
    return cursor == null
        ? Referent.at(snapshot, offset).map(Referent.Named::referent).orElse(null)
        : links.referent(cursor.function, cursor.mention).orElse(null);
  }

  private static List<Span> placesOf(List<Mention> mentions, Mention.Role role) {
    return mentions.stream().filter(each -> each.role() == role).map(Mention::span).toList();
  }
}
