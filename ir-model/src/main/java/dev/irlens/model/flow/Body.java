package dev.irlens.model.flow;

import com.google.common.base.Suppliers;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Part;
import dev.irlens.model.document.Placed;
import dev.irlens.model.document.Section;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Ref;
import dev.irlens.model.ir.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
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
  private final List<Local> locals = new ArrayList<>();
  private final List<Block> blocks = new ArrayList<>();
  private final List<Inst> instructions = new ArrayList<>();
  private final Set<Name> repeated = new HashSet<>();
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
    var statements = function.statements();
    byName = new HashMap<>(statements.size() * 3 / 2);
    statements.forEach(this::define);
    int next = 0;
    for (var placed : statements) {
      resolve(
          placed,
          placed.statement() instanceof Statement.Instruction ? instructions.get(next++) : null);
    }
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

  public @Nullable Local local(Name name) {
    return byName.get(name);
  }

  /** The names with more than one definition. */
  public Set<Name> repeated() {
    return Collections.unmodifiableSet(repeated);
  }

  /** The uses of local names that nothing defines. */
  public List<Ref> unresolved() {
    return Collections.unmodifiableList(unresolved);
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

  private void define(Placed placed) {
    var statement = placed.statement();
    var name = statement.definition();
    if (statement instanceof Statement.Instruction syntax) {
      var block = blocks.isEmpty() ? null : blocks.get(blocks.size() - 1);
      if (block == null || block.isTerminated()) {
        block = open(null, new Span(placed.span().start(), placed.span().start()), placed);
      }
      var inst = new Inst(syntax, placed.base(), block, instructions.size());
      instructions.add(inst);
      block.instructions.add(inst);
      if (name != null || syntax.hasResult()) {
        inst.result = add(name, Local.Kind.VALUE, syntax.opcodeSpan(), placed.base());
        inst.result.inst = inst;
      }
    } else if (statement instanceof Statement.Label) {
      open(name, placed.span(), placed);
    } else if (statement instanceof Statement.Signature header) {
      signature = header;
      for (var parameter : header.parameters()) {
        add(parameter.name(), Local.Kind.PARAMETER, parameter.span(), placed.base()).parameterType =
            parameter.type();
      }
    } else if (statement instanceof Statement.Broken) {
      intact = false;
      if (name != null && name.name().space() == Name.Space.LOCAL) {
        add(name, Local.Kind.VALUE, name.span(), placed.base());
      }
    }
    closed = statement instanceof Statement.Close;
  }

  private Block open(@Nullable Ref name, Span instead, Placed placed) {
    var label = add(name, Local.Kind.BLOCK, instead.shift(-placed.base()), placed.base());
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
            name, kind, (ref == null ? instead : ref.span()).shift(base), written, nextNumber);
    if (name.isNumbered()) {
      nextNumber = name.number() + 1;
    }
    locals.add(local);
    var first = byName.putIfAbsent(name, local);
    if (first != null) {
      repeated.add(name);
      byName.put(name, first.isWritten() ? first : local);
    }
    return local;
  }

  private void resolve(Placed placed, @Nullable Inst user) {
    int operand = 0;
    for (var ref : placed.statement().refs()) {
      if (ref.name().space() != Name.Space.LOCAL
          || ref.role() == Ref.Role.DEFINITION
          || ref.role() == Ref.Role.FOREIGN_BLOCK) {
        continue;
      }
      var local = byName.get(ref.name());
      var span = placed.span(ref);
      if (local == null) {
        unresolved.add(new Ref(ref.name(), ref.role(), span.start(), span.end()));
        continue;
      }
      while (user != null
          && operand < user.operandCount()
          && user.operand(operand).end() < ref.end()) {
        operand++;
      }
      boolean direct =
          user != null && operand < user.operandCount() && user.operand(operand).local() != null;
      if (user != null && direct) {
        user.operands[operand] = local;
      }
      local.uses.add(new Local.Use(span, user, direct ? operand : -1));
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
