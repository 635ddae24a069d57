package dev.irlens.server.features;

import static java.util.Objects.requireNonNull;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.document.Symbols;
import dev.irlens.model.flow.Body;
import dev.irlens.model.flow.Local;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Opcode;
import dev.irlens.model.ir.Ref;
import dev.irlens.model.syntax.Keywords;
import dev.irlens.model.syntax.Lexer;
import dev.irlens.model.syntax.Piece;
import dev.irlens.model.syntax.Token;
import dev.irlens.passes.checks.Prefixes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What each token is, for colouring. */
public final class Highlighting {
  /** The kinds of token, named as LSP names them. */
  public enum Kind {
    KEYWORD,
    TYPE,
    STRUCT,
    FUNCTION,
    VARIABLE,
    PARAMETER,
    LABEL,
    MACRO,
    MODIFIER,
    PROPERTY,
    NUMBER,
    STRING,
    COMMENT
  }

  /** A token, which may run over lines. */
  public record Coloured(Span span, Kind kind) {}

  private static final Set<String> STRUCTURE =
      Set.of(
          "define",
          "declare",
          "global",
          "constant",
          "alias",
          "ifunc",
          "type",
          "attributes",
          "target",
          "triple",
          "datalayout",
          "source_filename",
          "module",
          "asm",
          "comdat",
          "to",
          "unwind",
          "distinct",
          "x",
          "vscale",
          "opaque");

  private Highlighting() {}

  public static List<Coloured> in(Snapshot snapshot, Span range) {
    var coloured = new ArrayList<Coloured>();
    var prefixes = Prefixes.of(snapshot).all();
    for (var part : snapshot.partsIn(range)) {
      var body = part.section().isFunction() ? Body.of(part) : null;
      int base = part.start();
      for (var chunk : part.section().chunks()) {
        if (base <= range.end() && base + chunk.text().length() >= range.start()) {
          var types =
              chunk.statements().stream()
                  .flatMap(each -> each.refs().stream())
                  .filter(ref -> ref.name().space() == Name.Space.TYPE)
                  .map(Ref::start)
                  .collect(Collectors.toSet());
          for (var token : Lexer.tokensAndComments(chunk.text())) {
            var kind =
                types.contains(token.start())
                    ? Kind.STRUCT
                    : kind(token, chunk.region(), body, snapshot.symbols());
            if (kind != null
                && token.end() + base > range.start()
                && token.start() + base < range.end()) {
              var pieces =
                  kind == Kind.COMMENT
                      ? CheckNames.colours(token, prefixes)
                      : List.of(new Coloured(token.span(), kind));
              for (var piece : pieces) {
                coloured.add(new Coloured(piece.span.shift(base), piece.kind));
              }
            }
          }
        }
        base += chunk.text().length();
      }
    }
    return coloured;
  }

  private static @Nullable Kind kind(
      Token token, Piece.Region region, @Nullable Body body, Symbols symbols) {
    var text = token.text();
    return switch (token.kind()) {
      case WORD ->
          Keywords.TYPES.contains(text)
              ? Kind.TYPE
              : Keywords.CONSTANTS.contains(text)
                  ? Kind.NUMBER
                  : Opcode.of(text) != null || STRUCTURE.contains(text)
                      ? Kind.KEYWORD
                      : Kind.MODIFIER;
      case LOCAL, LABEL -> {
        var local = body == null ? null : body.local(requireNonNull(token.name()));
        if (token.kind() == Token.Kind.LABEL) {
          yield region == Piece.Region.BODY && local != null ? Kind.LABEL : Kind.PROPERTY;
        }
        yield local == null || local.kind() == Local.Kind.VALUE
            ? Kind.VARIABLE
            : local.kind() == Local.Kind.BLOCK ? Kind.LABEL : Kind.PARAMETER;
      }
      case GLOBAL ->
          symbols.sites(token.in(Name.Space.GLOBAL)).stream()
                  .anyMatch(site -> site.piece().kind() == Piece.Kind.GLOBAL)
              ? Kind.VARIABLE
              : Kind.FUNCTION;
      case INTEGER_TYPE -> Kind.TYPE;
      case INTEGER, REAL -> Kind.NUMBER;
      case BYTES, QUOTED -> Kind.STRING;
      case COMDAT, METADATA_ID, METADATA_NAME, GROUP, DEBUG_RECORD, SUMMARY_ID -> Kind.MACRO;
      case COMMENT -> Kind.COMMENT;
      case PUNCTUATION, INVALID, END -> null;
    };
  }
}
