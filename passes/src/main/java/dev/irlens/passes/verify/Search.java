package dev.irlens.passes.verify;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Edit;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.ir.Attachment;
import dev.irlens.model.ir.Attribute;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Statement;
import dev.irlens.model.ir.Type;
import dev.irlens.model.types.Types;
import dev.irlens.passes.source.Extract;
import dev.irlens.passes.tool.Llvm;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds the cause of complaints that name nothing. Everything from some statement on is made
 * harmless, and halving finds the statement that brings each complaint back.
 */
final class Search {
  /** How many characters LLVM is given in all, and in how many runs. */
  private static final long BUDGET = 100_000_000;

  private static final int MOST_RUNS = 200;

  private record Suspect(Span span, List<Edit> disarm) {}

  private final String text;
  private final Llvm llvm;
  private final Set<String> wanted;
  private final List<Suspect> suspects = new ArrayList<>();
  private final Map<String, Deque<Span>> causes = new HashMap<>();
  private final int nodes;
  private long runsLeft;

  private Search(Snapshot snapshot, Set<String> wanted, Llvm llvm) {
    this.text = snapshot.text().toString();
    this.llvm = llvm;
    this.wanted = wanted;
    runsLeft = Math.min(MOST_RUNS, BUDGET / (text.length() + 1));
    var types = new Types(snapshot);
    // Metadata stays as it is while code is searched. Emptied nodes bring complaints of their own,
    // and the verifier says no more of an instruction after the first.
    var code = new ArrayList<Suspect>();
    for (var placed : snapshot.statements().toList()) {
      var statement = placed.statement();
      var edits = disarm(statement, types).stream().map(edit -> edit.shift(placed.base())).toList();
      var span = statement instanceof Statement.Signature ? placed.nameSpan() : placed.span();
      if (!edits.isEmpty()) {
        (statement instanceof Statement.Other ? suspects : code).add(new Suspect(span, edits));
      }
    }
    nodes = suspects.size();
    suspects.addAll(code);
  }

  /** For each of the complaints, by its key, the statements that cause it. */
  static Map<String, Deque<Span>> causes(Snapshot snapshot, Set<String> keys, Llvm llvm) {
    var search = new Search(snapshot, keys, llvm);
    int all = search.suspects.size();
    var withoutCode = search.complaints(search.nodes);
    search.between(search.nodes, withoutCode, all, search.complaints(all));
    if (!withoutCode.isEmpty()) {
      search.between(0, search.complaints(0), search.nodes, withoutCode);
    }
    return search.causes;
  }

  static Optional<Span> causeOfCrash(Snapshot snapshot, Llvm llvm) {
    var key = Complaint.CRASH.key();
    return Optional.ofNullable(causes(snapshot, Set.of(key), llvm).get(key)).map(Deque::peek);
  }

  private void between(int low, List<String> atLow, int high, List<String> atHigh) {
    var added = new ArrayList<>(atHigh);
    atLow.forEach(added::remove);
    if (!added.isEmpty() && high - low == 1) {
      added.forEach(
          key ->
              causes.computeIfAbsent(key, none -> new ArrayDeque<>()).add(suspects.get(low).span));
    } else if (!added.isEmpty() && runsLeft-- > 0) {
      int middle = (low + high) >>> 1;
      var atMiddle = complaints(middle);
      between(low, atLow, middle, atMiddle);
      between(middle, atMiddle, high, atHigh);
    }
  }

  /** The wanted complaints, with only so many suspects left as they are. */
  private List<String> complaints(int kept) {
    var edits =
        suspects.subList(kept, suspects.size()).stream()
            .flatMap(suspect -> suspect.disarm.stream())
            .toList();
    return Verifier.complaints(Extract.bytes(Edit.apply(text, edits)), llvm).stream()
        .map(Complaint::key)
        .filter(wanted::contains)
        .toList();
  }

  /** An attachment of a kind that LLVM does not know means nothing to it. */
  private static List<Edit> withoutAttachments(Statement.Instruction inst) {
    return inst.attachments().stream().map(each -> new Edit(each.span(), "!irlens !{}")).toList();
  }

  /** Edits after which the statement still parses and defines its name, but says nothing. */
  private static List<Edit> disarm(Statement statement, Types types) {
    var span = statement.span();
    var name = statement.definition();
    if (statement instanceof Statement.Instruction inst) {
      var type = types.result(inst);
      var value =
          (name == null ? "" : name.name() + " = ")
              + "freeze "
              + type
              + (Type.Simple.TOKEN.equals(type) ? " none" : " poison");
      return inst.opcode().isTerminator() || type == null
          ? withoutAttachments(inst)
          : List.of(new Edit(span, inst.hasResult() ? value : ""));
    } else if (statement instanceof Statement.Signature header) {
      return Stream.concat(
              header.suffix().stream()
                  .filter(each -> !each.key().equals("addrspace"))
                  .map(Attribute::span),
              header.attachments().stream().map(Attachment::span))
          .map(Edit::delete)
          .toList();
    } else if (statement instanceof Statement.DebugRecord) {
      return List.of(Edit.delete(span));
    } else if (statement instanceof Statement.Global global && name != null) {
      var space =
          Attribute.find(global.attributes(), "addrspace")
              .map(each -> "addrspace(" + each.value() + ") ")
              .orElse("");
      return List.of(
          new Edit(
              span,
              name.name().isIntrinsic() ? "" : name.name() + " = external " + space + "global i8"));
    }
    return name != null && name.name().space() == Name.Space.METADATA
        ? List.of(new Edit(span, name.name() + " = !{}"))
        : List.of();
  }
}
