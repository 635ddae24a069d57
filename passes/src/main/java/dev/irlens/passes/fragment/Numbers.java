package dev.irlens.passes.fragment;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Part;
import dev.irlens.model.flow.Block;
import dev.irlens.model.flow.Body;
import dev.irlens.model.flow.Local;
import dev.irlens.model.ir.Name;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * LLVM wants numbered values in order, which they cannot be where some are missing. They get names
 * that keep their numbers, so that the module can still be held against the original.
 */
final class Numbers {
  private static final String NAMED =
      "Named numbered values after their numbers, as in %v1, %bb2 and @g3";

  private Numbers() {}

  static void name(Draft draft) {
    draft.editCutFunctions((function, body) -> nameUncounted(draft, function, body));
    draft.editCutFunctions((function, body) -> nameLocals(draft, function, body));
    nameGlobals(draft);
  }

  /**
   * Until loose instructions give a number, nothing says where their counting stands. What is
   * unnamed before that would count from 0, and take over the uses of other values.
   */
  private static void nameUncounted(Draft draft, Part function, Body body) {
    for (var local : draft.isMade(function) ? body.locals() : List.<Local>of()) {
      var block = local.block();
      if (local.isWritten() && local.name().isNumbered()) {
        return;
      } else if (!local.isWritten()) {
        var known = block == null ? Optional.<Name>empty() : nameInPhis(block, body);
        var name =
            known.orElseGet(() -> draft.fresh(function, block == null ? "unnamed" : "start"));
        define(draft, function, local, name);
      }
    }
  }

  /** A phi in a successor may know the name of the block in whose middle the text starts. */
  private static Optional<Name> nameInPhis(Block block, Body body) {
    return block.successors().stream()
        .flatMap(successor -> Edges.incoming(successor).stream())
        .filter(
            from ->
                block.index() == 0
                    && (body.local(from) == null || block.label().name().equals(from)))
        .findFirst();
  }

  private static void nameLocals(Draft draft, Part function, Body body) {
    var names = new HashMap<Name, Name>();
    for (var local : body.locals()) {
      if (!local.name().isNumbered()
          || (!local.isWritten() && local.uses().isEmpty() && local.kind() != Local.Kind.BLOCK)) {
        continue;
      }
      var name =
          names.computeIfAbsent(local.name(), old -> named(draft, function, old, local.kind()));
      define(draft, function, local, name);
      local
          .uses()
          .forEach(use -> draft.replace(use.span().shift(function.start()), name.toString()));
    }
    for (var use : Edges.unresolved(body)) {
      if (use.ref().name().isNumbered()) {
        var kind = Edges.isOfBlock(use) ? Local.Kind.BLOCK : Local.Kind.VALUE;
        var name =
            names.computeIfAbsent(use.ref().name(), old -> named(draft, function, old, kind));
        draft.replace(use.span().shift(function.start()), name.toString());
      }
    }
  }

  private static Name named(Draft draft, Part function, Name number, Local.Kind kind) {
    draft.assumptions.add(NAMED);
    return draft.fresh(function, (kind == Local.Kind.BLOCK ? "bb" : "v") + number.spelling());
  }

  private static void define(Draft draft, Part function, Local local, Name name) {
    var span = local.span().shift(function.start());
    var inst = local.inst();
    if (local.kind() == Local.Kind.BLOCK) {
      int start =
          draft.snapshot().text().lineStart(draft.snapshot().text().position(span.start()).line());
      boolean startsLine = draft.snapshot().text().slice(new Span(start, span.start())).isBlank();
      draft.replace(
          local.isWritten() || !startsLine ? span : new Span(start, start),
          name.spelling() + (local.isWritten() ? ":" : ":\n"));
    } else if (local.isWritten()) {
      draft.replace(span, name.toString());
    } else if (inst != null) {
      draft.insert(function.start() + inst.span().start(), name + " = ");
    } else {
      draft.insert(span.end(), " " + name);
    }
  }

  private static void nameGlobals(Draft draft) {
    var symbols = draft.snapshot().symbols();
    var numbered = new LinkedHashMap<Span, Name>();
    var others = new HashSet<Name>();
    for (var placed : draft.snapshot().statements().toList()) {
      for (var ref : placed.statement().refs()) {
        if (ref.name().space() == Name.Space.GLOBAL && ref.name().isNumbered()) {
          numbered.put(placed.span(ref), ref.name());
        } else {
          others.add(ref.name());
        }
      }
    }
    var distinct = Set.copyOf(numbered.values());
    if (distinct.stream().allMatch(name -> symbols.defines(name) && name.number() < distinct.size())
        || symbols.defines(Name.plain(Name.Space.GLOBAL, ""))) {
      return;
    }
    numbered.forEach(
        (span, number) -> {
          var name = new Name(Name.Space.GLOBAL, "g" + number.spelling());
          while (others.contains(name)) {
            name = new Name(Name.Space.GLOBAL, name.spelling() + "_");
          }
          draft.replace(span, name.toString());
        });
    draft.assumptions.add(NAMED);
    draft.apply();
  }
}
