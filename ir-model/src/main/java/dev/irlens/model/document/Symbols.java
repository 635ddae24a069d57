package dev.irlens.model.document;

import static java.util.Objects.requireNonNull;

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
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * The module-level names of a snapshot, as the splitter found them. The table is cut into shards,
 * so that an edit copies only the few it changes.
 */
public final class Symbols {
  private static final int SHARDS = 1024;
  static final Symbols NONE =
      new Symbols(Collections.nCopies(SHARDS, Map.of()), Set.of(), new Object(), new Object());

  /** Where a name is defined. */
  public record Site(Chunk chunk, Piece piece) {
    public String text() {
      return chunk.text().substring(piece.start(), piece.end());
    }

    /** The statement there, with offsets that count from its chunk. */
    public Statement statement() {
      return chunk.statements().stream()
          .filter(each -> each.span().start() <= piece.start() && piece.start() < each.span().end())
          .findFirst()
          .orElseThrow();
    }
  }

  private final List<Map<Name, List<Site>>> shards;
  private final Set<Name> repeated;
  private final Object generation;
  private final Object typeGeneration;

  private Symbols(
      List<Map<Name, List<Site>>> shards,
      Set<Name> repeated,
      Object generation,
      Object typeGeneration) {
    this.shards = shards;
    this.repeated = repeated;
    this.generation = generation;
    this.typeGeneration = typeGeneration;
  }

  /** The definitions of a name, in no particular order. */
  public List<Site> sites(Name name) {
    return shards.get(shard(name)).getOrDefault(name, List.of());
  }

  public boolean defines(Name name) {
    return !sites(name).isEmpty();
  }

  public Stream<Name> names(Name.Space space) {
    return shards.stream()
        .flatMap(shard -> shard.keySet().stream())
        .filter(name -> name.space() == space);
  }

  /** The names with more than one definition. */
  public Set<Name> repeated() {
    return repeated;
  }

  /** The same object for as long as the same names are defined. */
  public Object generation() {
    return generation;
  }

  /** The same object for as long as no type definition changes. */
  public Object typeGeneration() {
    return typeGeneration;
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
    BiConsumer<Site, Boolean> update =
        (site, present) -> {
          var name = nameOf(site);
          int index = shard(name);
          if (!copied.get(index)) {
            copied.set(index);
            next.set(index, new HashMap<>(next.get(index)));
          }
          var sites = new ArrayList<>(next.get(index).getOrDefault(name, List.of()));
          if (present) {
            sites.add(site);
          } else {
            sites.remove(site);
          }
          next.get(index).compute(name, (key, old) -> sites.isEmpty() ? null : List.copyOf(sites));
          if (sites.size() > 1) {
            stillRepeated.add(name);
          } else {
            stillRepeated.remove(name);
          }
        };
    before.forEach(site -> update.accept(site, false));
    after.forEach(site -> update.accept(site, true));
    boolean sameNames = before.size() == after.size() && names(before).equals(names(after));
    return new Symbols(
        next,
        stillRepeated,
        sameNames ? generation : new Object(),
        types(before).equals(types(after)) ? typeGeneration : new Object());
  }

  private static List<Name> names(List<Site> sites) {
    return sites.stream().map(Symbols::nameOf).toList();
  }

  private static List<String> types(List<Site> sites) {
    return sites.stream()
        .filter(site -> site.piece.kind() == Piece.Kind.TYPE)
        .map(Site::text)
        .toList();
  }

  private static List<Site> sitesIn(List<Chunk> chunks) {
    return chunks.stream()
        .flatMap(
            chunk ->
                chunk.pieces().stream().filter(p -> p.name() != null).map(p -> new Site(chunk, p)))
        .toList();
  }

  private static Name nameOf(Site site) {
    return requireNonNull(site.piece.name()).name();
  }

  /** Takes high bits, as each shard's own table goes by the low ones. */
  private static int shard(Name name) {
    return (name.spelling().hashCode() * 0x9E3779B1)
        >>> (Integer.SIZE - Integer.numberOfTrailingZeros(SHARDS));
  }
}
