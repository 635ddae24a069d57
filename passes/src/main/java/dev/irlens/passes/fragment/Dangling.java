package dev.irlens.passes.fragment;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.graph.Traverser;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Placed;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.flow.Body;
import dev.irlens.model.ir.Attachment;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Opcode;
import dev.irlens.model.ir.Ref;
import dev.irlens.model.ir.Statement;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Drops the references to attribute groups and metadata that are not there. */
final class Dangling {
  private final Draft draft;
  private final Snapshot snapshot;

  /** The nodes that are missing, and those that need one of them. */
  private final Set<Name> lost = new HashSet<>();

  private Dangling(Draft draft) {
    this.draft = draft;
    snapshot = draft.snapshot();
  }

  static void drop(Draft draft) {
    var dangling = new Dangling(draft);
    var statements =
        draft
            .snapshot()
            .statements()
            .filter(each -> !(each.statement() instanceof Statement.Broken))
            .toList();
    dangling.findLost(statements);
    for (var placed : statements) {
      dangling.dropGroups(placed);
      if (placed.statement().refs().stream().anyMatch(dangling::isLost)) {
        dangling.dropMetadata(placed);
      }
    }
    draft.apply();
  }

  private void findLost(List<Placed> statements) {
    var users = ArrayListMultimap.<Name, Name>create();
    var missing = new HashSet<Name>();
    for (var placed : statements) {
      var node = placed.statement().definition();
      for (var ref : placed.statement().refs()) {
        if (ref.name().space() == Name.Space.METADATA && !snapshot.symbols().defines(ref.name())) {
          missing.add(ref.name());
        }
        if (node != null && node.name().space() == Name.Space.METADATA) {
          users.put(ref.name(), node.name());
        }
      }
    }
    Traverser.<Name>forGraph(users::get).breadthFirst(missing).forEach(lost::add);
  }

  private boolean isLost(Ref ref) {
    return lost.contains(ref.name());
  }

  private void dropGroups(Placed placed) {
    for (var ref : placed.statement().refs()) {
      if (ref.name().space() == Name.Space.ATTRIBUTES && !snapshot.symbols().defines(ref.name())) {
        var demanded = demandedOf(placed);
        if (demanded.isEmpty()) {
          draft.delete(placed.span(ref));
        } else {
          draft.replace(placed.span(ref), demanded);
          draft.assumptions.add(
              "Gave functions the attributes that their intrinsics need", demanded);
        }
        draft.assumptions.add("Dropped attribute groups that are not there", ref.name());
      }
    }
  }

  private String demandedOf(Placed placed) {
    boolean opensFunction =
        placed.statement() instanceof Statement.Signature header && header.hasBody();
    return !opensFunction
        ? ""
        : snapshot
            .functionAt(placed.span().end())
            .map(function -> Intrinsics.demanded(Body.of(function)).strip())
            .orElse("");
  }

  private void dropMetadata(Placed placed) {
    var statement = placed.statement();
    if (statement instanceof Statement.Other) {
      draft.delete(placed.span());
      var node = statement.definition();
      if (node != null) {
        draft.assumptions.add(
            "Dropped metadata that refers to nodes that are not there", node.name());
      }
    } else if (statement instanceof Statement.DebugRecord) {
      draft.delete(placed.span());
      draft.assumptions.add("Dropped debug records whose metadata is not there");
    } else if (statement instanceof Statement.Instruction inst) {
      dropFrom(placed, inst);
    } else if (statement instanceof Statement.Signature header) {
      dropAttachments(placed, header.attachments());
    } else if (statement instanceof Statement.Global global) {
      dropAttachments(placed, global.attachments());
    }
  }

  private void dropFrom(Placed placed, Statement.Instruction inst) {
    var operands = inst.operands().stream().filter(each -> needsLost(placed, each.span())).toList();
    var callee = requireNonNullElse(inst.callee(), "an indirect call");
    if (!operands.isEmpty() && !inst.hasResult() && inst.opcode() == Opcode.CALL) {
      draft.delete(placed.span());
      draft.assumptions.add("Dropped calls whose metadata is not there", callee);
      return;
    }
    for (var operand : operands) {
      draft.replace(operand.valueSpan().shift(placed.base()), "!{}");
      draft.assumptions.add("Passed an empty node for metadata that is not there", callee);
    }
    dropAttachments(placed, inst.attachments());
  }

  private void dropAttachments(Placed placed, List<Attachment> attachments) {
    var tokens = snapshot.text().tokens(placed.span());
    for (var attachment : attachments) {
      if (needsLost(placed, attachment.span())) {
        var span = attachment.span().shift(placed.base());
        var before =
            tokens.stream()
                .filter(each -> each.end() <= span.start())
                .reduce((a, b) -> b)
                .orElseThrow();
        draft.replace(new Span(before.is(',') ? before.start() : before.end(), span.end()), "");
        draft.assumptions.add(
            "Dropped attachments whose metadata is not there", "!" + attachment.kind());
      }
    }
  }

  private boolean needsLost(Placed placed, Span part) {
    return placed.statement().refs().stream()
        .anyMatch(ref -> part.contains(ref.span()) && isLost(ref));
  }
}
