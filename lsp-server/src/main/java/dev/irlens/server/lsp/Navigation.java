package dev.irlens.server.lsp;

import dev.irlens.model.debug.DebugInfo;
import dev.irlens.server.features.Consultation;
import dev.irlens.server.features.Refused;
import java.util.List;
import org.eclipse.lsp4j.DocumentHighlight;
import org.eclipse.lsp4j.DocumentHighlightKind;
import org.eclipse.lsp4j.Hover;
import org.eclipse.lsp4j.Location;
import org.eclipse.lsp4j.MarkupContent;
import org.eclipse.lsp4j.MarkupKind;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.PrepareRenameDefaultBehavior;
import org.eclipse.lsp4j.PrepareRenameResult;
import org.eclipse.lsp4j.Range;
import org.eclipse.lsp4j.ReferenceParams;
import org.eclipse.lsp4j.RenameParams;
import org.eclipse.lsp4j.WorkspaceEdit;
import org.eclipse.lsp4j.jsonrpc.ResponseErrorException;
import org.eclipse.lsp4j.jsonrpc.messages.Either3;
import org.eclipse.lsp4j.jsonrpc.messages.ResponseError;
import org.eclipse.lsp4j.jsonrpc.messages.ResponseErrorCode;
import org.jspecify.annotations.Nullable;

/** The LSP forms of what follows a name through a document. */
final class Navigation {
  private Navigation() {}

  static @Nullable Hover hover(Convert in, Consultation llvm, Position position) {
    return in.features()
        .hover(llvm, in.offset(position))
        .map(
            shown ->
                new Hover(
                    new MarkupContent(MarkupKind.MARKDOWN, shown.markdown()),
                    in.range(shown.span())))
        .orElse(null);
  }

  static List<Location> definitions(Convert in, Position position) {
    return in.features().definitions(in.offset(position)).stream().map(in::location).toList();
  }

  /** The declaration of a line of IR is its line in the source. */
  static List<Location> declarations(Convert in, Position position) {
    var text = in.snapshot().text();
    var first =
        text.tokens(text.line(text.position(in.offset(position)).line())).stream().findFirst();
    var source = first.flatMap(token -> new DebugInfo(in.snapshot()).lineAt(token.start()));
    return source.flatMap(in::location).stream().toList();
  }

  static List<Location> references(Convert in, ReferenceParams params) {
    boolean all = params.getContext() == null || params.getContext().isIncludeDeclaration();
    return in.features().occurrences(in.offset(params.getPosition())).stream()
        .filter(each -> all || !each.defines())
        .map(each -> in.location(each.span()))
        .toList();
  }

  static List<DocumentHighlight> highlights(Convert in, Position position) {
    return in.features().occurrences(in.offset(position)).stream()
        .map(
            each ->
                new DocumentHighlight(
                    in.range(each.span()),
                    each.defines() ? DocumentHighlightKind.Write : DocumentHighlightKind.Read))
        .toList();
  }

  static @Nullable Either3<Range, PrepareRenameResult, PrepareRenameDefaultBehavior> prepareRename(
      Convert in, Position position) {
    var subject = in.features().prepareRename(in.offset(position)).orElse(null);
    return subject == null
        ? null
        : Either3.forSecond(
            new PrepareRenameResult(
                in.range(subject.token()), in.snapshot().written(subject.edited())));
  }

  static WorkspaceEdit rename(Convert in, RenameParams params) {
    try {
      return in.workspaceEdit(
          in.features().rename(in.offset(params.getPosition()), params.getNewName()));
    } catch (Refused e) {
      throw new ResponseErrorException(
          new ResponseError(ResponseErrorCode.RequestFailed, e.getMessage(), null));
    }
  }
}
