package dev.irlens.model.document;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import com.google.common.graph.Traverser;
import dev.irlens.model.ir.Attribute;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Statement;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Which entities of a module name which others, and so what a change can bear on. Metadata is left
 * out. It may keep uses that the text has lost, but lacks none.
 *
 * <p>A function depends on all that it uses. One that is internal also depends on its users, as
 * passes fit it to them.
 */
public final class UseGraph {
  public static final UseGraph EMPTY = new Builder().build(null);

  private final ImmutableListMultimap<Name, Name> uses;
  private final ImmutableListMultimap<Name, Name> users;
  private final Set<Name> internal;
  private final Set<Name> constants;

  /** The graph of a whole earlier text, if this one has only the entities changed since. */
  private final @Nullable UseGraph base;

  /**
   * What must be compiled together for a function to come out as it does in the whole module.
   *
   * @param roots the entities that are kept whether or not anything uses them
   * @param covered those of which the result then is the whole module's
   */
  public record Company(Set<Name> roots, Set<Name> covered) {}

  private UseGraph(Builder built, @Nullable UseGraph base) {
    uses = built.uses.build();
    users = uses.inverse();
    internal = Set.copyOf(built.internal);
    constants = Set.copyOf(built.constants);
    this.base = base;
  }

  public static UseGraph of(Snapshot snapshot) {
    var builder = new Builder();
    snapshot.parts().forEach(builder::read);
    return builder.build(null);
  }

  /** The graph of a later text, given all entities that have changed since {@link #of}. */
  public UseGraph updated(Snapshot snapshot, Set<Name> changed) {
    var builder = new Builder();
    for (var name : changed) {
      snapshot.definition(name).ifPresent(at -> builder.read(snapshot.partAt(at.span().start())));
    }
    return builder.build(base == null ? this : base);
  }

  /** The entities that may compile otherwise after a change. */
  public Set<Name> affectedBy(Difference difference) {
    var changed = new HashSet<>(difference.changed());
    for (var name : difference.changed()) {
      if (name.space() == Name.Space.ATTRIBUTES) {
        usersOf(name).forEach(changed::add);
      }
    }
    difference.mentioned().stream().filter(this::followsItsUsers).forEach(changed::add);
    var refitted = closure(changed, name -> Iterables.filter(usesOf(name), this::followsItsUsers));
    return closure(refitted, this::usersOf);
  }

  /** The entities with all that they use, which may have been inlined into them. */
  public Set<Name> withUses(Collection<Name> entities) {
    return closure(entities, this::usesOf);
  }

  public Company companyOf(Name function) {
    var covered = new LinkedHashSet<Name>();
    var reached = new HashSet<Name>();
    var toCover = new ArrayDeque<>(List.of(function));
    var toReach = new ArrayDeque<Name>();
    while (!toCover.isEmpty() || !toReach.isEmpty()) {
      boolean covers = !toCover.isEmpty();
      var name = covers ? toCover.pop() : toReach.pop();
      if ((covers || followsItsUsers(name)) && covered.add(name) && isInternal(name)) {
        usersOf(name).forEach(toCover::add);
      }
      if (reached.add(name)) {
        usesOf(name).forEach(toReach::add);
      }
    }
    return new Company(
        new LinkedHashSet<>(Sets.filter(covered, name -> !isInternal(name))), covered);
  }

  private boolean followsItsUsers(Name name) {
    return isInternal(name)
        && !constants.contains(name)
        && (base == null || !base.constants.contains(name));
  }

  private boolean isInternal(Name name) {
    return internal.contains(name) || (base != null && base.internal.contains(name));
  }

  private Iterable<Name> usesOf(Name name) {
    return base == null ? uses.get(name) : Iterables.concat(uses.get(name), base.uses.get(name));
  }

  private Iterable<Name> usersOf(Name name) {
    return base == null ? users.get(name) : Iterables.concat(users.get(name), base.users.get(name));
  }

  private static Set<Name> closure(Collection<Name> start, Function<Name, Iterable<Name>> next) {
    return Sets.newHashSet(Traverser.<Name>forGraph(next::apply).breadthFirst(start));
  }

  private static final class Builder {
    final ImmutableListMultimap.Builder<Name, Name> uses = ImmutableListMultimap.builder();
    final Set<Name> internal = new HashSet<>();
    final Set<Name> constants = new HashSet<>();

    UseGraph build(@Nullable UseGraph base) {
      return new UseGraph(this, base);
    }

    void read(Part part) {
      var function = part.name();
      var seen = new HashSet<Name>();
      part.section()
          .forEachStatement(
              (statement, offset) -> {
                var definition = statement.definition();
                if (function != null) {
                  read(function, statement, seen);
                } else if (definition != null && isKept(definition.name())) {
                  read(definition.name(), statement, new HashSet<>());
                }
              });
    }

    private void read(Name entity, Statement statement, Set<Name> seen) {
      for (var ref : statement.refs()) {
        if (isKept(ref.name()) && !ref.name().equals(entity) && seen.add(ref.name())) {
          uses.put(entity, ref.name());
        }
      }
      if (statement instanceof Statement.Signature header && hasLocalLinkage(header.prefix())) {
        internal.add(entity);
      } else if (statement instanceof Statement.Global global
          && hasLocalLinkage(global.attributes())) {
        internal.add(entity);
        if (global.kind().equals("constant")) {
          constants.add(entity);
        }
      }
    }

    private static boolean isKept(Name name) {
      return name.space() != Name.Space.LOCAL && name.space() != Name.Space.METADATA;
    }

    private static boolean hasLocalLinkage(List<Attribute> attributes) {
      return Attribute.find(attributes, "internal").isPresent()
          || Attribute.find(attributes, "private").isPresent();
    }
  }
}
