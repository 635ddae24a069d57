package dev.irlens.server.features;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Part;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.flow.Body;
import dev.irlens.model.ir.Name;
import dev.irlens.model.syntax.Piece;
import dev.irlens.passes.names.Demangling;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The entities of a module. All but the blocks come from the splitter, so they are there before any
 * parse.
 */
public final class Outline {
  /** In a larger text, blocks would make the outline too long to send and to use. */
  static final int LARGEST_WITH_BLOCKS = 1 << 20;

  /**
   * One entity.
   *
   * @param kind {@code IN_BODY} for a block
   */
  public record Entry(
      String name,
      @Nullable Name symbol,
      Piece.Kind kind,
      Span span,
      Span nameSpan,
      List<Entry> children) {}

  private Outline() {}

  public static List<Entry> of(Snapshot snapshot) {
    return entries(snapshot, snapshot.text().length() <= LARGEST_WITH_BLOCKS);
  }

  /**
   * The entities whose names have the letters of the query in them, in order, each under the name
   * that fits: the source's or else its symbol.
   */
  public static List<Entry> matching(Snapshot snapshot, Demangling names, String query) {
    var found = new ArrayList<Entry>();
    for (var entry : entries(snapshot, false)) {
      var brief =
          Optional.ofNullable(entry.symbol)
              .flatMap(names::brief)
              .filter(text -> Fuzzy.matches(query, text));
      if (brief.isPresent()) {
        found.add(
            new Entry(
                brief.get(), entry.symbol, entry.kind, entry.span, entry.nameSpan, List.of()));
      } else if (Fuzzy.matches(query, entry.name)) {
        found.add(entry);
      }
    }
    return found;
  }

  private static List<Entry> entries(Snapshot snapshot, boolean withBlocks) {
    var entries = new ArrayList<Entry>();
    for (var part : snapshot.parts()) {
      var function = part.name();
      if (function != null) {
        entries.add(
            new Entry(
                function.toString(),
                function,
                Piece.Kind.DEFINE,
                part.span(),
                part.nameSpan(),
                withBlocks ? blocks(part) : List.of()));
      } else if (!part.section().isFunction()) {
        for (var piece : part.section().chunks().get(0).pieces()) {
          var name = piece.name();
          if (name != null
              && piece.kind() != Piece.Kind.METADATA
              && piece.kind() != Piece.Kind.SUMMARY) {
            entries.add(
                new Entry(
                    name.name().toString(),
                    name.name(),
                    piece.kind(),
                    piece.span().shift(part.start()),
                    name.span().shift(part.start()),
                    List.of()));
          }
        }
      }
    }
    return entries;
  }

  private static List<Entry> blocks(Part function) {
    return Body.of(function).blocks().stream()
        .filter(block -> block.label().isWritten())
        .map(
            block ->
                new Entry(
                    block.label().name().spelling(),
                    null,
                    Piece.Kind.IN_BODY,
                    block.span().shift(function.start()),
                    block.label().span().shift(function.start()),
                    List.of()))
        .toList();
  }
}
