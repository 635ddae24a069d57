package dev.irlens.passes.parts;

import dev.irlens.model.ir.Name;

/**
 * Finds the names of globals, comdats, attribute groups and metadata nodes in what LLVM has
 * printed. That is regular enough to need no parse, which would take as long as {@code opt}.
 */
final class Mentions {
  /** Takes the offsets of a name with its sigil. */
  interface Visitor {
    void visit(int start, int end);
  }

  private Mentions() {}

  static void visit(String text, Visitor visitor) {
    for (int at = 0; at < text.length(); ) {
      char first = text.charAt(at);
      int end = at + 1;
      switch (first) {
        case '"' -> end = after(text, '"', end);
        case ';' -> end = after(text, '\n', end);
        case '%' -> end = endOfName(text, end);
        case '@', '$' -> {
          end = endOfName(text, end);
          visitor.visit(at, end);
        }
        case '!', '#' -> {
          if (end < text.length() && Character.isDigit(text.charAt(end))) {
            end = endOfName(text, end);
            visitor.visit(at, end);
          }
        }
        default -> {}
      }
      at = end;
    }
  }

  private static int endOfName(String text, int start) {
    if (text.startsWith("\"", start)) {
      return after(text, '"', start + 1);
    }
    int end = start;
    while (end < text.length() && Name.isNameCharacter(text.charAt(end))) {
      end++;
    }
    return end;
  }

  private static int after(String text, char last, int start) {
    int found = text.indexOf(last, start);
    return found < 0 ? text.length() : found + 1;
  }
}
