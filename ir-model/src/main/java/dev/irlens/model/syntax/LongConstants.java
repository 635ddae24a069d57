package dev.irlens.model.syntax;

import dev.irlens.model.ir.Ref;
import dev.irlens.model.ir.Statement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Takes the bulk out of long constants and metadata tuples, as a parse tree costs a kilobyte for
 * each element. Their elements are parsed a batch at a time, and only the names in them are kept.
 */
final class LongConstants {
  private static final int BATCH = 512;

  /**
   * An open bracket, with where its present batch starts in the tokens and how many elements that
   * has.
   */
  private static final class Group {
    int start;
    int elements;

    Group(int start) {
      this.start = start;
    }
  }

  private final List<Token> tokens = new ArrayList<>();
  private final List<Ref> removedRefs = new ArrayList<>();

  /** The parser gives the statements that some tokens make, if they do. */
  LongConstants(String text, Function<List<Token>, Optional<List<Statement>>> parser) {
    var lexer = new Lexer(text);
    var open = new ArrayDeque<Group>();
    for (var token = lexer.next(); token.kind() != Token.Kind.END; token = lexer.next()) {
      var group = open.peek();
      if (token.is(",") && group != null && ++group.elements == BATCH) {
        var batch = tokens.subList(group.start, tokens.size());
        var parsed =
            batch.isEmpty() ? Optional.<List<Statement>>empty() : parser.apply(asTuple(batch));
        if (parsed.isPresent()) {
          parsed.get().get(0).refs().stream().skip(1).forEach(removedRefs::add);
          batch.clear();
        } else {
          tokens.add(token);
        }
        group.start = tokens.size();
        group.elements = 0;
        continue;
      }
      tokens.add(token);
      // The elements in parentheses are not values, so they never make a batch.
      for (int i = 0; i < token.nesting(); i++) {
        open.push(new Group(tokens.size()));
      }
      if (token.closes()) {
        open.poll();
      }
    }
  }

  List<Token> tokens() {
    return tokens;
  }

  /** The statement with the names that were taken out of it. */
  Statement restore(Statement statement) {
    var inside = removedRefs.stream().filter(ref -> statement.span().contains(ref.span())).toList();
    var refs =
        inside.isEmpty()
            ? statement.refs()
            : Stream.concat(statement.refs().stream(), inside.stream())
                .sorted(Comparator.comparingInt(Ref::start))
                .toList();
    if (statement instanceof Statement.Global global) {
      return new Statement.Global(
          global.span(),
          refs,
          global.kind(),
          global.valueType(),
          global.attributes(),
          global.attachments());
    } else if (statement instanceof Statement.Broken broken) {
      return new Statement.Broken(broken.span(), refs, broken.error());
    }
    return statement instanceof Statement.Other
        ? new Statement.Other(statement.span(), refs)
        : statement;
  }

  /** A tuple takes typed values and metadata alike. */
  private static List<Token> asTuple(List<Token> elements) {
    int start = elements.get(0).start();
    int end = elements.get(elements.size() - 1).end();
    var tuple = new ArrayList<Token>();
    Lexer.tokens("!0=!{")
        .forEach(
            each ->
                tuple.add(
                    new Token(
                        each.kind(),
                        each.text(),
                        start - 5 + each.start(),
                        start - 5 + each.end())));
    tuple.addAll(elements);
    tuple.add(new Token(Token.Kind.PUNCTUATION, "}", end, end + 1));
    return tuple;
  }
}
