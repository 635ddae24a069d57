package dev.irlens.eclipse.editor;

import org.eclipse.jface.text.IDocument;
import org.eclipse.jface.text.contentassist.ICompletionProposal;
import org.eclipse.jface.text.contentassist.IContextInformation;
import org.eclipse.swt.graphics.Image;
import org.eclipse.swt.graphics.Point;
import org.jspecify.annotations.Nullable;

/** A line in a list of proposals, with none of Eclipse's extras. */
interface PlainProposal extends ICompletionProposal {
  @Override
  default @Nullable Point getSelection(IDocument text) {
    return null;
  }

  @Override
  default @Nullable String getAdditionalProposalInfo() {
    return null;
  }

  @Override
  default @Nullable Image getImage() {
    return null;
  }

  @Override
  default @Nullable IContextInformation getContextInformation() {
    return null;
  }
}
