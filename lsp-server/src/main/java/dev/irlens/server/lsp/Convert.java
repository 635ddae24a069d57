package dev.irlens.server.lsp;

import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.SourceLine;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Edit;
import dev.irlens.model.document.LineColumn;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.document.Text;
import dev.irlens.model.syntax.Piece;
import dev.irlens.server.features.Action;
import dev.irlens.server.features.Features;
import dev.irlens.server.features.SourceLinks;
import dev.irlens.server.report.Rules;
import dev.irlens.server.schedule.View;
import java.io.File;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.eclipse.lsp4j.Command;
import org.eclipse.lsp4j.DiagnosticCodeDescription;
import org.eclipse.lsp4j.DiagnosticRelatedInformation;
import org.eclipse.lsp4j.DiagnosticSeverity;
import org.eclipse.lsp4j.DiagnosticTag;
import org.eclipse.lsp4j.Location;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.Range;
import org.eclipse.lsp4j.SymbolKind;
import org.eclipse.lsp4j.TextEdit;
import org.eclipse.lsp4j.WorkspaceEdit;
import org.jspecify.annotations.Nullable;

/** Turns the offsets and findings of one version of a document into LSP's, and back. */
record Convert(View view) {
  private static final Pattern UNESCAPED = Pattern.compile("[ \"<>\\[\\]^`{|}]");

  /** None for a buffer that is not saved. */
  static @Nullable Path file(String uri) {
    if (!uri.startsWith("file:")) {
      return null;
    }
    // Editors differ in what they escape.
    var escaped =
        UNESCAPED.matcher(uri).replaceAll(each -> "%%%02X".formatted((int) each.group().charAt(0)));
    try {
      var parsed = new URI(escaped.replaceFirst("^file://localhost", "file://"));
      // Only a path takes a host, for a share on Windows, and only a file takes unescaped letters.
      return parsed.getAuthority() == null ? new File(parsed).toPath() : Path.of(parsed);
    } catch (java.net.URISyntaxException | IllegalArgumentException e) {
      return null;
    }
  }

  static int offset(Text text, Position position) {
    return text.offset(new LineColumn(position.getLine(), position.getCharacter()));
  }

  static Span span(Text text, Range range) {
    int start = offset(text, range.getStart());
    return new Span(start, Math.max(start, offset(text, range.getEnd())));
  }

  Features features() {
    return Features.of(view);
  }

  Snapshot snapshot() {
    return view.snapshot();
  }

  int offset(Position position) {
    return offset(snapshot().text(), position);
  }

  Span span(Range range) {
    return span(snapshot().text(), range);
  }

  Position position(int offset) {
    var position = snapshot().text().position(Math.min(offset, snapshot().text().length()));
    return new Position(position.line(), position.column());
  }

  Range range(Span span) {
    return new Range(position(span.start()), position(span.end()));
  }

  Location location(Span span) {
    return new Location(view.uri(), range(span));
  }

  Optional<Location> location(SourceLine source) {
    var position = new Position(source.line() - 1, Math.max(0, source.column() - 1));
    return SourceLinks.uri(source, view.request().file())
        .map(uri -> new Location(uri, new Range(position, position)));
  }

  List<TextEdit> edits(List<Edit> edits) {
    return edits.stream()
        .sorted(Edit.IN_ORDER)
        .map(edit -> new TextEdit(range(edit.span()), edit.text()))
        .toList();
  }

  WorkspaceEdit workspaceEdit(List<Edit> edits) {
    return new WorkspaceEdit(Map.of(view.uri(), edits(edits)));
  }

  org.eclipse.lsp4j.Diagnostic diagnostic(Diagnostic found) {
    var result =
        new org.eclipse.lsp4j.Diagnostic(
            range(found.span()),
            found.message(),
            found.quiet() && !view.findings().showsAll()
                ? DiagnosticSeverity.Hint
                : DiagnosticSeverity.forValue(found.severity().ordinal() + 1),
            "irlens",
            found.code().id());
    Rules.link(found.code())
        .ifPresent(link -> result.setCodeDescription(new DiagnosticCodeDescription(link)));
    if (found.code().marksDeadCode()) {
      result.setTags(List.of(DiagnosticTag.Unnecessary));
    }
    var related = new ArrayList<DiagnosticRelatedInformation>();
    found
        .related()
        .forEach(
            other ->
                related.add(
                    new DiagnosticRelatedInformation(location(other.span()), other.message())));
    Optional.ofNullable(found.source())
        .flatMap(this::location)
        .ifPresent(
            source -> related.add(new DiagnosticRelatedInformation(source, "In the source.")));
    for (var link : found.stack().links()) {
      location(link.place())
          .ifPresent(place -> related.add(new DiagnosticRelatedInformation(place, link.title())));
    }
    if (!related.isEmpty()) {
      result.setRelatedInformation(related);
    }
    return result;
  }

  Command command(Action action) {
    var arguments =
        new LinkedHashMap<String, Object>(
            Map.of("uri", view.uri(), "position", position(action.span().start()), "show", true));
    Optional.ofNullable(action.target()).ifPresent(target -> arguments.put("target", target));
    Optional.ofNullable(action.run()).ifPresent(run -> arguments.put("run", run));
    arguments.putAll(action.options());
    return new Command(action.title(), Commands.nameOf(action.kind()), List.of(arguments));
  }

  static SymbolKind kind(Piece.Kind kind) {
    return switch (kind) {
      case DEFINE -> SymbolKind.Function;
      case DECLARE -> SymbolKind.Interface;
      case GLOBAL -> SymbolKind.Variable;
      case TYPE -> SymbolKind.Struct;
      case IN_BODY -> SymbolKind.Key;
      case ATTRIBUTES -> SymbolKind.Property;
      default -> SymbolKind.Namespace;
    };
  }
}
