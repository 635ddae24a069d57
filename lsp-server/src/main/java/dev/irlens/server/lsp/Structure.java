package dev.irlens.server.lsp;

import static java.util.Objects.requireNonNull;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.LineColumn;
import dev.irlens.model.document.Part;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Statement;
import dev.irlens.server.features.Calls;
import dev.irlens.server.features.Consultation;
import dev.irlens.server.features.DivergentTokens;
import dev.irlens.server.features.Outline;
import dev.irlens.server.features.Referent;
import dev.irlens.server.features.Regions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import org.eclipse.lsp4j.CallHierarchyIncomingCall;
import org.eclipse.lsp4j.CallHierarchyItem;
import org.eclipse.lsp4j.CallHierarchyOutgoingCall;
import org.eclipse.lsp4j.DocumentSymbol;
import org.eclipse.lsp4j.FoldingRange;
import org.eclipse.lsp4j.FoldingRangeKind;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.Range;
import org.eclipse.lsp4j.SelectionRange;
import org.eclipse.lsp4j.SemanticTokens;
import org.eclipse.lsp4j.SymbolKind;

/** The LSP forms of what describes a document's structure. */
final class Structure {
  /**
   * For a larger text editors ask for the part that they show, as all of it would be megabytes for
   * each keystroke.
   */
  static final int LARGEST_COLOURED_WHOLE = 1 << 20;

  static final List<String> MODIFIERS = List.of("divergent");

  private Structure() {}

  static List<DocumentSymbol> symbols(Convert in) {
    return in.features().outline().stream().map(entry -> symbol(in, entry)).toList();
  }

  static List<CallHierarchyItem> functionAt(Convert in, Position position) {
    return Referent.at(in.snapshot(), in.offset(position))
        .flatMap(named -> function(in, named.referent().name()))
        .stream()
        .toList();
  }

  static List<CallHierarchyIncomingCall> callsTo(Convert in, CallHierarchyItem item) {
    return calls(in, Calls.to(in.snapshot(), nameOf(item)), CallHierarchyIncomingCall::new);
  }

  static List<CallHierarchyOutgoingCall> callsIn(Convert in, CallHierarchyItem item) {
    var calls = in.snapshot().function(nameOf(item)).map(Calls::in).orElse(Map.of());
    return calls(in, calls, CallHierarchyOutgoingCall::new);
  }

  private static DocumentSymbol symbol(Convert in, Outline.Entry entry) {
    var symbol =
        new DocumentSymbol(
            entry.name(),
            Convert.kind(entry.kind()),
            in.range(entry.span()),
            in.range(entry.nameSpan()));
    Optional.ofNullable(entry.symbol())
        .flatMap(in.view().report().names()::brief)
        .ifPresent(symbol::setDetail);
    if (!entry.children().isEmpty()) {
      symbol.setChildren(entry.children().stream().map(child -> symbol(in, child)).toList());
    }
    return symbol;
  }

  private static Optional<CallHierarchyItem> function(Convert in, Name name) {
    return in.snapshot()
        .definition(name)
        .filter(placed -> placed.statement() instanceof Statement.Signature)
        .map(
            placed -> {
              var item =
                  new CallHierarchyItem(
                      name.toString(),
                      SymbolKind.Function,
                      in.view().uri(),
                      in.range(in.snapshot().function(name).map(Part::span).orElse(placed.span())),
                      in.range(placed.nameSpan()));
              in.view().report().names().brief(name).ifPresent(item::setDetail);
              return item;
            });
  }

  private static Name nameOf(CallHierarchyItem item) {
    return Name.written(Name.Space.GLOBAL, item.getName().replaceFirst("^@", ""));
  }

  private static <T> List<T> calls(
      Convert in, Map<Name, List<Span>> calls, BiFunction<CallHierarchyItem, List<Range>, T> call) {
    return calls.entrySet().stream()
        .flatMap(
            each ->
                function(in, each.getKey())
                    .map(item -> call.apply(item, each.getValue().stream().map(in::range).toList()))
                    .stream())
        .toList();
  }

  static FoldingRange fold(Regions.Fold fold) {
    var range = new FoldingRange(fold.firstLine(), fold.lastLine());
    range.setKind(fold.comment() ? FoldingRangeKind.Comment : FoldingRangeKind.Region);
    return range;
  }

  static SelectionRange selection(Convert in, Position position) {
    SelectionRange inner = null;
    for (var span : in.features().selections(in.offset(position))) {
      inner = new SelectionRange(in.range(span), inner);
    }
    return requireNonNull(inner);
  }

  /** Each token is given relative to the one before, and line by line. */
  static SemanticTokens tokens(Convert in, Span range, Consultation llvm) {
    var divergent = DivergentTokens.in(llvm, range);
    var text = in.snapshot().text();
    var data = new ArrayList<Integer>();
    var previous = new LineColumn(0, 0);
    for (var token : in.features().colours(range)) {
      for (int start = token.span().start();
          start < token.span().end();
          start = text.lineStart(previous.line() + 1)) {
        var at = text.position(start);
        int length = Math.min(token.span().end(), text.line(at.line()).end()) - start;
        data.addAll(
            List.of(
                at.line() - previous.line(),
                at.column() - (at.line() == previous.line() ? previous.column() : 0),
                length,
                token.kind().ordinal(),
                divergent.contains(token.span().start()) ? 1 : 0));
        previous = at;
      }
    }
    return new SemanticTokens(data);
  }
}
