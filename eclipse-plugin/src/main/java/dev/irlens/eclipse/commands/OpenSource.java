package dev.irlens.eclipse.commands;

import dev.irlens.eclipse.output.SourceFile;
import org.eclipse.core.commands.ExecutionEvent;
import org.eclipse.lsp4j.DeclarationParams;

/** Opens the line of the source that the instruction or function at the caret comes from. */
public final class OpenSource extends CaretHandler {
  private static final String NOTHING = "No debug information gives a source for this line.";

  @Override
  void run(Caret caret, ExecutionEvent event) {
    var params = new DeclarationParams(caret.document().id(), caret.position());
    caret.ask(
        server -> server.getTextDocumentService().declaration(params),
        NOTHING,
        places ->
            places.getLeft().stream()
                .findFirst()
                .ifPresentOrElse(
                    place -> SourceFile.open(place.getUri(), place.getRange().getStart().getLine()),
                    () -> caret.note(NOTHING)));
  }
}
