package dev.irlens.server.features;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Edit;
import dev.irlens.model.document.Part;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.flow.Body;
import dev.irlens.model.flow.Inst;
import dev.irlens.model.flow.Local;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Opcode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Gives the locals of a function new names, and its unnamed ones the numbers that LLVM would. */
final class Numbering {
  private final Snapshot snapshot;
  private final Part function;
  private final Body body;

  Numbering(Snapshot snapshot, Part function, Body body) {
    this.snapshot = snapshot;
    this.function = function;
    this.body = body;
  }

  List<Edit> renumber() {
    return edits(Map.of(), Set.of());
  }

  List<Edit> nameAll() {
    var names = new HashMap<Local, Name>();
    for (var local : body.locals()) {
      if (local.name().isNumbered()) {
        var inst = local.inst();
        var stem =
            local.kind() == Local.Kind.BLOCK
                ? "bb"
                : inst == null
                    ? "arg"
                    : inst.opcode() == Opcode.GETELEMENTPTR ? "gep" : inst.opcode().toString();
        names.put(
            local,
            Stream.iterate(stem + local.name().spelling(), taken -> taken + "_")
                .map(each -> new Name(Name.Space.LOCAL, each))
                .filter(name -> body.local(name) == null && !names.containsValue(name))
                .findFirst()
                .orElseThrow());
      }
    }
    return edits(names, Set.of());
  }

  /**
   * The edits that rename some locals. Where that or a deletion frees a number, the later ones move
   * down, since those that are not written would anyway.
   */
  List<Edit> edits(Map<Local, Name> renamed, Set<Inst> deleted) {
    boolean keepsNumbers =
        (!renamed.isEmpty() || !deleted.isEmpty())
            && Stream.concat(renamed.keySet().stream(), deleted.stream().map(Inst::result))
                .noneMatch(local -> local != null && local.name().isNumbered());
    var next = new LinkedHashMap<Local, Name>();
    var namesakes = new HashMap<Name, List<Local>>();
    long number = 0;
    for (var local : body.locals()) {
      if (local.inst() == null || !deleted.contains(local.inst())) {
        boolean counted = local.name().isNumbered() && !keepsNumbers && !renamed.containsKey(local);
        next.put(
            local,
            counted
                ? Name.numbered(Name.Space.LOCAL, number++)
                : renamed.getOrDefault(local, local.name()));
        namesakes.computeIfAbsent(local.name(), none -> new ArrayList<>()).add(local);
      }
    }
    var edits = new ArrayList<Edit>();
    next.forEach(
        (local, name) -> {
          if (!name.equals(local.name())) {
            definition(local, name).ifPresent(edits::add);
          }
          for (var use : local.uses()) {
            var meant =
                next.getOrDefault(
                    meant(namesakes.getOrDefault(local.name(), List.of()), local, use), name);
            if (!meant.equals(local.name())) {
              edits.add(new Edit(use.span().shift(function.start()), meant.toString()));
            }
          }
        });
    for (var ref : Referent.blockAddresses(snapshot, function)) {
      Optional.ofNullable(next.get(body.local(ref.name())))
          .filter(name -> !name.equals(ref.name()))
          .ifPresent(name -> edits.add(new Edit(ref.span(), name.toString())));
    }
    return edits;
  }

  /** Where a pasted line repeats a number, a use means the last one written before it. */
  private static Local meant(List<Local> namesakes, Local resolved, Local.Use use) {
    return !resolved.name().isNumbered()
        ? resolved
        : namesakes.stream()
            .filter(
                each ->
                    each.isWritten()
                        && (each.inst() == null ? each.span() : each.inst().span()).end()
                            <= use.span().start())
            .reduce((earlier, later) -> later)
            .orElse(resolved);
  }

  private Optional<Edit> definition(Local local, Name name) {
    var span = local.span().shift(function.start());
    var inst = local.inst();
    boolean block = local.kind() == Local.Kind.BLOCK;
    if (local.isWritten() || snapshot.text().slice(span).matches("%?\"\":?")) {
      return Optional.of(new Edit(span, block ? name.spelling() + ":" : name.toString()));
    } else if (name.isNumbered()) {
      return Optional.empty();
    } else if (block) {
      int lineStart = span.start() - snapshot.text().position(span.start()).column();
      boolean firstOnLine = snapshot.text().slice(new Span(lineStart, span.start())).isBlank();
      return Optional.of(
          firstOnLine
              ? Edit.insert(lineStart, name.spelling() + ":" + snapshot.text().lineEnd())
              : Edit.insert(span.start(), name.spelling() + ": "));
    }
    return Optional.of(
        inst == null
            ? Edit.insert(span.end(), " " + name)
            : Edit.insert(inst.span().start() + function.start(), name + " = "));
  }
}
