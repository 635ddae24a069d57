package dev.irlens.model.debug;

import com.google.common.base.Suppliers;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.irlens.model.diagnostic.SourceLine;
import dev.irlens.model.document.Part;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.flow.Body;
import dev.irlens.model.flow.Inst;
import dev.irlens.model.flow.Local;
import dev.irlens.model.ir.Attachment;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Opcode;
import dev.irlens.model.ir.Statement;
import dev.irlens.model.ir.Type;
import dev.irlens.model.types.DataLayout;
import dev.irlens.model.types.Types;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What debug information says of one function's values and instructions. */
public final class FunctionSource {
  /** Fewer instructions could equal an array's length by chance. */
  private static final int LEAST_ELEMENTS = 8;

  private final Snapshot snapshot;
  private final Nodes nodes;
  private final Part part;
  private final Body body;
  private final Node subprogram;
  private final Supplier<Set<Name>> recorded = Suppliers.memoize(this::nodesInRecords);
  private final Supplier<Multiset<Node>> loadsAt = Suppliers.memoize(this::countLoads);

  /** One step of an inlining chain, the innermost first. */
  public record Call(SourceLine place, String function) {}

  FunctionSource(Snapshot snapshot, Nodes nodes, Part part) {
    this.snapshot = snapshot;
    this.nodes = nodes;
    this.part = part;
    body = Body.of(part);
    var header = body.signature();
    subprogram = header == null ? Node.NONE : attached(header.attachments());
  }

  public Body body() {
    return body;
  }

  public boolean isDescribed() {
    return subprogram.exists();
  }

  public Optional<SourceLine> place() {
    return subprogram.place();
  }

  /** Where an instruction comes from, and the calls through which it was inlined. */
  public List<Call> calls(Inst inst) {
    var calls = new ArrayList<Call>();
    for (var location : locationOf(inst).chain("inlinedAt")) {
      location
          .place()
          .ifPresent(place -> calls.add(new Call(place, subprogramOf(location).text("name"))));
    }
    return calls;
  }

  /** The innermost place in the function's own file, as the user can do little in a library's. */
  public Optional<SourceLine> placeOf(Inst inst) {
    var places = calls(inst).stream().map(Call::place).toList();
    var own = place().map(SourceLine::file).orElse("");
    return places.stream()
        .filter(each -> each.file().equals(own))
        .findFirst()
        .or(() -> places.stream().findFirst());
  }

  /** That of its instruction or, as an alloca has none, of its first user that has one. */
  public Optional<SourceLine> placeOf(Local local) {
    return located(local).flatMap(this::placeOf);
  }

  /**
   * The variables that a value is, or for an alloca holds; the function's own before those of
   * inlined ones.
   */
  public List<Variable> variablesOf(Local local) {
    if (!isDescribed()) {
      return List.of();
    }
    var records = recordsOf(local);
    if (records.isEmpty() && local.kind() == Local.Kind.PARAMETER) {
      records = recordsOfHome(local);
    } else if (records.isEmpty() && !isAlloca(local)) {
      records = recordsOfAssignments(local);
    }
    if (records.isEmpty()) {
      return inferred(local)
          .map(variable -> variable(variable, List.of(), Certainty.INFERRED))
          .stream()
          .toList();
    }
    return records.stream()
        .sorted(Comparator.comparing(DebugRecord::inlined))
        .map(each -> variable(each.variable(), each.fragment(), Certainty.RECORDED))
        .distinct()
        .toList();
  }

  /**
   * Whether a value that is no known variable is none at all. Line tables name no variables, and
   * what is stored may be a part of one.
   */
  public boolean canBeATemporary(Local local) {
    return subprogram.node("unit").text("emissionKind").equals("FullDebug")
        && (isAlloca(local) || local.uses().stream().noneMatch(FunctionSource::isStored));
  }

  private enum Certainty {
    RECORDED,
    INFERRED
  }

  private List<DebugRecord> recordsOf(Local local) {
    var records = new ArrayList<DebugRecord>();
    for (var use : local.uses()) {
      var user = use.user();
      if (user == null || user.syntax().calls("llvm.dbg")) {
        int offset = part.start() + use.span().start();
        snapshot
            .statementAt(offset)
            .flatMap(
                placed -> DebugRecord.read(snapshot.text().tokens(placed.span()), offset, nodes))
            .filter(each -> !each.variable().text("name").isEmpty())
            .filter(each -> each.storage() || !isAlloca(local))
            .ifPresent(records::add);
      }
    }
    return records;
  }

  /** A frontend copies each parameter to an alloca, a flag by way of a cast, and describes that. */
  private List<DebugRecord> recordsOfHome(Local value) {
    var user = value.uses().size() == 1 ? value.uses().get(0).user() : null;
    if (user == null) {
      return List.of();
    }
    var result = user.result();
    if (user.opcode() == Opcode.ZEXT && result != null && value.kind() == Local.Kind.PARAMETER) {
      return recordsOfHome(result);
    }
    var home =
        user.opcode() == Opcode.STORE && value.uses().get(0).operand() == 0 ? user.local(1) : null;
    if (home == null || !isAlloca(home)) {
      return List.of();
    }
    return recordsOf(home).stream().filter(each -> each.variable().number("arg") > 0).toList();
  }

  /** Before optimisation a value becomes a variable by being stored to all of its alloca. */
  private List<DebugRecord> recordsOfAssignments(Local value) {
    var records = new ArrayList<DebugRecord>();
    for (var use : value.uses()) {
      var store = use.user();
      var home = store != null && isStored(use) ? store.local(1) : null;
      if (home != null && isAlloca(home)) {
        long bits = bitsOf(new Types(snapshot).of(value));
        recordsOf(home).stream()
            .filter(each -> DebugTypes.bits(each.variable().node("type")) == bits)
            .forEach(records::add);
      }
    }
    return records;
  }

  private static boolean isStored(Local.Use use) {
    var user = use.user();
    return user != null && user.opcode() == Opcode.STORE && use.operand() == 0;
  }

  /**
   * Optimisation can drop every record of a variable and keep the variable. It is then taken for
   * the alloca of its size, or for the values of a line that has one for each of its elements, if
   * it is the only variable that fits.
   */
  private Optional<Node> inferred(Local local) {
    var inst = local.inst();
    var location = located(local).map(this::locationOf).orElse(Node.NONE);
    if (inst == null || !location.exists()) {
      return Optional.empty();
    }
    var scopes = location.node("scope").chain("scope");
    var fitting = new ArrayList<Node>();
    for (var variable : subprogramOf(location).node("retainedNodes").children()) {
      boolean visible =
          variable.is("DILocalVariable")
              && scopes.contains(variable.node("scope"))
              && variable.number("line") <= location.number("line");
      if (visible
          && !recorded.get().contains(variable.name())
          && fits(variable.node("type"), local, inst)
          && (isAlloca(local) || isFirstToFill(variable, locationOf(inst)))) {
        fitting.add(variable);
      }
    }
    return fitting.size() == 1 ? Optional.of(fitting.get(0)) : Optional.empty();
  }

  private boolean fits(Node type, Local local, Inst inst) {
    long element = DebugTypes.elementBits(type);
    if (element == 0) {
      return false;
    } else if (isAlloca(local)) {
      return inst.syntax().type() instanceof Type.Array
          && bitsOf(inst.syntax().type()) == DebugTypes.bits(type);
    }
    long count = DebugTypes.bits(type) / element;
    return count >= LEAST_ELEMENTS
        && inst.opcode() == Opcode.LOAD
        && bitsOf(inst.syntax().type()) == element
        && loadsAt.get().count(locationOf(inst)) == count
        && body.instructions().stream()
            .noneMatch(
                other ->
                    other.opcode() == Opcode.ALLOCA
                        && bitsOf(other.syntax().type()) == DebugTypes.bits(type));
  }

  /** A later line that loads as many values is likely to combine them with the variable. */
  private boolean isFirstToFill(Node variable, Node location) {
    var loads = loadsAt.get();
    for (var other : loads.elementSet()) {
      long line = other.number("line");
      if (loads.count(other) == loads.count(location)
          && line >= variable.number("line")
          && line < location.number("line")) {
        return false;
      }
    }
    return true;
  }

  private long bitsOf(@Nullable Type type) {
    return new DataLayout(snapshot).of(type).map(layout -> layout.size() * Byte.SIZE).orElse(-1L);
  }

  private Multiset<Node> countLoads() {
    var loads = HashMultiset.<Node>create();
    body.instructions().stream()
        .filter(inst -> inst.opcode() == Opcode.LOAD)
        .forEach(inst -> loads.add(locationOf(inst)));
    return loads;
  }

  private Set<Name> nodesInRecords() {
    var names = new HashSet<Name>();
    part.section()
        .forEachStatement(
            (statement, base) -> {
              if (statement instanceof Statement.DebugRecord
                  || (statement instanceof Statement.Instruction inst && inst.calls("llvm.dbg"))) {
                statement.refs().forEach(ref -> names.add(ref.name()));
              }
            });
    return names;
  }

  private static Variable variable(Node node, List<Long> fragment, Certainty certainty) {
    var type = node.node("type");
    long bits = fragment.isEmpty() ? DebugTypes.bits(type) : fragment.get(1);
    return new Variable(
        node.text("name"),
        fragment.isEmpty() ? "" : DebugTypes.partOf(type, fragment.get(0), bits),
        node.place().orElse(null),
        bits / Byte.SIZE,
        certainty == Certainty.INFERRED,
        fragment.isEmpty() ? DebugTypes.largeMembersOfFuture(type) : List.of());
  }

  private Optional<Inst> located(Local local) {
    var users = isAlloca(local) ? local.uses().stream().map(Local.Use::user) : Stream.<Inst>empty();
    return Stream.concat(Stream.ofNullable(local.inst()), users.filter(Objects::nonNull))
        .filter(inst -> locationOf(inst).number("line") > 0)
        .findFirst();
  }

  private Node locationOf(Inst inst) {
    return attached(inst.syntax().attachments());
  }

  private Node attached(List<Attachment> attachments) {
    for (var each : attachments) {
      if (each.kind().equals("dbg") && each.node() != null) {
        return nodes.named(each.node());
      }
    }
    return Node.NONE;
  }

  private static Node subprogramOf(Node location) {
    return location.chain("scope").stream()
        .filter(scope -> scope.is("DISubprogram"))
        .findFirst()
        .orElse(Node.NONE);
  }

  private static boolean isAlloca(Local local) {
    var inst = local.inst();
    return inst != null && inst.opcode() == Opcode.ALLOCA;
  }
}
