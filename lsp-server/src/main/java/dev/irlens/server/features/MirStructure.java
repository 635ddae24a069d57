package dev.irlens.server.features;

import static java.util.Objects.requireNonNull;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.mir.MirBlock;
import dev.irlens.model.mir.MirFile;
import dev.irlens.model.mir.MirFunction;
import dev.irlens.model.syntax.Piece;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The outline, the folds and the nested ranges of machine IR. */
final class MirStructure {
  private MirStructure() {}

  static List<Outline.Entry> outline(Snapshot snapshot) {
    var file = requireNonNull(snapshot.mir());
    var entries = new ArrayList<Outline.Entry>();
    file.module()
        .ifPresent(
            module -> {
              var start = new Span(module.start(), module.start());
              var all = Outline.of(snapshot);
              entries.add(
                  new Outline.Entry("IR module", null, Piece.Kind.OTHER, module, start, all));
            });
    boolean withBlocks = file.text().length() <= Outline.LARGEST_WITH_BLOCKS;
    for (var function : file.functions()) {
      if (!function.name().isBlank()) {
        var blocks = withBlocks ? function.body().blocks() : List.<MirBlock>of();
        entries.add(
            new Outline.Entry(
                function.name(),
                function.irName(),
                Piece.Kind.DEFINE,
                function.span(),
                function.nameSpan(),
                blocks.stream().map(MirStructure::entry).toList()));
      }
    }
    return entries;
  }

  /** A function folds into the line with its name, so that the name stays in sight. */
  static List<Regions.Fold> folds(Snapshot snapshot) {
    var file = requireNonNull(snapshot.mir());
    var text = snapshot.text();
    var spans = new ArrayList<Span>();
    file.module().ifPresent(module -> spans.add(new Span(module.start() - 1, module.end() - 1)));
    for (var function : file.functions()) {
      spans.add(new Span(function.nameSpan().start(), function.span().end()));
      function.body().blocks().forEach(block -> spans.add(block.span()));
    }
    var folds = new ArrayList<>(Regions.folds(snapshot));
    for (var span : spans) {
      folds.add(
          new Regions.Fold(
              text.position(span.start()).line(), text.position(span.end()).line(), false));
    }
    folds.removeIf(fold -> fold.lastLine() <= fold.firstLine());
    folds.sort(Comparator.comparingInt(Regions.Fold::firstLine));
    return folds;
  }

  static List<Span> around(MirFile file, MirFunction function, int offset) {
    var spans = new ArrayList<>(List.of(new Span(0, file.text().length()), function.span()));
    function.body().blockAt(offset).ifPresent(block -> spans.add(block.span()));
    function
        .body()
        .instructionAt(offset)
        .ifPresent(
            instruction -> {
              spans.add(instruction.span());
              spans.add(instruction.opcode().span());
              spans.addAll(instruction.operands());
            });
    function.mentionAt(offset).ifPresent(mention -> spans.add(mention.span()));
    return Regions.nested(spans, offset);
  }

  private static Outline.Entry entry(MirBlock block) {
    var label = block.label();
    return new Outline.Entry(
        label.text(), null, Piece.Kind.IN_BODY, block.span(), label.span(), List.of());
  }
}
