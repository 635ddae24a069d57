package dev.irlens.server.features;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.flow.Body;
import dev.irlens.model.ir.Statement;
import dev.irlens.model.syntax.Piece;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiConsumer;

/** The nested ranges of a text, for folding and for growing a selection. */
public final class Regions {
  /** Lines that can be folded into the first. */
  public record Fold(int firstLine, int lastLine, boolean comment) {}

  private Regions() {}

  public static List<Fold> folds(Snapshot snapshot) {
    var text = snapshot.text();
    var folds = new ArrayList<Fold>();
    BiConsumer<Integer, Integer> add =
        (start, end) ->
            folds.add(new Fold(text.position(start).line(), text.position(end).line(), false));
    int metadata = -1;
    int metadataEnd = 0;
    for (var part : snapshot.parts()) {
      var pieces = part.section().pieces();
      int label = -1;
      for (int i = 0; i < pieces.size(); i++) {
        var piece = pieces.get(i).shift(part.start());
        boolean isLabel =
            piece.kind() == Piece.Kind.IN_BODY
                && text.slice(new Span(piece.end() - 1, piece.end())).equals(":");
        if (label >= 0 && (isLabel || piece.kind() == Piece.Kind.CLOSE)) {
          add.accept(label, pieces.get(i - 1).end() + part.start());
        }
        label = isLabel ? piece.start() : label;
        if (piece.kind() == Piece.Kind.CLOSE) {
          add.accept(part.span().start(), pieces.get(i - 1).end() + part.start());
        }
        if (piece.kind() == Piece.Kind.METADATA) {
          metadata = metadata < 0 ? piece.start() : metadata;
          metadataEnd = piece.end();
        } else if (metadata >= 0) {
          add.accept(metadata, metadataEnd);
          metadata = -1;
        }
      }
    }
    if (metadata >= 0) {
      add.accept(metadata, metadataEnd);
    }
    int first = 0;
    var lines = text.toString().lines().iterator();
    for (int line = 0; line <= text.lineCount(); line++) {
      if (!lines.hasNext() || !lines.next().stripLeading().startsWith(";")) {
        if (line - 1 > first) {
          folds.add(new Fold(first, line - 1, true));
        }
        first = line + 1;
      }
    }
    folds.removeIf(fold -> fold.lastLine <= fold.firstLine);
    folds.sort(Comparator.comparingInt(Fold::firstLine));
    return folds;
  }

  /** The ranges around an offset, from the whole text down to the token. */
  public static List<Span> around(Snapshot snapshot, int offset) {
    var spans = new ArrayList<>(List.of(new Span(0, snapshot.text().length())));
    snapshot
        .functionAt(offset)
        .ifPresent(
            part -> {
              spans.add(part.span());
              Body.of(part).blocks().forEach(block -> spans.add(block.span().shift(part.start())));
            });
    snapshot
        .statementAt(offset)
        .ifPresent(
            placed -> {
              spans.add(placed.span());
              if (placed.statement() instanceof Statement.Instruction inst) {
                inst.operands().forEach(operand -> spans.add(operand.span().shift(placed.base())));
              }
              var open = new ArrayDeque<Integer>();
              for (var token : snapshot.text().tokens(placed.span())) {
                spans.add(token.span());
                if (token.opens()) {
                  open.addAll(Collections.nCopies(token.nesting(), token.start()));
                } else if (token.closes() && !open.isEmpty()) {
                  spans.add(new Span(open.removeLast(), token.end()));
                }
              }
            });
    return nested(spans, offset);
  }

  /** Those at the offset of which each lies in the one before. */
  static List<Span> nested(List<Span> spans, int offset) {
    var chain = new ArrayList<Span>();
    spans.stream()
        .filter(span -> span.touches(offset))
        .distinct()
        .sorted(Comparator.comparingInt(span -> -span.length()))
        .forEach(
            span -> {
              if (chain.isEmpty() || chain.get(chain.size() - 1).contains(span)) {
                chain.add(span);
              }
            });
    return chain;
  }
}
