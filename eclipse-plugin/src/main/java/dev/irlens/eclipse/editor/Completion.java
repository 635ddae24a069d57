package dev.irlens.eclipse.editor;

import dev.irlens.eclipse.connection.OpenDocument;
import dev.irlens.eclipse.connection.Positions;
import dev.irlens.eclipse.connection.Supervisor;
import java.time.Duration;
import java.util.Comparator;
import java.util.stream.Stream;
import org.eclipse.jface.text.ITextViewer;
import org.eclipse.jface.text.contentassist.ICompletionProposal;
import org.eclipse.jface.text.contentassist.IContentAssistProcessor;
import org.eclipse.jface.text.contentassist.IContextInformation;
import org.eclipse.jface.text.contentassist.IContextInformationValidator;
import org.eclipse.lsp4j.CompletionList;
import org.eclipse.lsp4j.CompletionParams;
import org.jspecify.annotations.Nullable;

/** Completion. The generic editor asks for it on a background thread. */
public final class Completion implements IContentAssistProcessor {
  /** While it waits, Eclipse shows a placeholder that swallows the Enter key. */
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  @Override
  public ICompletionProposal[] computeCompletionProposals(ITextViewer viewer, int offset) {
    return Supervisor.INSTANCE.find(viewer.getDocument()).stream()
        .flatMap(document -> proposals(document, offset))
        .toArray(ICompletionProposal[]::new);
  }

  private static Stream<Proposal> proposals(OpenDocument document, int offset) {
    var params = new CompletionParams(document.id(), Positions.position(document.text(), offset));
    var list =
        document
            .await(server -> server.getTextDocumentService().completion(params), PATIENCE)
            .map(answer -> answer.map(CompletionList::new, whole -> whole))
            .orElseGet(CompletionList::new);
    // Eclipse asks again at each key when it cannot narrow the proposals itself.
    return list.getItems().stream()
        .map(
            item ->
                list.isIncomplete()
                    ? new Proposal(document.text(), offset, item)
                    : new Proposal.Narrowing(document.text(), offset, item))
        .sorted(Comparator.comparing(proposal -> !proposal.continues(document.text())));
  }

  @Override
  public char[] getCompletionProposalAutoActivationCharacters() {
    return String.join("", Supervisor.INSTANCE.completionTriggers()).toCharArray();
  }

  @Override
  public IContextInformation[] computeContextInformation(ITextViewer viewer, int offset) {
    return new IContextInformation[0];
  }

  @Override
  public char[] getContextInformationAutoActivationCharacters() {
    return new char[0];
  }

  @Override
  public @Nullable String getErrorMessage() {
    return null;
  }

  @Override
  public @Nullable IContextInformationValidator getContextInformationValidator() {
    return null;
  }
}
