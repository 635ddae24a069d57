package dev.irlens.eclipse.hover;

import dev.irlens.eclipse.output.SourceFile;
import java.util.ArrayList;
import java.util.Objects;
import java.util.regex.Pattern;
import org.eclipse.jface.resource.JFaceColors;
import org.eclipse.jface.resource.JFaceResources;
import org.eclipse.jface.text.AbstractInformationControl;
import org.eclipse.jface.text.IInformationControlCreator;
import org.eclipse.jface.text.IInformationControlExtension2;
import org.eclipse.swt.SWT;
import org.eclipse.swt.custom.StyleRange;
import org.eclipse.swt.custom.StyledText;
import org.eclipse.swt.graphics.Point;
import org.eclipse.swt.layout.FillLayout;
import org.eclipse.swt.program.Program;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Event;
import org.eclipse.swt.widgets.Shell;

/** A hover as large as its content: prose wraps at a readable width, and tables do not wrap. */
public class HoverControl extends AbstractInformationControl
    implements IInformationControlExtension2 {
  /** The hover as it first appears. Moving into it, or F2, gives one that scrolls. */
  static final IInformationControlCreator PASSING = parent -> new HoverControl(parent, false);

  /** Beside a list of proposals Eclipse takes the size limit for the size, so it must be small. */
  public static final IInformationControlCreator BESIDE_LIST =
      parent ->
          new HoverControl(parent, false) {
            @Override
            public Point computeSizeConstraints(int columns, int lines) {
              return sizeOf(columns, lines);
            }
          };

  private static final Pattern SOURCE_LINE = Pattern.compile("(file:[^#]*)#L(\\d{1,9})");
  private static final int BORDER = 1;
  private static final int MARGIN = 8;
  private static final int PROSE_COLUMNS = 96;

  @SuppressWarnings("NullAway.Init")
  private StyledText widget;

  private RichText page = new RichText();

  private HoverControl(Shell parent, boolean focused) {
    super(parent, focused);
    create();
  }

  @Override
  protected void createContent(Composite parent) {
    var border = new FillLayout();
    border.marginWidth = BORDER;
    border.marginHeight = BORDER;
    parent.setLayout(border);
    // On some themes the shell's own border is as white as the editor behind it.
    parent.addPaintListener(
        paint -> {
          paint.gc.setForeground(parent.getDisplay().getSystemColor(SWT.COLOR_GRAY));
          paint.gc.drawRectangle(0, 0, parent.getSize().x - BORDER, parent.getSize().y - BORDER);
        });
    widget = new StyledText(parent, SWT.READ_ONLY | SWT.WRAP | (isResizable() ? SWT.V_SCROLL : 0));
    widget.setAlwaysShowScrollBars(false);
    widget.setMargins(MARGIN, MARGIN, MARGIN, MARGIN);
    widget.setForeground(parent.getForeground());
    widget.setBackground(parent.getBackground());
    widget.setFont(JFaceResources.getDialogFont());
    widget.setCaret(null);
    widget.addListener(SWT.MouseUp, this::followLink);
  }

  @Override
  public void setInformation(String markdown) {
    setInput(markdown);
  }

  @Override
  public void setInput(Object input) {
    page =
        input instanceof RichText rich
            ? rich
            : MarkdownReader.read(new RichText(), input.toString());
    widget.setText(page.text());
    var styles = new ArrayList<StyleRange>();
    int start = 0;
    for (var run : page.runs()) {
      var style = style(run.look());
      style.start = start;
      style.length = run.text().length();
      styles.add(style);
      start += style.length;
    }
    widget.setStyleRanges(styles.toArray(StyleRange[]::new));
  }

  @Override
  public boolean hasContents() {
    return widget.getCharCount() > 0;
  }

  /** Eclipse's limit of twelve lines would cut off most tables. */
  @Override
  public Point computeSizeConstraints(int columns, int lines) {
    var screen = getShell().getMonitor().getClientArea();
    return new Point(screen.width * 9 / 10, screen.height * 2 / 3);
  }

  @Override
  public Point computeSizeHint() {
    int prose = sizeOf(PROSE_COLUMNS, 1).x;
    int width = 0;
    widget.setWordWrap(false);
    for (int line = 0; line < widget.getLineCount(); line++) {
      int start = widget.getOffsetAtLine(line);
      int natural = widget.getLocationAtOffset(start + widget.getLine(line).length()).x;
      width = Math.max(width, page.isKeptWhole(start) ? natural : Math.min(natural, prose));
    }
    widget.setWordWrap(true);
    var most =
        Objects.requireNonNullElse(getSizeConstraints(), computeSizeConstraints(PROSE_COLUMNS, 12));
    var trim = computeTrim();
    width = Math.min(width + 2 * MARGIN, most.x - trim.width - 2 * BORDER);
    widget.setSize(width, most.y);
    int height = widget.getLinePixel(widget.getLineCount()) + MARGIN;
    return new Point(
        width + trim.width + 2 * BORDER, Math.min(height + trim.height + 2 * BORDER, most.y));
  }

  @Override
  public IInformationControlCreator getInformationPresenterControlCreator() {
    return parent -> new HoverControl(parent, true);
  }

  final Point sizeOf(int columns, int lines) {
    return super.computeSizeConstraints(columns, lines);
  }

  private StyleRange style(RichText.Look look) {
    var fonts = JFaceResources.getFontRegistry();
    var name = look.code() ? JFaceResources.TEXT_FONT : JFaceResources.DIALOG_FONT;
    var style = new StyleRange();
    style.font =
        look.bold() ? fonts.getBold(name) : look.italic() ? fonts.getItalic(name) : fonts.get(name);
    // Any other kind of address could start a program.
    if (look.link().startsWith("https://") || SOURCE_LINE.matcher(look.link()).matches()) {
      style.underline = true;
      style.underlineStyle = SWT.UNDERLINE_LINK;
      style.foreground = JFaceColors.getHyperlinkText(widget.getDisplay());
      style.data = look.link();
    }
    return style;
  }

  private void followLink(Event click) {
    int offset = widget.getOffsetAtPoint(new Point(click.x, click.y));
    if (offset >= 0 && offset < widget.getCharCount() && widget.getSelectionCount() == 0) {
      var style = widget.getStyleRangeAtOffset(offset);
      if (style != null && style.data instanceof String address) {
        follow(address);
      }
    }
  }

  private void follow(String address) {
    var source = SOURCE_LINE.matcher(address);
    if (source.matches()) {
      setVisible(false);
      SourceFile.open(source.group(1), Integer.parseInt(source.group(2)) - 1);
    } else {
      Program.launch(address);
    }
  }
}
