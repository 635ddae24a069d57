package dev.irlens.model.syntax;

import dev.irlens.model.ir.Name;
import dev.irlens.model.syntax.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Cuts text into LLVM's tokens. It never fails: what it cannot read is an {@code INVALID} token.
 *
 * <p>LLVM lets a string run over lines. So does this lexer, unless one of those lines begins like a
 * definition; then the quote is taken as unclosed, and spoils only its own line.
 */
public final class Lexer {
  private static final int END = -1;
  private static final int ASCII = 128;
  private static final int BYTE_ORDER_MARK = 0xFEFF;
  private static final int DEEPEST_SKIMMED = 8;
  private static final int DEFINITION_LOOKAHEAD = 400;
  private static final Pattern DEFINITION =
      Pattern.compile("[ \\t]*+(?:(?:define|declare|attributes) |[%@!$][-\\w.$]++ *+= )");
  private static final Pattern HEX_INTEGER = Pattern.compile("[us]0x\\p{XDigit}+");

  // Tables, since a large file is lexed in full before anything else can be answered.
  private static final boolean[] SPACE = table(Lexer::isSpace);
  private static final boolean[] BLANK = table(Lexer::isBlank);
  private static final boolean[] DIGIT = table(Lexer::isDigit);
  private static final boolean[] WORD = table(Lexer::isWordCharacter);
  private static final boolean[] NAME = table(Name::isNameCharacter);
  private static final boolean[] METADATA_NAME = table(c -> c == '\\' || Name.isNameCharacter(c));
  private static final boolean[] IN_LINE = table(c -> c != '\n' && c != '\r');
  private static final boolean[] IN_STRING = table(c -> "\"\n\r".indexOf(c) < 0);
  private static final boolean[] INERT = table(c -> "()\";/\n\r".indexOf(c) < 0);
  private static final String[] CHARACTERS =
      IntStream.range(0, ASCII).mapToObj(Character::toString).toArray(String[]::new);

  private final String text;
  private final boolean skims;
  private int position;
  private int reach;
  private boolean blockCommentsCanClose = true;

  public Lexer(String text) {
    this(text, false);
  }

  /**
   * One that {@code skims} gives only what shows where statements start. Just words and punctuation
   * have their text, and parentheses that close on their line seem to be empty.
   */
  Lexer(String text, boolean skims) {
    this.text = text;
    this.skims = skims;
  }

  /** All tokens but comments. */
  public static List<Token> tokens(String text) {
    var lexer = new Lexer(text);
    var tokens = new ArrayList<Token>();
    for (var token = lexer.next(); token.kind() != Kind.END; token = lexer.next()) {
      tokens.add(token);
    }
    return tokens;
  }

  /** All tokens, comments among them. */
  public static List<Token> tokensAndComments(String text) {
    var lexer = new Lexer(text);
    return Stream.generate(lexer::nextOrComment)
        .takeWhile(token -> token.kind() != Kind.END)
        .toList();
  }

  /**
   * One past the last offset that has been looked at. An edit beyond it changes no token so far.
   */
  int reach() {
    return reach;
  }

  /** The next token that is not a comment. */
  public Token next() {
    var token = nextOrComment();
    while (token.kind() == Kind.COMMENT) {
      token = nextOrComment();
    }
    return token;
  }

  /** A token of this lexer with its text. */
  Token spelt(Token token) {
    return new Token(
        token.kind(), text.substring(token.start(), token.end()), token.start(), token.end());
  }

  private Token nextOrComment() {
    position = skip(position, SPACE);
    int c = at(position);
    int after = position + 1;
    return switch (c) {
      case END -> take(Kind.END, position);
      case ';' -> take(Kind.COMMENT, lineEnd(after));
      case '/' -> at(after) == '*' ? blockComment() : take(Kind.INVALID, after);
      case '"' -> quoted(Kind.QUOTED, position);
      case '%' -> name(Kind.LOCAL);
      case '@' -> name(Kind.GLOBAL);
      case '!' -> metadata();
      case '#' ->
          text.startsWith("dbg_", peek(after, 4))
              ? take(Kind.DEBUG_RECORD, skip(after, WORD))
              : number(Kind.GROUP);
      case '^' -> number(Kind.SUMMARY_ID);
      case '<' -> angle();
      case '(' -> parenthesis();
      case '=', ',', '*', '|', ')', '[', ']', '{', '}', '>' -> take(Kind.PUNCTUATION, after);
      case '+' -> isDigit(at(after)) ? numeral(after) : take(Kind.INVALID, after);
      default ->
          Name.isNameCharacter(c)
              ? bare(c)
              : take(
                  Kind.INVALID,
                  position + Character.charCount(text.codePointAt(peek(position, 2))));
    };
  }

  private Token bare(int c) {
    int tail = skip(position, NAME);
    // Summary entries allow blanks before the colon.
    int colon = skip(tail, BLANK);
    if (at(colon) == ':') {
      return take(Kind.LABEL, colon + 1);
    } else if (c == '$') {
      return name(Kind.COMDAT);
    } else if (c == '.') {
      return text.startsWith("...", position)
          ? take(Kind.PUNCTUATION, position + 3)
          : take(Kind.INVALID, tail);
    } else if (c == '-') {
      return isDigit(at(position + 1)) ? numeral(position + 1) : take(Kind.INVALID, tail);
    }
    return isDigit(c) ? numeral(position) : word(c);
  }

  private Token word(int c) {
    int end = skip(position, WORD);
    if (c == 'i' && end > position + 1 && skip(position + 1, DIGIT) == end) {
      return take(Kind.INTEGER_TYPE, end);
    } else if (c == 'c' && end == position + 1 && at(skip(end, BLANK)) == '"') {
      return quoted(Kind.BYTES, skip(end, BLANK));
    }
    boolean hex =
        at(position + 1) == '0' && HEX_INTEGER.matcher(text).region(position, end).matches();
    return take(hex ? Kind.INTEGER : Kind.WORD, end);
  }

  private Token numeral(int digits) {
    if (at(digits) == '0' && at(digits + 1) == 'x') {
      return take(Kind.REAL, skip(digits, WORD));
    }
    int end = skip(digits, DIGIT);
    if (at(end) != '.') {
      return take(Kind.INTEGER, end);
    }
    end = skip(end + 1, DIGIT);
    if (at(end) == 'e' || at(end) == 'E') {
      int exponent = at(end + 1) == '-' || at(end + 1) == '+' ? end + 2 : end + 1;
      end = isDigit(at(exponent)) ? skip(exponent, DIGIT) : end;
    }
    return take(Kind.REAL, end);
  }

  private Token name(Kind kind) {
    int first = position + 1;
    if (at(first) == '"') {
      return quoted(kind, first);
    } else if (isDigit(at(first))) {
      return number(kind);
    }
    int end = skip(first, NAME);
    return take(end == first ? Kind.INVALID : kind, end);
  }

  private Token number(Kind kind) {
    int end = skip(position + 1, DIGIT);
    return take(end == position + 1 ? Kind.INVALID : kind, end);
  }

  private Token metadata() {
    int digits = skip(position + 1, BLANK);
    if (isDigit(at(digits))) {
      return take(Kind.METADATA_ID, skip(digits, DIGIT));
    }
    int end = skip(position + 1, METADATA_NAME);
    return take(end == position + 1 ? Kind.PUNCTUATION : Kind.METADATA_NAME, end);
  }

  /** LLVM takes an angle bracket and a brace for a packed struct, never for a vector of structs. */
  private Token angle() {
    int brace = skip(position + 1, SPACE);
    if (at(brace) != '{') {
      return take(Kind.PUNCTUATION, position + 1);
    }
    var token = new Token(Kind.PUNCTUATION, "<{", position, brace + 1);
    position = token.end();
    return token;
  }

  private Token parenthesis() {
    var token = take(Kind.PUNCTUATION, position + 1);
    int depth = 1;
    // The limit keeps a line of parentheses that never close from taking the square of its length.
    for (int i = position; skims && depth <= DEEPEST_SKIMMED; i++) {
      i = skip(i, INERT);
      int c = at(i);
      if (c == '"') {
        i = skip(i + 1, IN_STRING);
        c = at(i);
      }
      if (c == '(') {
        depth++;
      } else if (c == ')' && --depth == 0) {
        position = i;
        break;
      } else if (c != ')' && c != '"') {
        break;
      }
    }
    return token;
  }

  private Token quoted(Kind kind, int quote) {
    for (int i = quote + 1; at(i) != END; i++) {
      if (at(i) == '"') {
        return kind == Kind.QUOTED && at(i + 1) == ':'
            ? take(Kind.LABEL, i + 2)
            : take(kind, i + 1);
      } else if (at(i) == '\n' && definitionStartsAt(i + 1)) {
        break;
      }
    }
    return take(Kind.INVALID, lineEnd(quote));
  }

  private boolean definitionStartsAt(int offset) {
    int end = Math.min(text.length(), peek(offset, DEFINITION_LOOKAHEAD) + DEFINITION_LOOKAHEAD);
    return DEFINITION.matcher(text).region(offset, end).lookingAt();
  }

  private Token blockComment() {
    int close = blockCommentsCanClose ? text.indexOf("*/", position + 2) : -1;
    if (close >= 0) {
      return take(Kind.COMMENT, peek(close, 2) + 2);
    }
    blockCommentsCanClose = false;
    reach = text.length() + 1;
    return take(Kind.INVALID, lineEnd(position));
  }

  private Token take(Kind kind, int end) {
    boolean single = end == position + 1 && text.charAt(position) < ASCII;
    var token =
        new Token(
            kind,
            single
                ? CHARACTERS[text.charAt(position)]
                : !skims || kind == Kind.WORD || kind == Kind.PUNCTUATION
                    ? text.substring(position, end)
                    : "",
            position,
            end);
    position = end;
    return token;
  }

  private int lineEnd(int from) {
    return skip(from, IN_LINE);
  }

  private int skip(int from, boolean[] wanted) {
    int i = from;
    int length = text.length();
    while (i < length && has(wanted, text.charAt(i))) {
      i++;
    }
    return peek(i, 1);
  }

  private int at(int offset) {
    return peek(offset, 1) < text.length() ? text.charAt(offset) : END;
  }

  /** Notes that so many characters from the offset on decide a token, and gives the offset back. */
  private int peek(int offset, int count) {
    reach = Math.max(reach, offset + count);
    return offset;
  }

  /**
   * After ASCII comes the entry for the byte-order mark, and then that for all other characters.
   */
  private static boolean[] table(IntPredicate wanted) {
    var table = new boolean[ASCII + 2];
    for (int c = 0; c < table.length; c++) {
      table[c] = wanted.test(c == ASCII ? BYTE_ORDER_MARK : c);
    }
    return table;
  }

  private static boolean has(boolean[] table, char c) {
    return table[c < ASCII ? c : c == BYTE_ORDER_MARK ? ASCII : ASCII + 1];
  }

  private static boolean isSpace(int c) {
    return isBlank(c) || c == '\n' || c == '\r' || c == 0 || c == BYTE_ORDER_MARK;
  }

  private static boolean isBlank(int c) {
    return c == ' ' || c == '\t';
  }

  private static boolean isDigit(int c) {
    return c >= '0' && c <= '9';
  }

  private static boolean isWordCharacter(int c) {
    return Name.isNameCharacter(c) && c != '-' && c != '.' && c != '$';
  }
}
