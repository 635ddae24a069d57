package dev.irlens.server.lsp;

import static java.util.Objects.requireNonNullElse;

import dev.irlens.server.features.PlainText;
import dev.irlens.server.schedule.View;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.eclipse.lsp4j.ClientCapabilities;
import org.eclipse.lsp4j.CodeAction;
import org.eclipse.lsp4j.CompletionCapabilities;
import org.eclipse.lsp4j.CompletionList;
import org.eclipse.lsp4j.DocumentSymbol;
import org.eclipse.lsp4j.Hover;
import org.eclipse.lsp4j.HoverCapabilities;
import org.eclipse.lsp4j.Location;
import org.eclipse.lsp4j.MarkupContent;
import org.eclipse.lsp4j.MarkupKind;
import org.eclipse.lsp4j.SignatureHelp;
import org.eclipse.lsp4j.SignatureHelpCapabilities;
import org.eclipse.lsp4j.SnippetTextEdit;
import org.eclipse.lsp4j.SymbolInformation;
import org.eclipse.lsp4j.TextDocumentClientCapabilities;
import org.eclipse.lsp4j.TextDocumentEdit;
import org.eclipse.lsp4j.TextEdit;
import org.eclipse.lsp4j.VersionedTextDocumentIdentifier;
import org.eclipse.lsp4j.WorkspaceClientCapabilities;
import org.eclipse.lsp4j.WorkspaceEdit;
import org.eclipse.lsp4j.WorkspaceEditCapabilities;
import org.eclipse.lsp4j.jsonrpc.messages.Either;
import org.jspecify.annotations.Nullable;

/**
 * Fits answers to what an editor says that it can take. One that says nothing of a feature gets
 * Markdown and nested symbols.
 */
record Fitting(ClientCapabilities capabilities) {
  @Nullable Hover hover(@Nullable Hover hover) {
    var stated = text().map(TextDocumentClientCapabilities::getHover);
    if (hover != null && lacksMarkdown(stated, HoverCapabilities::getContentFormat)) {
      hover.setContents(plain(hover.getContents().getRight()));
    }
    return hover;
  }

  CompletionList completions(CompletionList list) {
    var stated = text().map(TextDocumentClientCapabilities::getCompletion);
    Function<CompletionCapabilities, @Nullable List<String>> formats =
        all ->
            all.getCompletionItem() == null
                ? null
                : all.getCompletionItem().getDocumentationFormat();
    if (lacksMarkdown(stated, formats)) {
      list.getItems().stream()
          .filter(item -> item.getDocumentation() != null)
          .forEach(
              item -> item.setDocumentation(plain(item.getDocumentation().getRight()).getValue()));
    }
    return list;
  }

  SignatureHelp signature(SignatureHelp help) {
    var stated = text().map(TextDocumentClientCapabilities::getSignatureHelp);
    Function<SignatureHelpCapabilities, @Nullable List<String>> formats =
        all ->
            all.getSignatureInformation() == null
                ? null
                : all.getSignatureInformation().getDocumentationFormat();
    if (lacksMarkdown(stated, formats)) {
      help.getSignatures().stream()
          .filter(each -> each.getDocumentation() != null && each.getDocumentation().isRight())
          .forEach(
              each -> each.setDocumentation(plain(each.getDocumentation().getRight()).getValue()));
    }
    return help;
  }

  List<Either<SymbolInformation, DocumentSymbol>> symbols(String uri, List<DocumentSymbol> nested) {
    boolean wantsFlat =
        text()
            .map(TextDocumentClientCapabilities::getDocumentSymbol)
            .filter(stated -> !Boolean.TRUE.equals(stated.getHierarchicalDocumentSymbolSupport()))
            .isPresent();
    var symbols = new ArrayList<Either<SymbolInformation, DocumentSymbol>>();
    for (var symbol : nested) {
      if (wantsFlat) {
        symbols.add(flat(uri, symbol, null));
        requireNonNullElse(symbol.getChildren(), List.<DocumentSymbol>of())
            .forEach(child -> symbols.add(flat(uri, child, symbol.getName())));
      } else {
        symbols.add(Either.forRight(symbol));
      }
    }
    return symbols;
  }

  /** With the version that it is for, an editor can refuse an edit that has come too late. */
  WorkspaceEdit edit(WorkspaceEdit edit, View view) {
    boolean takesVersions =
        Optional.ofNullable(capabilities.getWorkspace())
            .map(WorkspaceClientCapabilities::getWorkspaceEdit)
            .map(WorkspaceEditCapabilities::getDocumentChanges)
            .orElse(false);
    if (!takesVersions) {
      return edit;
    }
    var edits =
        edit.getChanges().getOrDefault(view.uri(), List.of()).stream()
            .map(Either::<TextEdit, SnippetTextEdit>forLeft)
            .toList();
    var document = new VersionedTextDocumentIdentifier(view.uri(), view.version());
    return new WorkspaceEdit(List.of(Either.forLeft(new TextDocumentEdit(document, edits))));
  }

  CodeAction action(CodeAction action, View view) {
    if (action.getEdit() != null) {
      action.setEdit(edit(action.getEdit(), view));
    }
    return action;
  }

  @SuppressWarnings("deprecation") // It is the only form that such an editor takes.
  private static Either<SymbolInformation, DocumentSymbol> flat(
      String uri, DocumentSymbol symbol, @Nullable String container) {
    return Either.forLeft(
        new SymbolInformation(
            symbol.getName(), symbol.getKind(), new Location(uri, symbol.getRange()), container));
  }

  private Optional<TextDocumentClientCapabilities> text() {
    return Optional.ofNullable(capabilities.getTextDocument());
  }

  private static <T> boolean lacksMarkdown(
      Optional<T> stated, Function<T, @Nullable List<String>> formats) {
    return stated.isPresent()
        && !stated.map(formats).orElse(List.of()).contains(MarkupKind.MARKDOWN);
  }

  private static MarkupContent plain(MarkupContent markdown) {
    return new MarkupContent(MarkupKind.PLAINTEXT, PlainText.of(markdown.getValue()));
  }
}
