package dev.irlens.model.document;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Sets;
import com.google.common.graph.Traverser;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Statement;
import dev.irlens.model.syntax.Piece;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The module-level names of a snapshot, as the splitter found them. The table is cut into shards,
 * so that an edit copies only the few it changes.
 */
public final class Symbols {
  /**
   * Most names of a large module are those of metadata, which takes all the shards after the other
   * spaces'.
   */
  private static final int SHARDS_OF_SPACE = 64;

  private static final int FIRST_OF_METADATA = Name.Space.values().length * SHARDS_OF_SPACE;
  private static final int SHARDS_OF_METADATA = 1024;

  static final Symbols NONE =
      new Symbols(Collections.nCopies(FIRST_OF_METADATA + SHARDS_OF_METADATA, Map.of()), Set.of());

  /** Where a name is defined. */
  public record Site(Chunk chunk, Piece piece) {
    public String text() {
      return chunk.text().substring(piece.start(), piece.end());
    }

    /** The statement there, with offsets that count from its chunk. */
    public Statement statement() {
      for (var each : chunk.statements()) {
        if (each.span().start() <= piece.start() && piece.start() < each.span().end()) {
          return each;
        }
      }
      throw new IllegalStateException("A piece has its statement.");
    }
  }

  private final List<Map<Name, List<Site>>> shards;
  private final Set<Name> repeated;

  private Symbols(List<Map<Name, List<Site>>> shards, Set<Name> repeated) {
    this.shards = shards;
    this.repeated = repeated;
  }

  /** The definitions of a name, in no particular order. */
  public List<Site> sites(Name name) {
    return shards.get(shard(name)).getOrDefault(name, List.of());
  }

  public boolean defines(Name name) {
    return !sites(name).isEmpty();
  }

  public Stream<Name> names(Name.Space space) {
    return shards.subList(firstShard(space), firstShard(space) + shardCount(space)).stream()
        .flatMap(shard -> shard.keySet().stream());
  }

  /** The names with more than one definition. */
  public Set<Name> repeated() {
    return repeated;
  }

  /** The names that only one of the two tables has. */
  Set<Name> namesChangedSince(Symbols older) {
    var changed = new HashSet<Name>();
    for (int i = 0; i < shards.size(); i++) {
      if (isCopied(i, older)) {
        changed.addAll(
            Sets.symmetricDifference(shards.get(i).keySet(), older.shards.get(i).keySet()));
      }
    }
    return changed;
  }

  /** The types whose definitions differ, and those that are made of them. */
  Set<Name> typesChangedSince(Symbols older) {
    var changed = new HashSet<Name>();
    int first = firstShard(Name.Space.TYPE);
    for (int i = first; i < first + SHARDS_OF_SPACE; i++) {
      if (isCopied(i, older)) {
        Sets.union(shards.get(i).keySet(), older.shards.get(i).keySet()).stream()
            .filter(
                name ->
                    !sites(name).equals(older.sites(name))
                        && !texts(name).equals(older.texts(name)))
            .forEach(changed::add);
      }
    }
    if (!changed.isEmpty()) {
      var users = ArrayListMultimap.<Name, Name>create();
      names(Name.Space.TYPE)
          .forEach(
              type ->
                  sites(type)
                      .get(0)
                      .statement()
                      .refs()
                      .forEach(ref -> users.put(ref.name(), type)));
      Traverser.<Name>forGraph(users::get).breadthFirst(List.copyOf(changed)).forEach(changed::add);
    }
    return changed;
  }

  Symbols replace(List<Chunk> removed, List<Chunk> added) {
    var before = sitesIn(removed);
    var after = sitesIn(added);
    if (before.isEmpty() && after.isEmpty()) {
      return this;
    }
    var next = new ArrayList<>(shards);
    var copied = new BitSet();
    var stillRepeated = new HashSet<>(repeated);
    Function<Name, Map<Name, List<Site>>> ownShard =
        name -> {
          int index = shard(name);
          if (!copied.get(index)) {
            copied.set(index);
            next.set(index, new HashMap<>(next.get(index)));
          }
          return next.get(index);
        };
    // Only the few names that are there already need a list that can change.
    var lists = new HashMap<Name, List<Site>>();
    Function<Name, List<Site>> list =
        name ->
            lists.computeIfAbsent(
                name, none -> new ArrayList<>(ownShard.apply(name).getOrDefault(name, List.of())));
    var gone = new HashSet<>(removed);
    before.stream()
        .map(Symbols::nameOf)
        .distinct()
        .forEach(name -> list.apply(name).removeIf(site -> gone.contains(site.chunk)));
    for (var site : after) {
      var name = nameOf(site);
      if (ownShard.apply(name).putIfAbsent(name, List.of(site)) != null) {
        list.apply(name).add(site);
      }
    }
    lists.forEach(
        (name, sites) -> {
          ownShard
              .apply(name)
              .compute(name, (key, old) -> sites.isEmpty() ? null : List.copyOf(sites));
          if (sites.size() > 1) {
            stillRepeated.add(name);
          } else {
            stillRepeated.remove(name);
          }
        });
    return new Symbols(next, stillRepeated);
  }

  @SuppressWarnings("ReferenceEquality") // Comparing the entries is what this saves.
  private boolean isCopied(int shard, Symbols older) {
    return shards.get(shard) != older.shards.get(shard);
  }

  private List<String> texts(Name name) {
    return sites(name).stream().map(Site::text).toList();
  }

  private static List<Site> sitesIn(List<Chunk> chunks) {
    var sites = new ArrayList<Site>();
    for (var chunk : chunks) {
      for (var piece : chunk.pieces()) {
        if (piece.name() != null) {
          sites.add(new Site(chunk, piece));
        }
      }
    }
    return sites;
  }

  private static Name nameOf(Site site) {
    return requireNonNull(site.piece.name()).name();
  }

  /** Takes high bits, as each shard's own table goes by the low ones. */
  private static int shard(Name name) {
    return firstShard(name.space())
        + ((name.hashCode() * 0x9E3779B1)
            >>> (Integer.SIZE - Integer.numberOfTrailingZeros(shardCount(name.space()))));
  }

  private static int firstShard(Name.Space space) {
    return space == Name.Space.METADATA ? FIRST_OF_METADATA : space.ordinal() * SHARDS_OF_SPACE;
  }

  private static int shardCount(Name.Space space) {
    return space == Name.Space.METADATA ? SHARDS_OF_METADATA : SHARDS_OF_SPACE;
  }
}
