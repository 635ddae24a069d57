package dev.irlens.server.lsp;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Streams;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Edit;
import dev.irlens.model.document.Snapshot;
import dev.irlens.passes.tool.Processes;
import dev.irlens.server.features.Action;
import dev.irlens.server.features.CallSignature;
import dev.irlens.server.features.Consultation;
import dev.irlens.server.features.Lenses;
import dev.irlens.server.query.Language;
import dev.irlens.server.schedule.Inquiries;
import dev.irlens.server.schedule.Scheduler;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.stream.Stream;
import org.eclipse.lsp4j.CallHierarchyIncomingCall;
import org.eclipse.lsp4j.CallHierarchyIncomingCallsParams;
import org.eclipse.lsp4j.CallHierarchyItem;
import org.eclipse.lsp4j.CallHierarchyOutgoingCall;
import org.eclipse.lsp4j.CallHierarchyOutgoingCallsParams;
import org.eclipse.lsp4j.CallHierarchyPrepareParams;
import org.eclipse.lsp4j.CodeAction;
import org.eclipse.lsp4j.CodeActionParams;
import org.eclipse.lsp4j.CodeLens;
import org.eclipse.lsp4j.CodeLensParams;
import org.eclipse.lsp4j.Command;
import org.eclipse.lsp4j.CompletionItem;
import org.eclipse.lsp4j.CompletionList;
import org.eclipse.lsp4j.CompletionParams;
import org.eclipse.lsp4j.DeclarationParams;
import org.eclipse.lsp4j.DefinitionParams;
import org.eclipse.lsp4j.DidChangeTextDocumentParams;
import org.eclipse.lsp4j.DidCloseTextDocumentParams;
import org.eclipse.lsp4j.DidOpenTextDocumentParams;
import org.eclipse.lsp4j.DidSaveTextDocumentParams;
import org.eclipse.lsp4j.DocumentFormattingParams;
import org.eclipse.lsp4j.DocumentHighlight;
import org.eclipse.lsp4j.DocumentHighlightParams;
import org.eclipse.lsp4j.DocumentRangeFormattingParams;
import org.eclipse.lsp4j.DocumentSymbol;
import org.eclipse.lsp4j.DocumentSymbolParams;
import org.eclipse.lsp4j.FoldingRange;
import org.eclipse.lsp4j.FoldingRangeRequestParams;
import org.eclipse.lsp4j.Hover;
import org.eclipse.lsp4j.HoverParams;
import org.eclipse.lsp4j.InlayHint;
import org.eclipse.lsp4j.InlayHintParams;
import org.eclipse.lsp4j.Location;
import org.eclipse.lsp4j.LocationLink;
import org.eclipse.lsp4j.PrepareRenameDefaultBehavior;
import org.eclipse.lsp4j.PrepareRenameParams;
import org.eclipse.lsp4j.PrepareRenameResult;
import org.eclipse.lsp4j.PublishDiagnosticsParams;
import org.eclipse.lsp4j.Range;
import org.eclipse.lsp4j.ReferenceParams;
import org.eclipse.lsp4j.RenameParams;
import org.eclipse.lsp4j.SelectionRange;
import org.eclipse.lsp4j.SelectionRangeParams;
import org.eclipse.lsp4j.SemanticTokens;
import org.eclipse.lsp4j.SemanticTokensParams;
import org.eclipse.lsp4j.SemanticTokensRangeParams;
import org.eclipse.lsp4j.SignatureHelp;
import org.eclipse.lsp4j.SignatureHelpParams;
import org.eclipse.lsp4j.SymbolInformation;
import org.eclipse.lsp4j.TextDocumentIdentifier;
import org.eclipse.lsp4j.TextDocumentItem;
import org.eclipse.lsp4j.TextEdit;
import org.eclipse.lsp4j.WorkspaceEdit;
import org.eclipse.lsp4j.jsonrpc.messages.Either;
import org.eclipse.lsp4j.jsonrpc.messages.Either3;
import org.eclipse.lsp4j.services.TextDocumentService;
import org.jspecify.annotations.Nullable;

/**
 * The messages about one document. A request takes its snapshot as it arrives, and is answered on
 * another thread.
 */
final class TextRequests implements TextDocumentService {
  private static final int REQUESTS_AT_ONCE = 4;

  private final Scheduler scheduler;
  private final Publisher publisher;
  private final Inquiries inquiries;
  private final CheckOffers checks;
  private final Pins pins;
  private final Executor threads =
      Executors.newFixedThreadPool(REQUESTS_AT_ONCE, Processes.daemons("request-%d"));

  TextRequests(
      Scheduler scheduler,
      Publisher publisher,
      Inquiries inquiries,
      CheckOffers checks,
      Pins pins) {
    this.pins = pins;
    this.inquiries = inquiries;
    this.checks = checks;
    this.scheduler = scheduler;
    this.publisher = publisher;
  }

  @Override
  public void didOpen(DidOpenTextDocumentParams params) {
    var document = params.getTextDocument();
    scheduler.open(
        document.getUri(),
        Convert.file(document.getUri().replaceFirst("^irlens-bitcode:", "file:")),
        languageOf(document),
        document.getVersion(),
        document.getText());
  }

  /** A buffer that is not saved has no name to go by. */
  private static Language languageOf(TextDocumentItem document) {
    return String.valueOf(document.getLanguageId()).matches("(llvm-?)?mir")
        ? Language.MIR
        : Language.of(document.getUri(), document.getText());
  }

  @Override
  public void didChange(DidChangeTextDocumentParams params) {
    inquiries.forget(params.getTextDocument().getUri());
    scheduler.change(
        params.getTextDocument().getUri(),
        requireNonNullElse(params.getTextDocument().getVersion(), 0),
        params.getContentChanges().stream()
            .<Function<Snapshot, Edit>>map(
                change ->
                    snapshot ->
                        change.getRange() == null
                            ? snapshot.editTo(change.getText())
                            : new Edit(
                                Convert.span(snapshot.text(), change.getRange()), change.getText()))
            .toList());
  }

  @Override
  public void didClose(DidCloseTextDocumentParams params) {
    pins.unpin(params.getTextDocument().getUri());
    inquiries.forget(params.getTextDocument().getUri());
    checks.forget(params.getTextDocument().getUri());
    scheduler.close(params.getTextDocument().getUri());
    publisher
        .client()
        .publishDiagnostics(
            new PublishDiagnosticsParams(params.getTextDocument().getUri(), List.of()));
  }

  @Override
  public void didSave(DidSaveTextDocumentParams params) {
    scheduler.retry(params.getTextDocument().getUri());
  }

  @Override
  public CompletableFuture<Hover> hover(HoverParams params) {
    return answer(
        params.getTextDocument(),
        in ->
            publisher
                .fitting()
                .hover(
                    Navigation.hover(
                        in, consult(in, Inquiries.Asker.POINTER), params.getPosition())));
  }

  @Override
  public CompletableFuture<Either<List<? extends Location>, List<? extends LocationLink>>>
      definition(DefinitionParams params) {
    return answer(
        params.getTextDocument(),
        in -> Either.forLeft(Navigation.definitions(in, params.getPosition())));
  }

  @Override
  public CompletableFuture<Either<List<? extends Location>, List<? extends LocationLink>>>
      declaration(DeclarationParams params) {
    return answer(
        params.getTextDocument(),
        in -> Either.forLeft(Navigation.declarations(in, params.getPosition())));
  }

  @Override
  public CompletableFuture<List<? extends Location>> references(ReferenceParams params) {
    return answer(params.getTextDocument(), in -> Navigation.references(in, params));
  }

  @Override
  public CompletableFuture<List<? extends DocumentHighlight>> documentHighlight(
      DocumentHighlightParams params) {
    return answer(params.getTextDocument(), in -> Navigation.highlights(in, params.getPosition()));
  }

  @Override
  public CompletableFuture<Either3<Range, PrepareRenameResult, PrepareRenameDefaultBehavior>>
      prepareRename(PrepareRenameParams params) {
    return answer(
        params.getTextDocument(), in -> Navigation.prepareRename(in, params.getPosition()));
  }

  @Override
  public CompletableFuture<WorkspaceEdit> rename(RenameParams params) {
    return answer(
        params.getTextDocument(),
        in -> publisher.fitting().edit(Navigation.rename(in, params), in.view()));
  }

  @Override
  public CompletableFuture<List<Either<SymbolInformation, DocumentSymbol>>> documentSymbol(
      DocumentSymbolParams params) {
    return answer(
        params.getTextDocument(),
        in -> publisher.fitting().symbols(in.view().uri(), Structure.symbols(in)));
  }

  @Override
  public CompletableFuture<List<CallHierarchyItem>> prepareCallHierarchy(
      CallHierarchyPrepareParams params) {
    return answer(params.getTextDocument(), in -> Structure.functionAt(in, params.getPosition()));
  }

  @Override
  public CompletableFuture<List<CallHierarchyIncomingCall>> callHierarchyIncomingCalls(
      CallHierarchyIncomingCallsParams params) {
    var item = params.getItem();
    return answer(new TextDocumentIdentifier(item.getUri()), in -> Structure.callsTo(in, item));
  }

  @Override
  public CompletableFuture<List<CallHierarchyOutgoingCall>> callHierarchyOutgoingCalls(
      CallHierarchyOutgoingCallsParams params) {
    var item = params.getItem();
    return answer(new TextDocumentIdentifier(item.getUri()), in -> Structure.callsIn(in, item));
  }

  @Override
  public CompletableFuture<List<FoldingRange>> foldingRange(FoldingRangeRequestParams params) {
    return answer(
        params.getTextDocument(),
        in -> in.features().folds().stream().map(Structure::fold).toList());
  }

  @Override
  public CompletableFuture<List<SelectionRange>> selectionRange(SelectionRangeParams params) {
    return answer(
        params.getTextDocument(),
        in ->
            params.getPositions().stream()
                .map(position -> Structure.selection(in, position))
                .toList());
  }

  @Override
  public CompletableFuture<SemanticTokens> semanticTokensFull(SemanticTokensParams params) {
    return answer(
        params.getTextDocument(),
        in ->
            in.snapshot().text().length() > Structure.LARGEST_COLOURED_WHOLE
                ? null
                : tokens(in, new Span(0, in.snapshot().text().length())));
  }

  @Override
  public CompletableFuture<SemanticTokens> semanticTokensRange(SemanticTokensRangeParams params) {
    return answer(params.getTextDocument(), in -> tokens(in, in.span(params.getRange())));
  }

  @Override
  public CompletableFuture<List<? extends TextEdit>> formatting(DocumentFormattingParams params) {
    return answer(
        params.getTextDocument(),
        in -> in.edits(in.features().format(new Span(0, in.snapshot().text().length()))));
  }

  @Override
  public CompletableFuture<List<? extends TextEdit>> rangeFormatting(
      DocumentRangeFormattingParams params) {
    return answer(
        params.getTextDocument(), in -> in.edits(in.features().format(in.span(params.getRange()))));
  }

  @Override
  public CompletableFuture<Either<List<CompletionItem>, CompletionList>> completion(
      CompletionParams params) {
    return answer(
        params.getTextDocument(),
        in ->
            Either.forRight(
                publisher.fitting().completions(Assists.completions(in, params.getPosition()))));
  }

  @Override
  public CompletableFuture<SignatureHelp> signatureHelp(SignatureHelpParams params) {
    return answer(
        params.getTextDocument(),
        in ->
            CallSignature.at(in.snapshot(), in.offset(params.getPosition()))
                .map(Assists::signature)
                .map(publisher.fitting()::signature)
                .orElse(null));
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored")
  public CompletableFuture<List<Either<Command, CodeAction>>> codeAction(CodeActionParams params) {
    var in = scheduler.view(params.getTextDocument().getUri()).map(Convert::new).orElse(null);
    if (in == null) {
      return CompletableFuture.completedFuture(List.of());
    }
    var tried = checks.fixes(in, params);
    var all = tried.thenApplyAsync(first -> actions(first, in, params), threads);
    all.whenComplete((actions, fault) -> tried.cancel(false));
    return all;
  }

  private List<Either<Command, CodeAction>> actions(
      List<CodeAction> first, Convert in, CodeActionParams params) {
    var lenses =
        publisher.showsNoLenses()
            ? Assists.lenses(in, params, lenses(in))
            : Stream.<CodeAction>empty();
    var views =
        publisher.wantsViewsAsActions(params)
            ? Assists.views(in, params)
            : Stream.<CodeAction>empty();
    return Streams.concat(first.stream(), Assists.actions(in, params), lenses, views)
        .filter(action -> action.getDisabled() == null || publisher.showsDisabledActions())
        .map(action -> publisher.fitting().action(action, in.view()))
        .map(Either::<Command, CodeAction>forRight)
        .toList();
  }

  @Override
  public CompletableFuture<List<? extends CodeLens>> codeLens(CodeLensParams params) {
    return answer(
        params.getTextDocument(),
        in ->
            lenses(in).stream()
                .map(lens -> new CodeLens(in.range(lens.span()), in.command(lens), null))
                .toList());
  }

  private List<Action> lenses(Convert in) {
    var ofFigures = Lenses.of(in.view(), pins.of(in.view().uri()));
    return Stream.concat(ofFigures.stream(), checks.lenses(in.view()).stream()).toList();
  }

  @Override
  public CompletableFuture<List<InlayHint>> inlayHint(InlayHintParams params) {
    return answer(
        params.getTextDocument(),
        in -> Assists.hints(in, consult(in, Inquiries.Asker.VIEWPORT), params.getRange()));
  }

  private SemanticTokens tokens(Convert in, Span range) {
    return Structure.tokens(in, range, consult(in, Inquiries.Asker.VIEWPORT));
  }

  private Consultation consult(Convert in, Inquiries.Asker asker) {
    return new Consultation(in.view(), inquiries, asker);
  }

  /**
   * A feature that throws fails its own request and nothing else. A document that is not open has
   * no answer.
   */
  private <T> CompletableFuture<T> answer(TextDocumentIdentifier document, Feature<T> feature) {
    var view = scheduler.view(document.getUri());
    return CompletableFuture.supplyAsync(
        () -> view.map(open -> feature.of(new Convert(open))).orElse(null), threads);
  }

  private interface Feature<T> {
    @Nullable T of(Convert document);
  }
}
