package dev.irlens.eclipse.commands;

import org.eclipse.core.commands.ExecutionEvent;
import org.eclipse.lsp4j.DefinitionParams;

/** Selects the definition of the name at the caret. */
public final class OpenDeclaration extends CaretHandler {
  public static void from(Caret caret) {
    var params = new DefinitionParams(caret.document().id(), caret.position());
    var nothing = "Nothing is declared for the text at the caret.";
    caret.ask(
        server -> server.getTextDocumentService().definition(params),
        nothing,
        places ->
            places.getLeft().stream()
                .findFirst()
                .ifPresentOrElse(
                    place -> caret.moveTo(place.getRange()), () -> caret.note(nothing)));
  }

  @Override
  void run(Caret caret, ExecutionEvent event) {
    from(caret);
  }
}
