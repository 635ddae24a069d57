package dev.irlens.model.syntax;

import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.ir.Ref;
import dev.irlens.model.ir.Statement;
import dev.irlens.model.ir.Statement.Broken;
import dev.irlens.model.syntax.Piece.Region;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Parses runs of pieces into statements, so that a fault spoils only the statement it is in. */
public final class StatementParser {
  /** Deeper brackets would overflow the stack of a recursive parser. */
  public static final int DEEPEST_NESTING = 256;

  private static final int LONG_TEXT = 16_384;

  private static final Comparator<Token> BY_START = (a, b) -> Integer.compare(a.start(), b.start());

  private StatementParser() {}

  /** Loads the grammar, which otherwise delays the first parse. */
  public static void warmUp() {
    parseModule("define void @f() {\n  ret void\n}");
  }

  /** The statements of a whole module in one parse, or none if any part of it does not parse. */
  public static Optional<List<Statement>> parseModule(String text) {
    return Optional.ofNullable(attempt(Region.TOP, Lexer.tokens(text)));
  }

  /** The statements of pieces that follow each other in the text and lie in one region. */
  public static List<Statement> parse(String text, Region region, List<Piece> pieces) {
    if (region != Region.TOP || text.length() < LONG_TEXT) {
      return parse(text, region, pieces, Lexer.tokens(text));
    }
    var thinned =
        new LongConstants(text, tokens -> Optional.ofNullable(attempt(Region.TOP, tokens)));
    return parse(text, region, pieces, thinned.tokens()).stream().map(thinned::restore).toList();
  }

  private static List<Statement> parse(
      String text, Region region, List<Piece> pieces, List<Token> tokens) {
    var statements = new ArrayList<Statement>();
    boolean closed = !pieces.isEmpty() && pieces.get(pieces.size() - 1).kind() == Piece.Kind.CLOSE;
    var open = closed ? pieces.subList(0, pieces.size() - 1) : pieces;
    int unread = 0;
    int next = 0;
    for (int i = 0; i < open.size(); i++) {
      var piece = open.get(i);
      int first = next;
      while (next < tokens.size() && tokens.get(next).start() < piece.end()) {
        next++;
      }
      var known = Stencils.recall(piece, tokens.subList(first, next).toArray(new Token[0]));
      if (known != null) {
        parseNew(text, region, open.subList(unread, i), tokens, statements);
        statements.add(known);
        unread = i + 1;
      }
    }
    parseNew(text, region, open.subList(unread, open.size()), tokens, statements);
    if (closed) {
      statements.add(new Statement.Close(pieces.get(pieces.size() - 1).span()));
    }
    return List.copyOf(statements);
  }

  /** Parses pieces for which there is no stencil, and leaves one of each. */
  private static void parseNew(
      String text, Region region, List<Piece> pieces, List<Token> tokens, List<Statement> into) {
    int before = into.size();
    parseTogether(text, region, pieces, tokens, into);
    for (int i = 0; i < pieces.size() && before + i < into.size(); i++) {
      var piece = pieces.get(i);
      var own = within(tokens, piece.start(), piece.end()).toArray(new Token[0]);
      Stencils.remember(piece, own, into.get(before + i));
    }
  }

  /** One parse for all pieces, or else one on either side of the piece at fault. */
  private static void parseTogether(
      String text, Region region, List<Piece> pieces, List<Token> tokens, List<Statement> into) {
    if (pieces.isEmpty()) {
      return;
    }
    var all = within(tokens, pieces.get(0).start(), pieces.get(pieces.size() - 1).end());
    var result = (pieces.size() == 1 || isTooDeep(all)) ? null : XtextParser.parse(region, all);
    var together =
        result instanceof XtextParser.Parsed parsed
            ? Lowering.lower(parsed, all)
            : List.<Statement>of();
    if (startAlike(together, pieces)) {
      into.addAll(together);
      return;
    }
    int fault =
        result instanceof XtextParser.Rejected rejected
            ? all.get(Math.max(0, Math.min(rejected.token(), all.size()) - 1)).start()
            : 0;
    int index = (int) pieces.stream().filter(piece -> piece.end() <= fault).count();
    var piece = pieces.get(index);
    parseTogether(text, region, pieces.subList(0, index), all, into);
    parseAlone(text, region, piece, within(all, piece.start(), piece.end()), into);
    parseTogether(text, region, pieces.subList(index + 1, pieces.size()), all, into);
  }

  private static void parseAlone(
      String text, Region region, Piece piece, List<Token> tokens, List<Statement> into) {
    if (isTooDeep(tokens)) {
      var message =
          "Brackets are nested more than "
              + DEEPEST_NESTING
              + " deep here, which irlens does not read.";
      into.add(broken(piece, tokens, Diagnostic.error(Code.LIMIT, tokens.get(0).span(), message)));
      return;
    }
    var result = XtextParser.parse(region, tokens);
    if (result instanceof XtextParser.Parsed parsed) {
      into.addAll(Lowering.lower(parsed, tokens));
      return;
    }
    var rejected = (XtextParser.Rejected) result;
    // A mistyped opcode or keyword hides the start of its statement from the splitter.
    int line = firstOnLine(text, tokens, Math.min(rejected.token(), tokens.size() - 1));
    var before = line > 0 ? attempt(region, tokens.subList(0, line)) : null;
    if (before != null) {
      into.addAll(before);
      parseAlone(text, region, piece, tokens.subList(line, tokens.size()), into);
    } else {
      var error =
          SyntaxErrors.explain(tokens, rejected, region, mended -> attempt(region, mended) != null);
      into.add(broken(piece, tokens, error));
    }
  }

  private static Broken broken(Piece piece, List<Token> tokens, Diagnostic error) {
    var refs = new ArrayList<Ref>();
    for (int i = 0; i < tokens.size(); i++) {
      var token = tokens.get(i);
      var name = token.name();
      var own = piece.name();
      if (own != null && own.start() == token.start()) {
        refs.add(own);
      } else if (name != null) {
        boolean defines = i == 0 && tokens.size() > 1 && tokens.get(1).is("=");
        refs.add(
            new Ref(
                name,
                defines ? Ref.Role.DEFINITION : Ref.Role.UNCERTAIN,
                token.start(),
                token.end()));
      }
    }
    var span = new Span(tokens.get(0).start(), tokens.get(tokens.size() - 1).end());
    return new Broken(span, List.copyOf(refs), error);
  }

  private static @Nullable List<Statement> attempt(Region region, List<Token> tokens) {
    return !isTooDeep(tokens)
            && XtextParser.parse(region, tokens) instanceof XtextParser.Parsed parsed
        ? Lowering.lower(parsed, tokens)
        : null;
  }

  private static boolean startAlike(List<Statement> statements, List<Piece> pieces) {
    return statements.size() == pieces.size()
        && IntStream.range(0, pieces.size())
            .allMatch(i -> statements.get(i).span().start() == pieces.get(i).start());
  }

  private static boolean isTooDeep(List<Token> tokens) {
    int depth = 0;
    for (var token : tokens) {
      depth = Math.max(0, depth + token.nesting());
      if (depth > DEEPEST_NESTING) {
        return true;
      }
    }
    return false;
  }

  private static int firstOnLine(String text, List<Token> tokens, int index) {
    int lineStart = text.lastIndexOf('\n', tokens.get(index).start());
    return indexFrom(tokens, lineStart + 1);
  }

  private static List<Token> within(List<Token> tokens, int start, int end) {
    return tokens.subList(indexFrom(tokens, start), indexFrom(tokens, end));
  }

  /** The index of the first token that starts at the offset or later. */
  static int indexFrom(List<Token> tokens, int offset) {
    var probe = new Token(Token.Kind.END, "", offset, offset);
    int found = Collections.binarySearch(tokens, probe, BY_START);
    return found >= 0 ? found : -found - 1;
  }
}
