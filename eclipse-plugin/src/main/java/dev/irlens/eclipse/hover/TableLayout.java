package dev.irlens.eclipse.hover;

import dev.irlens.eclipse.hover.RichText.Look;
import java.util.Arrays;
import org.commonmark.ext.gfm.tables.TableBlock;
import org.commonmark.ext.gfm.tables.TableCell;
import org.commonmark.node.Node;

/** Sets a table in the fixed-width font, with its columns padded into line. */
final class TableLayout {
  /** One long cell must not push the columns after it off the screen. */
  private static final int WIDEST_INNER_COLUMN = 44;

  private static final Look FIXED = Look.PLAIN.withCode();

  private record Cell(RichText content, boolean right) {
    static Cell of(Node node) {
      var cell = (TableCell) node;
      var content = new RichText();
      MarkdownReader.children(content, cell, cell.isHeader() ? FIXED.withBold() : FIXED);
      return new Cell(content, cell.getAlignment() == TableCell.Alignment.RIGHT);
    }

    int length() {
      return content.text().length();
    }
  }

  private TableLayout() {}

  static void add(RichText page, TableBlock table) {
    var rows =
        MarkdownReader.childrenOf(table)
            .flatMap(MarkdownReader::childrenOf)
            .map(row -> MarkdownReader.childrenOf(row).map(Cell::of).toList())
            .toList();
    var widths = new int[rows.get(0).size()];
    for (var row : rows) {
      Arrays.setAll(widths, column -> Math.max(widths[column], row.get(column).length()));
    }
    page.startBlock();
    for (int index = 0; index < rows.size(); index++) {
      page.add(index == 0 ? "" : "\n", FIXED);
      page.keepLineWhole();
      for (int column = 0; column < widths.length; column++) {
        var cell = rows.get(index).get(column);
        boolean last = column == widths.length - 1;
        int width = last ? widths[column] : Math.min(widths[column], WIDEST_INNER_COLUMN);
        var padding = " ".repeat(Math.max(0, width - cell.length()));
        page.add(cell.right() ? padding : "", FIXED);
        addCell(page, cell, width);
        page.add(last ? "" : (cell.right() ? "" : padding) + "  ", FIXED);
      }
    }
  }

  private static void addCell(RichText page, Cell cell, int width) {
    if (cell.length() > width) {
      page.add(cell.content().text().substring(0, width - 1) + "\u2026", FIXED);
    } else {
      cell.content().runs().forEach(run -> page.add(run.text(), run.look()));
    }
  }
}
