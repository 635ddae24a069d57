package dev.irlens.model.flow;

import com.google.common.base.Suppliers;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Part;
import dev.irlens.model.document.Section;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Ref;
import dev.irlens.model.ir.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A function with its local names resolved and its blocks linked. It is built whatever errors the
 * text has.
 */
public final class Body {
  /** A body is larger than its text and quick to rebuild, so only those in use are kept. */
  private static final LoadingCache<Section, Body> RECENT =
      CacheBuilder.newBuilder().weakKeys().weakValues().build(CacheLoader.from(Body::new));

  private final Map<Name, Local> byName;
  private final List<Local> locals;
  private final List<Block> blocks = new ArrayList<>();
  private final List<Inst> instructions;
  private final Set<Local> irregular = new LinkedHashSet<>();
  private final Set<Name> repeated = new HashSet<>();

  /** The uses of each name that has not been defined yet. */
  private final Map<Name, List<Local.Use>> waiting = new HashMap<>();

  private final List<Ref> unresolved = new ArrayList<>();
  private final Supplier<Dominators> dominators = Suppliers.memoize(() -> new Dominators(blocks));
  private Statement.@Nullable Signature signature;
  private boolean intact = true;
  private boolean closed;
  private long nextNumber;

  public static Body of(Section function) {
    return RECENT.getUnchecked(function);
  }

  public static Body of(Part function) {
    return of(function.section());
  }

  private Body(Section function) {
    int count = function.chunks().stream().mapToInt(chunk -> chunk.pieces().size()).sum();
    byName = new HashMap<>(count * 3 / 2);
    locals = new ArrayList<>(count);
    instructions = new ArrayList<>(count);
    // One pass, as a long function does not fit the processor's cache.
    function.forEachStatement(
        (statement, base) -> resolve(statement, base, define(statement, base)));
    waiting.values().stream()
        .flatMap(List::stream)
        .sorted(Comparator.comparingInt(use -> use.span().start()))
        .forEach(
            use ->
                unresolved.add(
                    new Ref(
                        use.ref().name(), use.ref().role(), use.span().start(), use.span().end())));
    blocks.forEach(Body::link);
  }

  /** The header, unless it does not parse. */
  public Statement.@Nullable Signature signature() {
    return signature;
  }

  /** Whether every statement parses. Otherwise blocks and numbers may not be the author's. */
  public boolean isIntact() {
    return intact;
  }

  /** Whether it ends with its brace. */
  public boolean isClosed() {
    return closed;
  }

  public List<Block> blocks() {
    return Collections.unmodifiableList(blocks);
  }

  public List<Inst> instructions() {
    return Collections.unmodifiableList(instructions);
  }

  /** All definitions in the order of the text, repeated ones too. */
  public List<Local> locals() {
    return Collections.unmodifiableList(locals);
  }

  public List<Local> parameters() {
    return locals().stream().filter(each -> each.kind() == Local.Kind.PARAMETER).toList();
  }

  public @Nullable Local local(Name name) {
    return byName.get(name);
  }

  /**
   * The definitions that repeat a name, take a number that is not free, or name what yields
   * nothing.
   */
  public Set<Local> irregular() {
    return Collections.unmodifiableSet(irregular);
  }

  /** The names with more than one definition. */
  public Set<Name> repeated() {
    return Collections.unmodifiableSet(repeated);
  }

  /** The uses of local names that nothing defines. */
  public List<Ref> unresolved() {
    return Collections.unmodifiableList(unresolved);
  }

  /** The same uses, in no order, with the instructions that make them. */
  public List<Local.Use> unresolvedUses() {
    return waiting.values().stream().flatMap(List::stream).toList();
  }

  public Dominators dominators() {
    return dominators.get();
  }

  /** The last instruction that starts at or before the offset. */
  public @Nullable Inst instructionFrom(int offset) {
    int low = 0;
    int high = instructions.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (instructions.get(middle).span().start() <= offset) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low == 0 ? null : instructions.get(low - 1);
  }

  /** Gives the instruction, if the statement is one. */
  private @Nullable Inst define(Statement statement, int base) {
    closed = statement instanceof Statement.Close;
    var name = statement.definition();
    if (statement instanceof Statement.Instruction syntax) {
      var block = blocks.isEmpty() ? null : blocks.get(blocks.size() - 1);
      if (block == null || block.isTerminated()) {
        block = open(null, new Span(syntax.span().start(), syntax.span().start()), base);
      }
      var inst = new Inst(syntax, base, block, instructions.size());
      instructions.add(inst);
      block.instructions.add(inst);
      boolean yields = syntax.hasResult();
      if (name != null || yields) {
        inst.result =
            add(name, Local.Kind.VALUE, name == null ? syntax.opcodeSpan() : syntax.span(), base);
        inst.result.inst = inst;
        if (!yields) {
          irregular.add(inst.result);
        }
      }
      return inst;
    } else if (statement instanceof Statement.Label) {
      open(name, statement.span(), base);
    } else if (statement instanceof Statement.Signature header) {
      signature = header;
      for (var parameter : header.parameters()) {
        add(parameter.name(), Local.Kind.PARAMETER, parameter.span(), base).parameterType =
            parameter.type();
      }
    } else if (statement instanceof Statement.Broken) {
      intact = false;
      if (name != null && name.name().space() == Name.Space.LOCAL) {
        add(name, Local.Kind.VALUE, name.span(), base);
      }
    }
    return null;
  }

  private Block open(@Nullable Ref name, Span instead, int base) {
    var label = add(name, Local.Kind.BLOCK, instead, base);
    var block = new Block(label, blocks.size());
    label.block = block;
    blocks.add(block);
    return block;
  }

  private Local add(@Nullable Ref ref, Local.Kind kind, Span instead, int base) {
    boolean written = ref != null && !ref.name().isEmpty();
    var name = ref != null && written ? ref.name() : Name.numbered(Name.Space.LOCAL, nextNumber);
    var local =
        new Local(
            name,
            kind,
            base + (ref == null ? instead.start() : ref.start()),
            base + (ref == null ? instead.end() : ref.end()),
            written,
            nextNumber);
    var first = byName.putIfAbsent(name, local);
    if (first != null || (name.isNumbered() && name.number() < nextNumber)) {
      irregular.add(local);
    }
    if (name.isNumbered()) {
      nextNumber = name.number() + 1;
    }
    locals.add(local);
    if (first == null) {
      var earlier = waiting.isEmpty() ? null : waiting.remove(name);
      if (earlier != null) {
        earlier.forEach(local::add);
      }
    } else {
      repeated.add(name);
      if (!first.isWritten()) {
        byName.put(name, local);
        local.takeUsesOf(first);
      }
    }
    return local;
  }

  private void resolve(Statement statement, int base, @Nullable Inst user) {
    int operand = 0;
    var refs = statement.refs();
    for (int i = 0; i < refs.size(); i++) {
      var ref = refs.get(i);
      if (ref.role() == Ref.Role.DEFINITION
          || ref.role() == Ref.Role.FOREIGN_BLOCK
          || ref.name().space() != Name.Space.LOCAL) {
        continue;
      }
      while (user != null
          && operand < user.operandCount()
          && user.operand(operand).end() < ref.end()) {
        operand++;
      }
      boolean direct =
          user != null && operand < user.operandCount() && user.operand(operand).local() != null;
      var use = new Local.Use(ref, base, user, direct ? operand : -1);
      var local = byName.get(ref.name());
      if (local != null) {
        local.add(use);
      } else {
        waiting.computeIfAbsent(ref.name(), none -> new ArrayList<>()).add(use);
      }
    }
  }

  private static void link(Block block) {
    var last = block.last();
    for (int i = 0; last != null && block.isTerminated() && i < last.operandCount(); i++) {
      var local = last.local(i);
      boolean argument = last.opcode().isCall() && i <= last.syntax().arguments();
      if (local != null && local.block != null && !argument) {
        block.successors.add(local.block);
        local.block.predecessors.add(block);
      }
    }
  }
}
