package dev.irlens.passes.fragment;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.HashMultiset;
import com.google.common.graph.Traverser;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Part;
import dev.irlens.model.flow.Block;
import dev.irlens.model.flow.Body;
import dev.irlens.model.flow.Inst;
import dev.irlens.model.flow.Local;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Opcode;
import dev.irlens.model.ir.Type;
import dev.irlens.model.syntax.Token;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gives a cut function the blocks and terminators that it lacks, so that each phi has its edges.
 */
final class Edges {
  private final Draft draft;
  private final Part function;
  private final Body body;

  private Edges(Draft draft, Part function, Body body) {
    this.draft = draft;
    this.function = function;
    this.body = body;
  }

  static void complete(Draft draft) {
    var added = HashMultimap.<Name, Name>create();
    draft.editCutFunctions(
        (function, body) ->
            added.putAll(
                requireNonNull(function.name()), new Edges(draft, function, body).addBlocks()));
    draft.editCutFunctions(
        (function, body) ->
            new Edges(draft, function, body).addEntry(added.get(requireNonNull(function.name()))));
    draft.editCutFunctions((function, body) -> new Edges(draft, function, body).fitPhis());
  }

  /** The uses of names that nothing defines, in the order of the text. */
  static List<Local.Use> unresolved(Body body) {
    return body.unresolvedUses().stream()
        .sorted(Comparator.comparingInt(use -> use.span().start()))
        .toList();
  }

  static @Nullable Type typeOf(Local.Use use) {
    return use.isReal() ? requireNonNull(use.user()).operand(use.operand()).type() : null;
  }

  static boolean isOfBlock(Local.Use use) {
    return Type.Simple.LABEL.equals(typeOf(use));
  }

  /** The blocks that a block's first phi names, one for each edge. */
  static List<Name> incoming(Block block) {
    var names = new ArrayList<Name>();
    var phi = block.instructions().isEmpty() ? null : block.instructions().get(0);
    for (int i = 1; phi != null && phi.opcode() == Opcode.PHI && i < phi.operandCount(); i += 2) {
      Optional.ofNullable(phi.operand(i).local()).ifPresent(names::add);
    }
    return names;
  }

  /** What the first {@code ret} returns, or else the header. */
  static Type result(Body body) {
    return body.instructions().stream()
        .filter(inst -> inst.opcode() == Opcode.RET)
        .map(inst -> requireNonNullElse(inst.syntax().type(), Type.Simple.VOID))
        .findFirst()
        .orElse(requireNonNull(body.signature()).type().result());
  }

  private Set<Name> addBlocks() {
    var successors = ArrayListMultimap.<Name, Block>create();
    body.blocks().forEach(block -> incoming(block).forEach(from -> successors.put(from, block)));
    var missing = new LinkedHashSet<Name>();
    var pads = new HashSet<Name>();
    for (var use : unresolved(body)) {
      if (isOfBlock(use)) {
        missing.add(use.ref().name());
        if (unwindsTo(use)) {
          pads.add(use.ref().name());
        }
      }
    }
    var exit = exit();
    for (var block : body.blocks()) {
      if (!block.isTerminated()) {
        draft.insert(
            endOf(block),
            "\n" + terminator(goesOnTo(block, successors.get(block.label().name())), exit));
        draft.assumptions.add("Ended blocks that have no terminator", block);
      }
    }
    var blocks = new StringBuilder(body.blocks().isEmpty() ? exit + "\n" : "");
    var pad = landingPad();
    for (var name : missing) {
      blocks
          .append('\n')
          .append(name.spelling())
          .append(":\n")
          .append(pads.contains(name) ? pad : "");
      blocks.append(terminator(successors.get(name), exit)).append('\n');
      draft.assumptions.add(
          "Added blocks that only return, or lead to the phis that name them", name);
    }
    draft.insert(function.span().end() - 1, blocks.toString());
    return missing;
  }

  private static boolean unwindsTo(Local.Use use) {
    var user = requireNonNull(use.user());
    return user.opcode() == Opcode.INVOKE && use.operand() == user.operandCount() - 1;
  }

  /** Without a phi to say otherwise, a block goes on to the next, if nothing else does. */
  private List<Block> goesOnTo(Block block, List<Block> naming) {
    var next =
        block.index() + 1 < body.blocks().size() ? body.blocks().get(block.index() + 1) : null;
    boolean fallsThrough =
        naming.isEmpty()
            && next != null
            && next.predecessors().isEmpty()
            && incoming(next).isEmpty()
            && !isPad(next);
    return fallsThrough ? List.of(requireNonNull(next)) : naming;
  }

  /** After its last statement, and after a comment there. */
  private int endOf(Block block) {
    var text = draft.snapshot().text();
    int end = function.start() + block.span().end();
    var rest = new Span(end, text.line(text.position(end).line()).end());
    return text.tokens(rest).isEmpty() ? rest.end() : end;
  }

  private String exit() {
    var result = result(body);
    return result.equals(Type.Simple.VOID) ? "  ret void" : "  ret " + result + " poison";
  }

  private String landingPad() {
    if (body.instructions().stream()
        .anyMatch(inst -> Parameters.FUNCLETS.contains(inst.opcode()))) {
      return "  cleanuppad within none []\n";
    }
    var type =
        body.instructions().stream()
            .filter(inst -> inst.opcode() == Opcode.LANDINGPAD)
            .map(inst -> String.valueOf(inst.syntax().type()))
            .findFirst()
            .orElse("{ ptr, i32 }");
    return "  landingpad " + type + " cleanup\n";
  }

  /** It leads to each of the blocks, by a choice that {@link Parameters} makes a parameter of. */
  private String terminator(List<Block> targets, String exit) {
    var pad = targets.stream().filter(Edges::isPad).findFirst().orElse(null);
    if (pad != null) {
      var after = draft.fresh(function, "returned");
      var normal = targets.stream().filter(each -> !isPad(each)).findFirst();
      var invoke = "  invoke void @may.unwind() to label %s unwind label %s";
      return normal.isPresent()
          ? invoke.formatted(normal.get(), pad)
          : invoke.formatted(after, pad) + "\n\n" + after.spelling() + ":\n" + exit;
    } else if (targets.size() < 2) {
      return targets.isEmpty() ? exit : "  br label " + targets.get(0);
    }
    var cases = new StringBuilder();
    for (int i = 1; i < targets.size(); i++) {
      cases.append("    i32 ").append(i).append(", label ").append(targets.get(i)).append('\n');
    }
    return "  switch i32 "
        + draft.fresh(function, "way")
        + ", label "
        + targets.get(0)
        + " [\n"
        + cases
        + "  ]";
  }

  private static boolean isPad(Block block) {
    return block.instructions().stream()
        .map(Inst::opcode)
        .filter(opcode -> opcode != Opcode.PHI)
        .limit(1)
        .anyMatch(opcode -> opcode == Opcode.LANDINGPAD || Parameters.PADS.contains(opcode));
  }

  /** Loose blocks may be entered anywhere, and passes would delete those that nothing leads to. */
  private void addEntry(Set<Name> added) {
    if (!draft.isMade(function)) {
      return;
    }
    var reached = new HashSet<Block>();
    var entries = new ArrayList<Block>();
    for (var block : body.blocks()) {
      if (reached.contains(block) || added.contains(block.label().name())) {
        continue;
      }
      var ways =
          block.predecessors().stream()
              .filter(from -> added.contains(from.label().name()) && !isPad(from))
              .distinct()
              .toList();
      for (var entry : ways.isEmpty() && !isPad(block) ? List.of(block) : ways) {
        entries.add(entry);
        Traverser.<Block>forGraph(
                from -> from.successors().stream().filter(to -> !reached.contains(to)).toList())
            .breadthFirst(entry)
            .forEach(reached::add);
      }
    }
    var first = body.blocks().get(0);
    if (!entries.equals(List.of(first))
        || !first.predecessors().isEmpty()
        || !incoming(first).isEmpty()) {
      var entry = draft.fresh(function, "entry");
      int start = function.start() + requireNonNull(body.signature()).span().end();
      draft.insert(start, "\n" + entry.spelling() + ":\n" + terminator(entries, exit()) + "\n");
      entries.forEach(each -> draft.assumptions.add("Added an entry block that leads to", each));
    }
  }

  private void fitPhis() {
    for (var inst : body.instructions()) {
      if (inst.opcode() == Opcode.PHI && inst.operandCount() > 0) {
        fit(inst);
      }
    }
  }

  private void fit(Inst phi) {
    var values = new HashMap<Block, String>();
    var named = HashMultiset.<Block>create();
    for (int i = 1; i < phi.operandCount(); i += 2) {
      var from = Optional.ofNullable(phi.local(i)).map(Local::block).orElse(null);
      if (from == null) {
        return;
      }
      named.add(from);
      values.put(
          from,
          draft
              .snapshot()
              .text()
              .slice(phi.place(phi.operand(i - 1).span()).shift(function.start())));
    }
    var edges = phi.block().predecessors();
    if (named.equals(HashMultiset.create(edges))) {
      return;
    }
    var tokens = draft.snapshot().text().tokens(phi.span().shift(function.start()));
    int firstValue = function.start() + phi.place(phi.operand(0).span()).start();
    int lastBlock = function.start() + phi.place(phi.operand(phi.operandCount() - 1).span()).end();
    int start =
        tokens.stream()
            .filter(each -> each.end() <= firstValue)
            .mapToInt(Token::start)
            .max()
            .orElseThrow();
    int end =
        tokens.stream()
            .filter(each -> each.start() >= lastBlock)
            .mapToInt(Token::end)
            .min()
            .orElseThrow();
    draft.replace(
        new Span(start, end),
        edges.stream()
            .map(from -> "[ " + values.getOrDefault(from, "poison") + ", " + from + " ]")
            .collect(joining(", ")));
    draft.assumptions.add(
        "Fitted phis to the edges that are there, with poison for new ones",
        requireNonNull(phi.result()));
  }
}
