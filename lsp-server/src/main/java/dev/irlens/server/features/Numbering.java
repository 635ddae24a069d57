package dev.irlens.server.features;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import dev.irlens.model.binding.Bindings;
import dev.irlens.model.debug.DebugInfo;
import dev.irlens.model.debug.Variable;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Edit;
import dev.irlens.model.document.History;
import dev.irlens.model.document.Part;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.flow.Body;
import dev.irlens.model.flow.Local;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Opcode;
import dev.irlens.model.ir.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Gives the locals of a function new names, and its unnamed ones the numbers that LLVM would. Each
 * use follows the definition that it means, and where that is not known, all is {@link Refused}.
 */
final class Numbering {
  private final Snapshot snapshot;
  private final History history;
  private final Part function;
  private final Body body;
  private final Supplier<Bindings> numbers = Suppliers.memoize(() -> bindings(Name::isNumbered));
  private final Supplier<NavigableMap<Integer, Statement>> statements =
      Suppliers.memoize(this::statementsByStart);

  Numbering(Snapshot snapshot, History history, Part function) {
    this.snapshot = snapshot;
    this.history = history;
    this.function = function;
    body = Body.of(function);
  }

  List<Edit> renumber() {
    return recount(Map.of(), Set.of());
  }

  List<Edit> nameAll() {
    var source = new DebugInfo(snapshot).of(function);
    var names = new HashMap<Local, Name>();
    var taken = new HashSet<Name>();
    body.unresolved().forEach(ref -> taken.add(ref.name()));
    for (var local : body.locals()) {
      if (local.name().isNumbered()) {
        var variable =
            source.variablesOf(local).stream().filter(each -> !each.inferred()).findFirst();
        var name =
            unused(
                variable
                    .flatMap(each -> stemOf(each, local, taken))
                    .orElse(stemOf(local) + local.name().spelling()),
                taken);
        taken.add(name);
        names.put(local, name);
      }
    }
    return names.isEmpty() ? List.of() : recount(names, Set.of());
  }

  /** The first value of a variable gets its name, and later ones their number besides. */
  private Optional<String> stemOf(Variable variable, Local local, Set<Name> taken) {
    var stem = variable.fullName().replace("[", ".").replace("]", "");
    if (!stem.matches("[A-Za-z_$][\\w$.]*")) {
      return Optional.empty();
    }
    return Optional.of(
        unused(stem, taken).spelling().equals(stem) ? stem : stem + "." + local.name().spelling());
  }

  /** A name that nothing in the function has. */
  Name unused(String stem, Set<Name> taken) {
    var name = new Name(Name.Space.LOCAL, stem);
    while (body.local(name) != null || taken.contains(name)) {
      name = new Name(Name.Space.LOCAL, name.spelling() + "_");
    }
    return name;
  }

  /** Renames the local that a token defines or uses. */
  List<Edit> rename(Span token, Name old, Name name) {
    var bindings = old.isNumbered() ? certainNumbers() : certain(bindings(old::equals));
    var local = localAt(token.shift(-function.start()), old, bindings);
    return old.isNumbered()
        ? recount(Map.of(local, name), Set.of())
        : edits(Map.of(local, name), bindings, old::equals);
  }

  /** Closes the gaps that the removal of some definitions leaves. Their uses stay as they are. */
  List<Edit> without(Set<Local> removed) {
    boolean freesNumber = removed.stream().anyMatch(local -> local.name().isNumbered());
    return freesNumber ? recount(Map.of(), removed) : List.of();
  }

  /** Refuses unless the body's own links between numbers and their uses are those meant. */
  void requirePlainNumbers() {
    certainNumbers()
        .meanings()
        .forEach(
            (use, local) -> {
              if (!local.equals(body.local(use.ref().name()))) {
                throw new Refused("Renumber the unnamed values of " + function.name() + " first.");
              }
            });
  }

  private List<Edit> recount(Map<Local, Name> renamed, Set<Local> removed) {
    var bindings = certainNumbers();
    var next = new LinkedHashMap<Local, Name>();
    long number = 0;
    for (var local : body.locals()) {
      if (renamed.containsKey(local)) {
        next.put(local, renamed.get(local));
      } else if (local.name().isNumbered() && !removed.contains(local)) {
        next.put(local, Name.numbered(Name.Space.LOCAL, number++));
      }
    }
    return edits(next, bindings, Name::isNumbered);
  }

  private List<Edit> edits(Map<Local, Name> next, Bindings bindings, Predicate<Name> names) {
    var edits = new ArrayList<Edit>();
    next.forEach(
        (local, name) -> {
          if (!name.equals(local.name())) {
            definition(local, name).ifPresent(edits::add);
          }
        });
    bindings
        .meanings()
        .forEach(
            (use, local) -> {
              var name = next.get(local);
              if (name != null && !name.equals(use.ref().name())) {
                edits.add(new Edit(use.span().shift(function.start()), name.toString()));
              }
            });
    for (var ref : Referent.blockAddresses(snapshot, function)) {
      var name =
          names.test(ref.name()) ? next.get(addressed(ref.span(), ref.name(), bindings)) : null;
      if (name != null && !name.equals(ref.name())) {
        edits.add(new Edit(ref.span(), name.toString()));
      }
    }
    edits.addAll(new PredecessorComments(snapshot.text(), function, bindings, next).edits());
    return edits;
  }

  private Local localAt(Span token, Name old, Bindings bindings) {
    for (var local : body.locals()) {
      if (local.isWritten() && local.span().equals(token)) {
        return local;
      }
    }
    for (var meaning : bindings.meanings().entrySet()) {
      if (meaning.getKey().span().equals(token)) {
        return meaning.getValue();
      }
    }
    return addressed(token.shift(function.start()), old, bindings);
  }

  private Local addressed(Span token, Name name, Bindings bindings) {
    var blocks = bindings.blocksCalled(name);
    if (blocks.size() > 1 && history.undoing(token).isEmpty()) {
      blocks = bindings.blocksOnceCalled(name);
    }
    if (blocks.size() != 1) {
      throw new Refused(
          "A blockaddress names %s of %s, which has %s. Mend that first."
              .formatted(
                  name,
                  function.name(),
                  blocks.isEmpty() ? "no such block" : "several such blocks"));
    }
    return blocks.get(0);
  }

  private Bindings bindings(Predicate<Name> names) {
    return new Bindings(snapshot, history, function, names);
  }

  private Bindings certainNumbers() {
    if (!body.isIntact()) {
      throw new Refused(
          "This changes the numbers in %s, so the function's syntax errors must be mended first."
              .formatted(function.name()));
    }
    return certain(numbers.get());
  }

  private static Bindings certain(Bindings bindings) {
    if (bindings.doubt() != null) {
      throw new Refused(requireNonNull(bindings.doubt()));
    }
    return bindings;
  }

  private static String stemOf(Local local) {
    var inst = local.inst();
    if (inst == null) {
      return local.kind() == Local.Kind.BLOCK ? "bb" : "arg";
    }
    return inst.opcode() == Opcode.GETELEMENTPTR ? "gep" : inst.opcode().toString();
  }

  /** The debug records above a block's first instruction are part of that block. */
  private Edit label(int instruction, Name name) {
    var text = snapshot.text();
    int start = instruction;
    for (var above : statements.get().headMap(instruction, false).descendingMap().entrySet()) {
      if (!(above.getValue() instanceof Statement.DebugRecord)) {
        break;
      }
      start = above.getKey();
    }
    int lineStart = start - text.position(start).column();
    return text.slice(new Span(lineStart, start)).isBlank()
        ? Edit.insert(lineStart, name.spelling() + ":" + text.lineEnd())
        : Edit.insert(start, name.spelling() + ": ");
  }

  private NavigableMap<Integer, Statement> statementsByStart() {
    var all = new TreeMap<Integer, Statement>();
    function.statements().forEach(placed -> all.put(placed.span().start(), placed.statement()));
    return all;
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
      return Optional.of(label(span.start(), name));
    }
    return Optional.of(
        inst == null
            ? Edit.insert(span.end(), " " + name)
            : Edit.insert(inst.span().start() + function.start(), name + " = "));
  }
}
