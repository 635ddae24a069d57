package dev.irlens.server.features;

import dev.irlens.model.binding.Bindings;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Edit;
import dev.irlens.model.document.Part;
import dev.irlens.model.document.Text;
import dev.irlens.model.flow.Block;
import dev.irlens.model.flow.Body;
import dev.irlens.model.flow.Local;
import dev.irlens.model.ir.Name;
import dev.irlens.model.syntax.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Keeps the {@code ; preds =} comment after each label in step with new names.
 *
 * @param next the names that locals are getting
 */
record PredecessorComments(Text text, Part function, Bindings bindings, Map<Local, Name> next) {
  private static final Pattern OPENING = Pattern.compile("([ \\t]*);\\s*preds\\s*=");

  /** Where LLVM starts the comment. */
  private static final int COLUMN = 50;

  List<Edit> edits() {
    var edits = new ArrayList<Edit>();
    for (var block : Body.of(function).blocks()) {
      if (block.label().isWritten()) {
        follow(block, edits);
      }
    }
    return edits;
  }

  private void follow(Block block, List<Edit> edits) {
    var label = block.label().span().shift(function.start());
    var line = text.line(text.position(label.end()).line());
    var opening = OPENING.matcher(text.slice(new Span(label.end(), line.end())));
    if (!opening.lookingAt()) {
      return;
    }
    var padding = new Span(label.end(), label.end() + opening.end(1));
    var name = next.getOrDefault(block.label(), block.label().name());
    int growth = name.spelling().length() + 1 - label.length();
    if (!name.equals(block.label().name())
        && growth != 0
        && padding.end() - line.start() == COLUMN) {
      edits.add(new Edit(padding, " ".repeat(Math.max(1, padding.length() - growth))));
    }
    for (var token : text.tokens(new Span(label.end() + opening.end(), line.end()))) {
      if (token.kind() == Token.Kind.LOCAL) {
        var listed = token.in(Name.Space.LOCAL);
        var blocks = bindings.blocksOnceCalled(listed);
        var renamed = blocks.size() == 1 ? next.get(blocks.get(0)) : null;
        if (renamed != null && !renamed.equals(listed)) {
          edits.add(new Edit(token.span(), renamed.toString()));
        }
      }
    }
  }
}
