package dev.irlens.server.features;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Part;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.flow.Body;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Opcode;
import dev.irlens.model.ir.Quoted;
import dev.irlens.model.ir.Statement;
import dev.irlens.model.syntax.Keywords;
import dev.irlens.model.syntax.Lexer;
import dev.irlens.model.syntax.Piece;
import dev.irlens.model.syntax.Token;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What can be written at the cursor. It goes by the tokens of the line, which seldom parses yet.
 */
public final class Completions {
  static final int MOST = 300;
  private static final Pattern PREFIX = Pattern.compile("[%@!#$]?[\\w.$-]*$");
  private static final List<String> TOP_LEVEL =
      List.of("define", "declare", "attributes", "target triple", "target datalayout");
  private static final Set<String> TYPE_FOLLOWS =
      Set.of(
          ",",
          "(",
          "to",
          "x",
          "{",
          "[",
          "<{",
          "define",
          "declare",
          "global",
          "constant",
          "type",
          "metadata");

  /** What an item is. */
  public enum Kind {
    KEYWORD,
    TYPE,
    VALUE,
    LABEL,
    FUNCTION,
    GLOBAL,
    ATTRIBUTE,
    CONSTANT
  }

  /**
   * One proposal.
   *
   * @param documentation Markdown, or nothing
   */
  public record Item(String text, Kind kind, String detail, String documentation) {}

  /**
   * Proposals, the best first.
   *
   * @param complete whether they are all that fit what is typed so far
   */
  public record Proposals(Span replaced, List<Item> items, boolean complete) {}

  private final Snapshot snapshot;
  private final int offset;
  private final String prefix;
  private final List<Token> before;
  private final LineSoFar line;
  private final @Nullable Part function;

  private Completions(Snapshot snapshot, int offset, String prefix, List<Token> before) {
    this.snapshot = snapshot;
    this.offset = offset;
    this.prefix = prefix;
    this.before = before;
    line = LineSoFar.of(before);
    var part = snapshot.partAt(offset);
    // A header that is being typed has no brace yet, and ends wherever the cursor is.
    boolean inHeader = !before.isEmpty() && before.get(0).is("define") && !opensBody(before);
    boolean inBody =
        !inHeader
            && part.section().isFunction()
            && offset >= part.start() + part.section().chunks().get(0).pieces().get(0).end()
            && (offset < part.span().end() || !Body.of(part).isClosed());
    function = inBody ? part : null;
  }

  public static Proposals at(Snapshot snapshot, int offset) {
    var line =
        snapshot
            .text()
            .slice(
                new Span(
                    offset - Math.min(snapshot.text().position(offset).column(), 4000), offset));
    var prefix =
        PREFIX
            .matcher(line)
            .region(Math.max(0, line.length() - 400), line.length())
            .results()
            .findFirst()
            .orElseThrow()
            .group();
    var tokens = Lexer.tokensAndComments(line.substring(0, line.length() - prefix.length()));
    boolean inText =
        tokens.stream()
            .anyMatch(token -> token.kind() == Token.Kind.INVALID || token.text().startsWith(";"));
    var items =
        inText
            ? List.<Item>of()
            : new Completions(snapshot, offset, prefix, tokens)
                .items()
                .filter(item -> Fuzzy.matches(prefix, item.text))
                .limit(MOST + 1)
                .sorted(Comparator.comparing(item -> !item.text.startsWith(prefix)))
                .toList();
    return new Proposals(
        new Span(offset - prefix.length(), offset),
        items.subList(0, Math.min(MOST, items.size())),
        items.size() <= MOST);
  }

  /** Whether a brace follows the parameters. One before the name is of the result's type. */
  private static boolean opensBody(List<Token> header) {
    var afterName = header.stream().dropWhile(token -> token.kind() != Token.Kind.GLOBAL).toList();
    int depth = 0;
    for (var token : afterName) {
      if (depth == 0 && token.is('{')) {
        return true;
      }
      depth += token.nesting();
    }
    return false;
  }

  private Stream<Item> items() {
    var last = before.isEmpty() ? "" : before.get(before.size() - 1).text();
    var opcode =
        before.stream()
            .filter(token -> token.kind() == Token.Kind.WORD)
            .map(token -> Opcode.of(token.text()))
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(null);
    if (prefix.startsWith("#") || prefix.startsWith("$")) {
      return defined(
          prefix.startsWith("#") ? Name.Space.ATTRIBUTES : Name.Space.COMDAT, Kind.ATTRIBUTE);
    } else if (prefix.startsWith("!")) {
      return last.startsWith("!") || !last.equals(",")
          ? defined(Name.Space.METADATA, Kind.CONSTANT)
          : explained(Glossary.Kind.METADATA, Kind.ATTRIBUTE);
    } else if (prefix.startsWith("@")) {
      return globals(opcode != null && opcode.isCall() && depth() == 0);
    }
    var keywords = function == null ? NextWords.atTopLevel(line) : NextWords.inBody(line, opcode);
    var seen = new HashSet<String>();
    return Stream.concat(typesAndValues(opcode, last), keywords.stream().map(Completions::keyword))
        .filter(item -> seen.add(item.text));
  }

  private static Item keyword(String word) {
    var kinds =
        List.of(
            Glossary.Kind.FLAG,
            Glossary.Kind.LINKAGE,
            Glossary.Kind.PARAMETER,
            Glossary.Kind.FUNCTION);
    return new Item(
        word,
        Kind.KEYWORD,
        "",
        Glossary.word(word, kinds).map(Glossary.Entry::markdown).orElse(""));
  }

  private Stream<Item> typesAndValues(@Nullable Opcode opcode, String last) {
    if (function == null) {
      return outside(last);
    } else if (line.operand() == LineSoFar.Operand.VALUE
        && !before.isEmpty()
        && opcode != Opcode.PHI
        && (opcode == null || !opcode.isCall() || line.isNested())) {
      return opcode == Opcode.SWITCH ? types() : Stream.empty();
    } else if (opcode == null) {
      return before.isEmpty() || last.matches("=|tail|musttail|notail|.*:")
          ? explained(Glossary.Kind.INSTRUCTION, Kind.KEYWORD)
              .filter(
                  item ->
                      !last.equals("=")
                          || !item.text.matches(
                              "store|fence|ret|br|switch|indirectbr|resume|unreachable|c\\w+ret"))
          : Stream.empty();
    }
    return operands(function, opcode, last);
  }

  private Stream<Item> outside(String last) {
    if (before.isEmpty()) {
      return words(TOP_LEVEL, Kind.KEYWORD);
    } else if (last.equals("personality")) {
      return types();
    } else if (before.get(0).is("attributes")
        || (depth() == 0
            && before.stream().anyMatch(token -> token.is(")"))
            && before.get(0).text().matches("define|declare"))) {
      return Stream.concat(
          explained(Glossary.Kind.FUNCTION, Kind.ATTRIBUTE),
          defined(Name.Space.ATTRIBUTES, Kind.ATTRIBUTE)
              .filter(any -> !before.get(0).is("attributes")));
    } else if (depth() > 0) {
      return TYPE_FOLLOWS.contains(last) ? types() : Stream.empty();
    }
    return last.equals("=") ? Stream.empty() : types();
  }

  private Stream<Item> operands(Part part, Opcode opcode, String last) {
    var values = new ValuesInScope(snapshot, part, offset, opcode == Opcode.PHI);
    var afterOpcode =
        before.stream()
            .dropWhile(token -> !token.is(opcode.toString()))
            .skip(1)
            .dropWhile(Completions::isQualifier)
            .toList();
    boolean typedOnce = NextWords.isTypedOnce(opcode);
    if (last.equals("label") || (opcode == Opcode.PHI && last.equals(",") && depth() > 0)) {
      return values.labels(opcode == Opcode.PHI);
    } else if ((typedOnce && last.equals(",") && depth() == 0)
        || (opcode == Opcode.PHI && last.equals("[") && afterOpcode.size() > 1)) {
      return Stream.concat(values.startingWith(afterOpcode), constants());
    } else if (afterOpcode.isEmpty()) {
      var predicates =
          opcode == Opcode.ICMP
              ? Keywords.INTEGER_PREDICATES
              : opcode == Opcode.FCMP ? Keywords.FLOAT_PREDICATES : List.<String>of();
      return !predicates.isEmpty() && !predicates.contains(last)
          ? Stream.concat(words(predicates, Kind.KEYWORD), flags(opcode))
          : Stream.concat(types(), flags(opcode));
    } else if (TYPE_FOLLOWS.contains(last)) {
      return Stream.concat(
          types(),
          words(List.of("align"), Kind.KEYWORD)
              .filter(
                  any ->
                      last.equals(",") && opcode.group() == Opcode.Group.EFFECT && depth() == 0));
    } else if (opcode.isCall() && depth() == 0) {
      return afterOpcode.stream().anyMatch(token -> token.kind() == Token.Kind.GLOBAL)
          ? explained(Glossary.Kind.FUNCTION, Kind.ATTRIBUTE)
          : Stream.concat(globals(true), values.endingWith(Lexer.tokens("ptr")));
    }
    var typed = new ArrayList<>(afterOpcode);
    while (typed.size() > 1
        && (isQualifier(typed.get(typed.size() - 1)) || typed.get(typed.size() - 2).is("align"))) {
      typed.remove(typed.size() - 1);
    }
    boolean pointer = typed.get(typed.size() - 1).is("ptr");
    return Stream.of(
            values.endingWith(typed), pointer ? globals(false) : Stream.<Item>empty(), constants())
        .flatMap(each -> each);
  }

  private static boolean isQualifier(Token token) {
    return token.kind() == Token.Kind.WORD
        && !Keywords.TYPES.contains(token.text())
        && !token.is("target");
  }

  private int depth() {
    return before.stream().mapToInt(Token::nesting).sum();
  }

  private Stream<Item> flags(Opcode opcode) {
    return Glossary.all(Glossary.Kind.FLAG)
        .filter(entry -> List.of(entry.signature().split(" ")).contains(opcode.toString()))
        .map(entry -> new Item(entry.word(), Kind.KEYWORD, "", entry.markdown()));
  }

  private Stream<Item> types() {
    var builtIn =
        Stream.concat(
                Keywords.USUAL_INTEGER_TYPES.stream(),
                Stream.of(
                    "ptr",
                    "void",
                    "float",
                    "double",
                    "half",
                    "bfloat",
                    "fp128",
                    "x86_fp80",
                    "label",
                    "token",
                    "metadata"))
            .toList();
    return Stream.concat(words(builtIn, Kind.TYPE), defined(Name.Space.TYPE, Kind.TYPE));
  }

  private Stream<Item> constants() {
    return words(
        List.of("poison", "undef", "zeroinitializer", "null", "true", "false"), Kind.CONSTANT);
  }

  private Stream<Item> globals(boolean callee) {
    var own =
        names(Name.Space.GLOBAL)
            .flatMap(
                name ->
                    snapshot.symbols().sites(name).stream()
                        .limit(1)
                        .filter(site -> !callee || site.piece().kind() != Piece.Kind.GLOBAL)
                        .map(
                            site ->
                                new Item(
                                    name.toString(),
                                    site.piece().kind() == Piece.Kind.GLOBAL
                                        ? Kind.GLOBAL
                                        : Kind.FUNCTION,
                                    site.statement() instanceof Statement.Signature header
                                        ? header.type().toString()
                                        : "",
                                    "")));
    var intrinsics =
        Glossary.all(Glossary.Kind.INTRINSIC)
            .filter(
                entry ->
                    (callee || function == null)
                        && !snapshot.symbols().defines(new Name(Name.Space.GLOBAL, entry.word())))
            .map(
                entry ->
                    new Item(
                        "@" + entry.word(), Kind.FUNCTION, entry.signature(), entry.markdown()));
    return prefix.startsWith("@llvm")
        ? Stream.concat(intrinsics, own)
        : Stream.concat(own, intrinsics);
  }

  private Stream<Item> defined(Name.Space space, Kind kind) {
    return names(space)
        .map(
            name ->
                new Item(
                    name.toString(),
                    kind,
                    snapshot
                        .symbols()
                        .sites(name)
                        .get(0)
                        .text()
                        .replaceFirst("(?s)^[^=]*= *(.{0,80}).*", "$1"),
                    ""));
  }

  /** Those that start with what is typed come first. */
  private Stream<Name> names(Name.Space space) {
    var typed = prefix.replaceFirst("^[%@!#$]", "");
    return snapshot
        .symbols()
        .names(space)
        .filter(name -> Fuzzy.matches(typed, name.spelling()))
        .collect(
            com.google.common.collect.Comparators.least(
                MOST + 1,
                Comparator.comparing((Name name) -> !name.spelling().startsWith(typed))
                    .thenComparingInt(name -> name.spelling().length())
                    .thenComparing(Name::spelling)))
        .stream();
  }

  private static Stream<Item> explained(Glossary.Kind of, Kind kind) {
    return Glossary.all(of)
        .map(
            entry ->
                new Item(
                    entry.isQuoted() ? Quoted.of(entry.word()) : entry.word(),
                    kind,
                    "",
                    entry.markdown()));
  }

  private static Stream<Item> words(List<String> words, Kind kind) {
    return words.stream().map(word -> new Item(word, kind, "", ""));
  }
}
