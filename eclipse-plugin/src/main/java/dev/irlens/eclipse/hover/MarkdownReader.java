package dev.irlens.eclipse.hover;

import dev.irlens.eclipse.hover.RichText.Look;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.commonmark.ext.gfm.tables.TableBlock;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.node.Code;
import org.commonmark.node.Emphasis;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.HardLineBreak;
import org.commonmark.node.Heading;
import org.commonmark.node.HtmlBlock;
import org.commonmark.node.HtmlInline;
import org.commonmark.node.IndentedCodeBlock;
import org.commonmark.node.Link;
import org.commonmark.node.ListItem;
import org.commonmark.node.Node;
import org.commonmark.node.Paragraph;
import org.commonmark.node.SoftLineBreak;
import org.commonmark.node.StrongEmphasis;
import org.commonmark.node.Text;
import org.commonmark.parser.Parser;

/** Turns Markdown into rich text. HTML in it is shown as it was written. */
final class MarkdownReader {
  private static final Parser PARSER =
      Parser.builder().extensions(List.of(TablesExtension.create())).build();

  private MarkdownReader() {}

  static RichText read(RichText page, String markdown) {
    children(page, PARSER.parse(markdown), Look.PLAIN);
    return page;
  }

  static void children(RichText page, Node parent, Look look) {
    childrenOf(parent).forEach(child -> add(page, child, look));
  }

  static Stream<Node> childrenOf(Node parent) {
    return Stream.iterate(parent.getFirstChild(), Objects::nonNull, Node::getNext);
  }

  private static void add(RichText page, Node node, Look look) {
    if (node instanceof Text text) {
      page.add(text.getLiteral(), look);
    } else if (node instanceof Code code) {
      page.add(code.getLiteral(), look.withCode());
    } else if (node instanceof HtmlInline html) {
      page.add(html.getLiteral(), look);
    } else if (node instanceof SoftLineBreak || node instanceof HardLineBreak) {
      page.add(node instanceof SoftLineBreak ? " " : "\n", look);
    } else if (node instanceof StrongEmphasis) {
      children(page, node, look.withBold());
    } else if (node instanceof Emphasis) {
      children(page, node, look.withItalic());
    } else if (node instanceof Link link) {
      children(page, node, look.withLink(link.getDestination()));
    } else if (node instanceof FencedCodeBlock block) {
      code(page, block.getLiteral());
    } else if (node instanceof IndentedCodeBlock block) {
      code(page, block.getLiteral());
    } else if (node instanceof HtmlBlock block) {
      code(page, block.getLiteral());
    } else if (node instanceof TableBlock table) {
      TableLayout.add(page, table);
    } else {
      if (node instanceof Paragraph || node instanceof Heading) {
        page.startBlock();
        page.add(node.getParent() instanceof ListItem ? "\u2022 " : "", look);
      }
      children(page, node, node instanceof Heading ? look.withBold() : look);
    }
  }

  private static void code(RichText page, String literal) {
    page.startBlock();
    page.add(literal.stripTrailing(), Look.PLAIN.withCode());
  }
}
