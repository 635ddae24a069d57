package dev.irlens.server.features;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Edit;
import dev.irlens.model.document.Part;
import dev.irlens.model.document.Placed;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.document.Text;
import dev.irlens.model.ir.Opcode;
import dev.irlens.model.ir.Statement;
import dev.irlens.model.syntax.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Indents statements and spaces tokens as LLVM prints them. It keeps every line break and every
 * comment as it is.
 */
public final class Formatter {
  private static final int MOST_BLANKS = 1000;
  private static final int CLAUSE_INDENT = 10;

  private Formatter() {}

  /** The edits that start within a span. */
  public static List<Edit> edits(Snapshot snapshot, Span range) {
    var edits = new ArrayList<Edit>();
    for (var part : snapshot.partsIn(range)) {
      var text = part.section().text();
      for (var placed : part.section().statements()) {
        if (!(placed.statement() instanceof Statement.Broken)) {
          format(placed.shift(part.start()), part, text, snapshot.text(), edits);
        }
      }
    }
    edits.removeIf(
        edit ->
            !range.touches(edit.span().start())
                || snapshot.text().slice(edit.span()).equals(edit.text()));
    return edits;
  }

  private static void format(
      Placed placed, Part part, String section, Text text, List<Edit> edits) {
    var span = placed.span();
    var before = new Span(span.start() - text.position(span.start()).column(), span.start());
    if (isBlank(text, before)) {
      edits.add(new Edit(before, indentation(placed.statement(), part)));
    }
    var tokens = text.tokens(span);
    for (int i = 1; i < tokens.size(); i++) {
      var gap = new Span(tokens.get(i - 1).end(), tokens.get(i).start());
      var blanks = section.substring(gap.start() - part.start(), gap.end() - part.start());
      if (blanks.matches("[ \\t]*")) {
        edits.add(new Edit(gap, spacing(tokens, i, blanks)));
      } else if (placed.statement() instanceof Statement.Instruction inst) {
        int start = tokens.get(i).start();
        var indent = new Span(start - text.position(start).column(), start);
        continuation(inst.opcode(), tokens.get(i))
            .filter(any -> isBlank(text, indent))
            .ifPresent(wanted -> edits.add(new Edit(indent, wanted)));
      }
    }
    var after = new Span(span.end(), text.line(text.position(span.end()).line()).end());
    boolean emptyPhi =
        placed.statement() instanceof Statement.Instruction inst
            && inst.opcode() == Opcode.PHI
            && inst.operands().isEmpty();
    // LLVM ends a phi without entries in a blank.
    if (isBlank(text, after) && !emptyPhi) {
      edits.add(Edit.delete(after));
    }
  }

  /** A module may stand on one line, which must not be read again for each statement. */
  private static boolean isBlank(Text text, Span span) {
    return span.length() <= MOST_BLANKS && text.slice(span).isBlank();
  }

  private static String indentation(Statement statement, Part part) {
    if (statement instanceof Statement.DebugRecord) {
      return "    ";
    }
    return statement instanceof Statement.Instruction
            || (statement instanceof Statement.Other && part.section().isFunction())
        ? "  "
        : "";
  }

  /** For a line within an instruction that LLVM itself prints on several. */
  private static Optional<String> continuation(Opcode opcode, Token first) {
    if (opcode == Opcode.SWITCH) {
      return Optional.of(first.is("]") ? "  " : "    ");
    }
    boolean isClause =
        opcode == Opcode.LANDINGPAD
            ? first.text().matches("cleanup|catch|filter")
            : opcode.isCall() && first.is("to");
    return isClause ? Optional.of(" ".repeat(CLAUSE_INDENT)) : Optional.empty();
  }

  private static String spacing(List<Token> tokens, int index, String blanks) {
    var left = tokens.get(index - 1);
    var right = tokens.get(index);
    if (right.is(",") || right.is(")") || left.is("(")) {
      return "";
    }
    // LLVM itself prints vscale_range(1,16) and allocsize(0,1), and two blanks after AVR's
    // conventions.
    if ((left.is(",")
            && index >= 4
            && tokens.get(index - 4).text().matches("vscale_range|allocsize"))
        || left.text().startsWith("avr_")) {
      return blanks;
    }
    boolean defines = tokens.size() > 1 && tokens.get(1).is("=") && index <= 2;
    return left.is(",")
            || defines
            || (right.is("{") && index == tokens.size() - 1)
            || !blanks.isEmpty()
        ? " "
        : "";
  }
}
