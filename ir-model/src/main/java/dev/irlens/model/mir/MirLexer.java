package dev.irlens.model.mir;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.ir.Name;
import dev.irlens.model.mir.MirToken.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;

/** Cuts a line of machine IR into tokens. It never fails, and no token runs over a line's end. */
public final class MirLexer {
  /** After these a name goes on over dots, where a register's would end. */
  private static final List<String> DOTTED =
      List.of(
          "%bb.",
          "%stack.", "%fixed-stack.", "%const.", "%jump-table.", "%subreg.", "%ir.", "%ir-block.");

  private final String text;
  private final int end;

  private MirLexer(String text, int end) {
    this.text = text;
    this.end = end;
  }

  /** The tokens of a span within one line, comments among them. */
  public static List<MirToken> tokens(String text, Span span) {
    var lexer = new MirLexer(text, span.end());
    var tokens = new ArrayList<MirToken>();
    int at = lexer.skip(span.start(), c -> c <= ' ');
    while (at < span.end()) {
      var token = lexer.tokenAt(at);
      tokens.add(token);
      at = lexer.skip(token.end(), c -> c <= ' ');
    }
    return tokens;
  }

  /** The offset of a line's semicolon, or else of its end. */
  static int commentStart(Line line) {
    boolean quoted = false;
    for (int i = line.first(); i < line.end(); i++) {
      char c = line.text().charAt(i);
      quoted ^= c == '"';
      if (c == ';' && !quoted) {
        return i;
      }
    }
    return line.end();
  }

  private MirToken tokenAt(int start) {
    int c = at(start);
    int after = start + 1;
    if (c == ';') {
      return token(Kind.COMMENT, start, end);
    } else if (c == '/' && at(after) == '*') {
      int close = after + 1;
      while (close < end && !(at(close) == '*' && at(close + 1) == '/')) {
        close++;
      }
      return token(Kind.COMMENT, start, close + 2);
    } else if (c == '"') {
      return token(Kind.STRING, start, nameEnd(start));
    } else if (c == '%') {
      return token(Kind.LOCAL, start, localEnd(start));
    } else if (c == '$') {
      return token(Kind.PHYSICAL_REGISTER, start, skip(after, MirLexer::isInRegister));
    } else if (c == '@' || c == '&') {
      return token(c == '@' ? Kind.GLOBAL : Kind.EXTERNAL_SYMBOL, start, nameEnd(after));
    } else if (c == '!') {
      return token(Kind.METADATA, start, skip(after, Name::isNameCharacter));
    } else if (isDigit(c) || (c == '-' && isDigit(at(after)))) {
      return token(Kind.NUMBER, start, skip(after, d -> Name.isNameCharacter(d) || d == '+'));
    } else if (Character.isLetter(c) || c == '_') {
      boolean label = text.startsWith("bb.", start) && isDigit(at(start + 3));
      return token(label ? Kind.BLOCK_LABEL : Kind.WORD, start, skip(after, Name::isNameCharacter));
    }
    int length = c == ':' && at(after) == ':' ? 2 : Character.charCount(text.codePointAt(start));
    return token(Kind.PUNCTUATION, start, start + length);
  }

  private int localEnd(int start) {
    for (var prefix : DOTTED) {
      if (text.startsWith(prefix, start)) {
        return nameEnd(start + prefix.length());
      }
    }
    return skip(start + 1, isDigit(at(start + 1)) ? MirLexer::isDigit : MirLexer::isInRegister);
  }

  private int nameEnd(int start) {
    return at(start) == '"'
        ? skip(start + 1, c -> c != '"') + 1
        : skip(start, Name::isNameCharacter);
  }

  private MirToken token(Kind kind, int start, int stop) {
    return new MirToken(kind, text.substring(start, Math.min(stop, end)), start);
  }

  private int skip(int from, IntPredicate wanted) {
    int i = from;
    while (i < end && wanted.test(text.charAt(i))) {
      i++;
    }
    return i;
  }

  private int at(int offset) {
    return offset < end ? text.charAt(offset) : -1;
  }

  private static boolean isDigit(int c) {
    return c >= '0' && c <= '9';
  }

  private static boolean isInRegister(int c) {
    return Name.isNameCharacter(c) && c != '.';
  }
}
