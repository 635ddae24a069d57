package dev.irlens.eclipse.editor;

import dev.irlens.eclipse.connection.Positions;
import dev.irlens.eclipse.hover.HoverControl;
import java.util.Locale;
import org.eclipse.core.runtime.ILog;
import org.eclipse.jface.text.BadLocationException;
import org.eclipse.jface.text.DocumentEvent;
import org.eclipse.jface.text.IDocument;
import org.eclipse.jface.text.IInformationControlCreator;
import org.eclipse.jface.text.ITextViewer;
import org.eclipse.jface.text.Region;
import org.eclipse.jface.text.contentassist.ICompletionProposalExtension2;
import org.eclipse.jface.text.contentassist.ICompletionProposalExtension3;
import org.eclipse.jface.text.contentassist.ICompletionProposalExtension6;
import org.eclipse.jface.viewers.StyledString;
import org.eclipse.lsp4j.CompletionItem;
import org.eclipse.lsp4j.MarkupContent;
import org.eclipse.swt.graphics.Point;
import org.jspecify.annotations.Nullable;

/** One completion, with its documentation beside the list. */
class Proposal
    implements PlainProposal, ICompletionProposalExtension3, ICompletionProposalExtension6 {
  private final CompletionItem item;
  private final String inserted;
  final int start;
  final int asked;
  final int end;

  Proposal(IDocument text, int asked, CompletionItem item) {
    this.item = item;
    this.asked = asked;
    var edit = item.getTextEdit().getLeft();
    inserted = edit.getNewText();
    start = Positions.offset(text, edit.getRange().getStart());
    end = Positions.offset(text, edit.getRange().getEnd());
  }

  @Override
  public void apply(IDocument text) {
    replaceUpTo(text, end);
  }

  /** Whether it starts with what was typed, rather than merely containing its letters. */
  boolean continues(IDocument text) {
    return item.getLabel().startsWith(Positions.slice(text, new Region(start, asked - start)));
  }

  void replaceUpTo(IDocument text, int last) {
    try {
      text.replace(start, last - start, inserted);
    } catch (BadLocationException e) {
      ILog.get().warn("irlens: the text changed under a completion.", e);
    }
  }

  @Override
  public Point getSelection(IDocument text) {
    return new Point(start + inserted.length(), 0);
  }

  @Override
  public String getDisplayString() {
    return item.getLabel();
  }

  @Override
  public StyledString getStyledDisplayString() {
    var detail = item.getDetail() == null ? "" : "  " + item.getDetail();
    return new StyledString(item.getLabel()).append(detail, StyledString.QUALIFIER_STYLER);
  }

  @Override
  public @Nullable String getAdditionalProposalInfo() {
    var documentation = item.getDocumentation();
    return documentation == null
        ? null
        : documentation.map(plain -> plain, MarkupContent::getValue);
  }

  @Override
  public IInformationControlCreator getInformationControlCreator() {
    return HoverControl.BESIDE_LIST;
  }

  @Override
  public CharSequence getPrefixCompletionText(IDocument text, int offset) {
    return inserted;
  }

  @Override
  public int getPrefixCompletionStart(IDocument text, int offset) {
    return start;
  }

  /** One of a complete list, which drops out when what is typed no longer matches it. */
  static final class Narrowing extends Proposal implements ICompletionProposalExtension2 {
    Narrowing(IDocument text, int asked, CompletionItem item) {
      super(text, asked, item);
    }

    @Override
    public boolean validate(IDocument text, int offset, DocumentEvent edit) {
      if (offset < start) {
        return false;
      }
      var label = getDisplayString().toLowerCase(Locale.ROOT);
      var typed = Positions.slice(text, new Region(start, offset - start)).toLowerCase(Locale.ROOT);
      // After a leading sign, such as a trigger character, the rest may match anywhere.
      return label.contains(typed.replaceFirst("^\\W", ""));
    }

    @Override
    public void apply(ITextViewer viewer, char trigger, int stateMask, int offset) {
      replaceUpTo(viewer.getDocument(), end + offset - asked);
    }

    @Override
    public void selected(ITextViewer viewer, boolean smartToggle) {}

    @Override
    public void unselected(ITextViewer viewer) {}
  }
}
