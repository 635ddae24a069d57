package dev.irlens.eclipse.commands;

import dev.irlens.eclipse.connection.Positions;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.eclipse.core.commands.ExecutionEvent;
import org.eclipse.jface.text.IDocument;
import org.eclipse.jface.text.IRegion;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.Range;
import org.eclipse.lsp4j.TextEdit;

/** Comments the selected lines out, or in again if all of them are comments. */
public final class ToggleComment extends CaretHandler {
  private static final Pattern OF_YAML = Pattern.compile("---.*|\\.\\.\\.|#.*|\\w+:.*");

  @Override
  void run(Caret caret, ExecutionEvent event) {
    if (mayEdit(caret)) {
      var text = caret.document().text();
      boolean isMir = caret.document().id().getUri().endsWith(".mir");
      Edits.apply(
          text, edits(text, caret.selection(), isMir ? signInMir(text, caret.selection()) : ";"));
    }
  }

  /**
   * LSP has no request for a comment sign. That of IR holds in a body and in the module, that of
   * YAML elsewhere.
   */
  static String signInMir(IDocument text, IRegion selection) {
    int first = Positions.position(text, selection.getOffset()).getLine();
    for (int number = first; number >= 0; number--) {
      var line = Positions.slice(text, Positions.line(text, number));
      if (OF_YAML.matcher(line).matches()) {
        return number < first && line.stripTrailing().endsWith("|") ? ";" : "#";
      }
    }
    return "#";
  }

  static List<TextEdit> edits(IDocument text, IRegion selection, String sign) {
    int first = Positions.position(text, selection.getOffset()).getLine();
    int last =
        Positions.position(text, selection.getOffset() + Math.max(0, selection.getLength() - 1))
            .getLine();
    var lines = new TreeMap<Integer, String>();
    for (int line = first; line <= last; line++) {
      lines.put(line, Positions.slice(text, Positions.line(text, line)));
    }
    lines.values().removeIf(String::isBlank);
    boolean commented =
        lines.values().stream().allMatch(line -> line.stripLeading().startsWith(sign));
    int margin = lines.values().stream().mapToInt(ToggleComment::indent).min().orElse(0);
    var edits = new ArrayList<TextEdit>();
    lines.forEach(
        (number, line) -> {
          int start = commented ? indent(line) : margin;
          int length =
              !commented ? 0 : sign.length() + (line.startsWith(sign + " ", start) ? 1 : 0);
          var range = new Range(new Position(number, start), new Position(number, start + length));
          edits.add(new TextEdit(range, commented ? "" : sign + " "));
        });
    return edits;
  }

  private static int indent(String line) {
    return line.length() - line.stripLeading().length();
  }
}
