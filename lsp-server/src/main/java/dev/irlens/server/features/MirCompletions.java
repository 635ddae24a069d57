package dev.irlens.server.features;

import static java.util.Objects.requireNonNull;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.flow.Body;
import dev.irlens.model.flow.Local;
import dev.irlens.model.ir.Name;
import dev.irlens.model.mir.Mention;
import dev.irlens.model.mir.MirFunction;
import dev.irlens.model.mir.MirInstruction;
import dev.irlens.model.mir.MirToken;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** What can be written in the body of a machine function: its own names, and the file's opcodes. */
final class MirCompletions {
  private static final Pattern PREFIX = Pattern.compile("[%@$]?[\\w.-]*$");
  private static final int LONGEST_PREFIX = 200;

  private MirCompletions() {}

  static Completions.Proposals at(Snapshot snapshot, int offset) {
    var file = requireNonNull(snapshot.mir());
    var before = file.slice(new Span(offset - snapshot.text().position(offset).column(), offset));
    var tail = before.substring(Math.max(0, before.length() - LONGEST_PREFIX));
    var prefix = PREFIX.matcher(tail).results().findFirst().orElseThrow().group();
    var function =
        file.functionAt(offset).filter(each -> each.bodySpan().touches(offset)).orElse(null);
    var typed = new Span(offset - prefix.length(), offset);
    var items = new LinkedHashMap<String, Completions.Kind>();
    if (function == null || before.contains(";")) {
      return new Completions.Proposals(typed, List.of(), true);
    } else if (prefix.startsWith("%")) {
      addLocals(snapshot, function, typed, items);
    } else if (prefix.startsWith("@")) {
      snapshot
          .symbols()
          .names(Name.Space.GLOBAL)
          .forEach(name -> items.put(name.toString(), Completions.Kind.GLOBAL));
      file.functions()
          .forEach(each -> items.put(each.irName().toString(), Completions.Kind.FUNCTION));
    } else if (!prefix.startsWith("$") && before.matches("(?:.*=)?\\s*\\w*")) {
      file.functions().stream()
          .flatMap(each -> each.body().instructions().stream())
          .map(MirInstruction::opcode)
          .filter(opcode -> opcode.kind() == MirToken.Kind.WORD && opcode.start() != typed.start())
          .forEach(opcode -> items.put(opcode.text(), Completions.Kind.KEYWORD));
    }
    var fitting =
        items.entrySet().stream()
            .filter(item -> Fuzzy.matches(prefix, item.getKey()))
            .map(item -> new Completions.Item(item.getKey(), item.getValue(), "", ""))
            .toList();
    int shown = Math.min(fitting.size(), Completions.MOST);
    return new Completions.Proposals(typed, fitting.subList(0, shown), shown == fitting.size());
  }

  private static void addLocals(
      Snapshot snapshot, MirFunction function, Span typed, Map<String, Completions.Kind> items) {
    for (var each : function.mentions()) {
      if (each.irName() == null
          && each.role() != Mention.Role.USE
          && each.span().start() != typed.start()) {
        items.put(
            each.title(),
            each.kind() == Mention.Kind.BLOCK ? Completions.Kind.LABEL : Completions.Kind.VALUE);
      }
    }
    for (var part : snapshot.function(function.irName()).stream().toList()) {
      for (var local : Body.of(part).locals()) {
        var kind = local.kind() == Local.Kind.BLOCK ? Mention.Kind.IR_BLOCK : Mention.Kind.IR_VALUE;
        items.put(kind.prefix() + local.name().spelling(), Completions.Kind.VALUE);
      }
    }
  }
}
