package dev.irlens.eclipse.editor;

import dev.irlens.eclipse.commands.ServerCommand;
import dev.irlens.eclipse.connection.OpenDocument;
import dev.irlens.eclipse.connection.Positions;
import dev.irlens.eclipse.connection.Supervisor;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.core.runtime.IProgressMonitor;
import org.eclipse.jface.text.BadLocationException;
import org.eclipse.jface.text.IDocument;
import org.eclipse.jface.text.ITextViewer;
import org.eclipse.jface.text.Position;
import org.eclipse.jface.text.codemining.AbstractCodeMiningProvider;
import org.eclipse.jface.text.codemining.ICodeMining;
import org.eclipse.jface.text.codemining.LineContentCodeMining;
import org.eclipse.jface.text.codemining.LineHeaderCodeMining;
import org.eclipse.lsp4j.CodeLens;
import org.eclipse.lsp4j.CodeLensParams;
import org.eclipse.lsp4j.Command;
import org.eclipse.lsp4j.InlayHint;
import org.eclipse.lsp4j.InlayHintLabelPart;
import org.eclipse.lsp4j.InlayHintParams;

/** Shows lenses above their lines and inlay hints within them. */
public final class Minings extends AbstractCodeMiningProvider {
  /** An answer that an edit overtakes never arrives, so the old minings stay until the next. */
  @Override
  public CompletableFuture<List<? extends ICodeMining>> provideCodeMinings(
      ITextViewer viewer, IProgressMonitor monitor) {
    var document = Supervisor.INSTANCE.find(viewer.getDocument()).orElse(null);
    if (document == null) {
      return CompletableFuture.completedFuture(List.of());
    }
    var text = document.text();
    var whole = new InlayHintParams(document.id(), Positions.range(text, 0, text.getLength()));
    var result = new CompletableFuture<List<? extends ICodeMining>>();
    document.ask(
        server -> server.getTextDocumentService().codeLens(new CodeLensParams(document.id())),
        lenses ->
            document.ask(
                server -> server.getTextDocumentService().inlayHint(whole),
                hints ->
                    result.complete(
                        Stream.concat(
                                lenses.stream().flatMap(lens -> header(document, lens)),
                                hints.stream().map(hint -> inline(text, hint)))
                            .toList())));
    return result;
  }

  private Stream<ICodeMining> header(OpenDocument document, CodeLens lens) {
    Command command = lens.getCommand();
    try {
      var mining =
          new LineHeaderCodeMining(
              lens.getRange().getStart().getLine(),
              document.text(),
              this,
              click -> ServerCommand.run(document, command)) {};
      mining.setLabel(command.getTitle());
      return Stream.of(mining);
    } catch (BadLocationException e) {
      return Stream.empty();
    }
  }

  private ICodeMining inline(IDocument text, InlayHint hint) {
    var at = new Position(Positions.offset(text, hint.getPosition()), 1);
    var mining = new LineContentCodeMining(at, true, this) {};
    var label =
        hint.getLabel()
            .map(
                plain -> plain,
                parts ->
                    parts.stream().map(InlayHintLabelPart::getValue).collect(Collectors.joining()));
    mining.setLabel(Boolean.TRUE.equals(hint.getPaddingLeft()) ? " " + label : label);
    return mining;
  }
}
