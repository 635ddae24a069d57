package dev.irlens.model.syntax;

import static java.util.Objects.requireNonNull;

import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Opcode;
import dev.irlens.model.ir.Ref;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds where statements start, from tokens alone.
 *
 * <p>It looks for what can only begin a statement, such as {@code @g =} or an opcode, and not for
 * what ends one. So columns and line ends do not matter, and an unclosed bracket damages a single
 * statement. All it carries from one piece to the next is whether it is inside a function, which
 * lets a scan resume at any piece.
 */
public final class Splitter {
  private static final Set<String> BEFORE_INNER_OPCODE =
      Set.of("=", "tail", "musttail", "notail", "atomicrmw", "volatile");
  private static final Set<String> TAIL_MARKERS = Set.of("tail", "musttail", "notail");
  private static final Set<String> TAKES_CONSTANT = Set.of("prefix", "prologue", "personality");
  private static final int MOST_FLAGS = 4;
  private static final int MOST_AHEAD = 8;

  private final Lexer lexer;

  /** A ring of the tokens that have been read and not yet taken. */
  private final Token[] ahead = new Token[MOST_AHEAD];

  private int taken;
  private int read;
  private boolean inFunction;

  /** Starts at the beginning of the text, which lies in the given region. */
  public Splitter(String text, Piece.Region region) {
    this.lexer = new Lexer(text, /* skims= */ true);
    this.inFunction = region == Piece.Region.BODY;
  }

  /** One past the last offset that the pieces so far, and the kind of the next, depend on. */
  public int reach() {
    return lexer.reach();
  }

  /** The next piece, or null at the end of the text. */
  public @Nullable Piece next() {
    if (peek(0).kind() == Token.Kind.END) {
      return null;
    }
    var kind = nextKind();
    var piece =
        switch (kind) {
          case CLOSE -> new Piece(kind, peek(0).start(), take().end(), null);
          case DEFINE, DECLARE -> signature(kind);
          default -> statement(kind);
        };
    inFunction = kind == Piece.Kind.DEFINE || kind == Piece.Kind.IN_BODY;
    // Makes the reach cover the tokens that decide what comes next.
    peek(2);
    return piece;
  }

  private Piece.Kind nextKind() {
    var entity = entityAhead();
    if (entity != null) {
      return entity;
    } else if (!inFunction) {
      return Piece.Kind.OTHER;
    }
    return peek(0).is("}") ? Piece.Kind.CLOSE : Piece.Kind.IN_BODY;
  }

  private Piece statement(Piece.Kind kind) {
    var first = take();
    var name = definedBy(kind, first);
    var last = first;
    int braces = braces(first);
    boolean inBody = kind == Piece.Kind.IN_BODY;
    boolean label = inBody && first.kind() == Token.Kind.LABEL;
    while (!atEntityOrEnd()
        && !label
        && !(inBody && (statementAhead(last) || (braces <= 0 && peek(0).is('}'))))
        && !peek(0).is("uselistorder")) {
      last = take();
      braces += braces(last);
    }
    return new Piece(kind, first.start(), last.end(), name);
  }

  private @Nullable Ref definedBy(Piece.Kind kind, Token first) {
    return switch (kind) {
      case GLOBAL, COMDAT, METADATA, SUMMARY ->
          definition(first, requireNonNull(lexer.spelt(first).name()));
      case TYPE -> definition(first, lexer.spelt(first).in(Name.Space.TYPE));
      case NAMED_METADATA -> definition(first, lexer.spelt(first).in(Name.Space.METADATA));
      case ATTRIBUTES ->
          peek(0).kind() == Token.Kind.GROUP
              ? definition(peek(0), lexer.spelt(peek(0)).in(Name.Space.ATTRIBUTES))
              : null;
      default -> null;
    };
  }

  private Piece signature(Piece.Kind kind) {
    var first = take();
    var last = first;
    boolean hasBody = kind == Piece.Kind.DEFINE;
    Ref name = null;
    int depth = 0;
    boolean constantMayFollow = false;
    while (!atEntityOrEnd() && !(hasBody ? statementAhead(last) : peek(0).is("uselistorder"))) {
      boolean afterBang = last.is("!");
      last = take();
      if (name == null && last.kind() == Token.Kind.GLOBAL) {
        name = definition(last, lexer.spelt(last).in(Name.Space.GLOBAL));
      }
      if (hasBody && name != null && depth <= 0 && last.is("{") && !afterBang) {
        if (!constantMayFollow || statementAhead(last) || atEntityOrEnd()) {
          break;
        }
      }
      constantMayFollow |= TAKES_CONSTANT.contains(last.text());
      depth += last.nesting();
    }
    return new Piece(kind, first.start(), last.end(), name);
  }

  private boolean atEntityOrEnd() {
    return peek(0).kind() == Token.Kind.END || entityAhead() != null;
  }

  private Piece.@Nullable Kind entityAhead() {
    var token = peek(0);
    return switch (token.kind()) {
      case GLOBAL -> ifAssigned(Piece.Kind.GLOBAL);
      case COMDAT -> ifAssigned(Piece.Kind.COMDAT);
      case METADATA_ID -> ifAssigned(Piece.Kind.METADATA);
      case METADATA_NAME -> ifAssigned(Piece.Kind.NAMED_METADATA);
      case SUMMARY_ID -> ifAssigned(Piece.Kind.SUMMARY);
      case LOCAL -> peek(1).is('=') && peek(2).is("type") ? Piece.Kind.TYPE : null;
      case WORD ->
          switch (token.text()) {
            case "define" -> Piece.Kind.DEFINE;
            case "declare" -> Piece.Kind.DECLARE;
            case "attributes" -> Piece.Kind.ATTRIBUTES;
            case "source_filename", "module" -> Piece.Kind.SETTING;
            case "target" -> peek(1).is("(") ? null : Piece.Kind.SETTING;
            case "uselistorder_bb" -> Piece.Kind.OTHER;
            default -> null;
          };
      default -> null;
    };
  }

  private Piece.@Nullable Kind ifAssigned(Piece.Kind kind) {
    return peek(1).is('=') ? kind : null;
  }

  private boolean statementAhead(Token previous) {
    var token = peek(0);
    return switch (token.kind()) {
      case LOCAL -> peek(1).is('=');
      case DEBUG_RECORD -> true;
      // After these it is a field, as in memory(argmem: read).
      case LABEL -> !previous.is("(") && !(previous.is(",") && !startsInstruction(1));
      case WORD -> !BEFORE_INNER_OPCODE.contains(previous.text()) && opcodeAhead(previous);
      default -> false;
    };
  }

  private boolean startsInstruction(int index) {
    var token = peek(index);
    return token.kind() == Token.Kind.LOCAL
        ? peek(index + 1).is("=")
        : Opcode.of(token.text()) != null;
  }

  private boolean opcodeAhead(Token previous) {
    var word = peek(0).text();
    if (Opcode.of(word) == null) {
      return TAIL_MARKERS.contains(word);
    } else if (word.equals("sub")
        && (previous.is("(") || isFloatClass(previous) || peek(1).is(")"))) {
      return false;
    }
    // A constant expression has nothing but flags between its opcode and a parenthesis.
    for (int i = 1; i <= MOST_FLAGS + 1; i++) {
      if (peek(i).is("(")) {
        return false;
      } else if (!Keywords.isExpressionFlag(peek(i).text())) {
        return true;
      }
    }
    return true;
  }

  /** In nofpclass(inf sub zero), sub means subnormal. */
  private static boolean isFloatClass(Token token) {
    return token.kind() == Token.Kind.WORD
        && token.text().matches("[sqnp]?(nan|inf|norm|sub|zero)");
  }

  private static int braces(Token token) {
    return token.kind() != Token.Kind.PUNCTUATION
        ? 0
        : token.is('{') || token.text().equals("<{") ? 1 : token.is('}') ? -1 : 0;
  }

  private static Ref definition(Token token, Name name) {
    return new Ref(name, Ref.Role.DEFINITION, token.start(), token.end());
  }

  private Token peek(int index) {
    while (read <= taken + index) {
      ahead[read++ % MOST_AHEAD] = lexer.next();
    }
    return ahead[(taken + index) % MOST_AHEAD];
  }

  private Token take() {
    var token = peek(0);
    taken++;
    return token;
  }
}
