package dev.irlens.server.features;

import dev.irlens.model.document.Part;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.flow.Block;
import dev.irlens.model.flow.Body;
import dev.irlens.model.flow.Local;
import dev.irlens.model.ir.Type;
import dev.irlens.model.syntax.Lexer;
import dev.irlens.model.syntax.Token;
import dev.irlens.model.types.Types;
import java.util.HashMap;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The values and blocks that an operand at some place may name. */
final class ValuesInScope {
  private final Body body;
  private final Types types;
  private final int offset;
  private final int lineStart;
  private final boolean anywhere;
  private final @Nullable Block block;

  /** With {@code anywhere}, as in a phi, a value need not dominate the place. */
  ValuesInScope(Snapshot snapshot, Part function, int place, boolean anywhere) {
    this.anywhere = anywhere;
    body = Body.of(function);
    types = new Types(snapshot);
    offset = place - function.start();
    lineStart = offset - snapshot.text().position(place).column();
    block =
        body.blocks().stream()
            .filter(each -> each.label().span().start() <= offset)
            .reduce((earlier, later) -> later)
            .orElse(null);
  }

  /** For a phi the predecessors come first. Nothing else may name the entry block. */
  Stream<Completions.Item> labels(boolean forPhi) {
    var first = forPhi && block != null ? block.predecessors().stream() : Stream.<Block>empty();
    return Stream.concat(first, body.blocks().stream().skip(forPhi ? 0 : 1))
        .distinct()
        .map(each -> new Completions.Item(each.toString(), Completions.Kind.LABEL, "label", ""));
  }

  /** The values whose type the tokens start with. */
  Stream<Completions.Item> startingWith(List<Token> tokens) {
    var texts = texts(tokens);
    return values(
        type ->
            type.size() <= texts.size()
                && texts.subList(0, type.size()).equals(type)
                && (type.size() == texts.size() || !texts.get(type.size()).equals("addrspace")));
  }

  /** The values whose type the tokens end with. */
  Stream<Completions.Item> endingWith(List<Token> tokens) {
    var texts = texts(tokens);
    return values(
        type ->
            (type.size() <= texts.size()
                    && texts.subList(texts.size() - type.size(), texts.size()).equals(type))
                || (type.equals(List.of("ptr")) && texts.get(texts.size() - 1).equals("*")));
  }

  /** The nearest first. */
  private Stream<Completions.Item> values(Predicate<List<String>> fits) {
    var known = new HashMap<Type, Boolean>();
    return com.google.common.collect.Lists.reverse(body.locals()).stream()
        .filter(local -> local.kind() != Local.Kind.BLOCK && isAvailable(local))
        .flatMap(
            local ->
                Stream.ofNullable(types.of(local))
                    .filter(
                        type ->
                            known.computeIfAbsent(
                                type, each -> fits.test(texts(Lexer.tokens(each.toString())))))
                    .map(
                        type ->
                            new Completions.Item(
                                local.toString(), Completions.Kind.VALUE, type.toString(), "")));
  }

  private boolean isAvailable(Local local) {
    var inst = local.inst();
    if (inst == null || anywhere) {
      return true;
    }
    boolean earlier = inst.span().start() < lineStart;
    return (block == null || inst.block().equals(block) || !body.dominators().isReachable(block))
        ? earlier
        : body.dominators().isAvailable(inst, block, 0);
  }

  private static List<String> texts(List<Token> tokens) {
    return tokens.stream().map(Token::text).toList();
  }
}
