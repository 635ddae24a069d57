package dev.irlens.model.syntax;

import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Statement;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The forms of statement that the parser has read lately. A compiler writes the same few thousand
 * over and over with other names in them, and filling those in is much quicker than a parse.
 */
final class Stencils {
  /** A stencil counts them in a byte. */
  private static final int MOST_TOKENS = 96;

  private static final int LONGEST = 1024;

  /** An entry pushes out the one in its place. Races only lose an entry. */
  private static final @Nullable Entry[] RECENT = new Entry[1 << 12];

  /**
   * @param words the text of each token, or none where any of its kind will do
   * @param types the indices of the tokens that name types, which look like the names of values
   */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Entry(
      Piece.Kind place,
      Token.Kind[] kinds,
      @Nullable String[] words,
      int[] types,
      String[] typeNames,
      Stencil stencil) {
    boolean hasFormOf(Piece piece, Token[] tokens) {
      if (piece.kind() != place || tokens.length != kinds.length) {
        return false;
      }
      for (int i = 0; i < tokens.length; i++) {
        var word = words[i];
        if (tokens[i].kind() != kinds[i]
            || (word == null ? !isOpen(tokens, i) : !word.equals(tokens[i].text()))) {
          return false;
        }
      }
      return true;
    }

    boolean hasTypesOf(Token[] tokens) {
      for (int i = 0; i < types.length; i++) {
        if (!typeNames[i].equals(tokens[types[i]].text())) {
          return false;
        }
      }
      return true;
    }

    /** Only the first of a form tells where the types are, so those with others lie elsewhere. */
    int hashWithTypes(int hash, Token[] tokens) {
      int all = hash;
      for (int index : types) {
        all = 31 * all + tokens[index].text().hashCode();
      }
      return all;
    }
  }

  private Stencils() {}

  /** What the parser would make of a piece's tokens, if it has read their like. */
  static @Nullable Statement recall(Piece piece, Token[] tokens) {
    if (!isSuited(piece, tokens)) {
      return null;
    }
    int hash = hashOfForm(tokens);
    var entry = ofForm(hash, piece, tokens);
    if (entry != null && !entry.hasTypesOf(tokens)) {
      entry = ofForm(entry.hashWithTypes(hash, tokens), piece, tokens);
    }
    return entry != null && entry.hasTypesOf(tokens) ? entry.stencil.on(tokens) : null;
  }

  /** Takes note of what the parser has made of a piece's tokens. */
  static void remember(Piece piece, Token[] tokens, Statement statement) {
    boolean readWhole =
        statement.span().equals(piece.span()) && !(statement instanceof Statement.Broken);
    if (!readWhole || !isSuited(piece, tokens)) {
      return;
    }
    int hash = hashOfForm(tokens);
    var first = ofForm(hash, piece, tokens);
    RECENT[slot(first == null ? hash : first.hashWithTypes(hash, tokens))] =
        entry(piece, tokens, statement);
  }

  private static Entry entry(Piece piece, Token[] tokens, Statement statement) {
    // The collector lays objects out in the order in which it reaches them. From this table it
    // would
    // scatter a function's statements, and checking them would take half as long again.
    var copy = new Stencil(statement, List.of(tokens)).on(tokens);
    var stencil = new Stencil(copy, List.of(tokens));
    var kinds = new Token.Kind[tokens.length];
    var words = new @Nullable String[tokens.length];
    for (int i = 0; i < tokens.length; i++) {
      kinds[i] = tokens[i].kind();
      words[i] = isOpen(tokens, i) ? null : tokens[i].text().intern();
    }
    var types =
        statement.refs().stream()
            .filter(ref -> ref.name().space() == Name.Space.TYPE)
            .mapToInt(stencil::indexOf)
            .toArray();
    var typeNames = Arrays.stream(types).mapToObj(i -> tokens[i].text()).toArray(String[]::new);
    return new Entry(piece.kind(), kinds, words, types, typeNames, stencil);
  }

  private static @Nullable Entry ofForm(int hash, Piece piece, Token[] tokens) {
    var entry = RECENT[slot(hash)];
    return entry != null && entry.hasFormOf(piece, tokens) ? entry : null;
  }

  private static boolean isSuited(Piece piece, Token[] tokens) {
    boolean isCommon =
        piece.kind() == Piece.Kind.METADATA
            || (piece.kind() == Piece.Kind.IN_BODY && !tokens[0].is("uselistorder"));
    return isCommon && tokens.length <= MOST_TOKENS && piece.end() - piece.start() <= LONGEST;
  }

  private static int hashOfForm(Token[] tokens) {
    int hash = 0;
    for (int i = 0; i < tokens.length; i++) {
      hash =
          31 * hash
              + (isOpen(tokens, i) ? tokens[i].kind().ordinal() : tokens[i].text().hashCode());
    }
    return hash;
  }

  /** Whether neither the parser nor a statement, but for its names, goes by a token's text. */
  private static boolean isOpen(Token[] tokens, int index) {
    var token = tokens[index];
    return switch (token.kind()) {
      case LOCAL, GLOBAL, METADATA_ID, REAL -> true;
      case LABEL -> tokens.length == 1 && !XtextParser.keywords().contains(token.text());
      // Of metadata only the names are kept.
      case INTEGER, QUOTED ->
          tokens[0].kind() == Token.Kind.METADATA_ID || tokens[0].kind() == Token.Kind.DEBUG_RECORD;
      default -> false;
    };
  }

  private static int slot(int hash) {
    return (hash ^ (hash >>> 12) ^ (hash >>> 24)) & (RECENT.length - 1);
  }
}
