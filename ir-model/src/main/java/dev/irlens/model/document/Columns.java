package dev.irlens.model.document;

import dev.irlens.model.ir.Name;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The results remembered for a snapshot's sections, side by side in arrays that an edit splices.
 * Going through all of them is then one pass over memory, and not a visit to each section.
 */
final class Columns {
  /** More changed names than this are not worth looking for in each section. */
  private static final int MOST_CHANGES = 64;

  /** The results of one memo, which hold for the symbols if they depend on any. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Column(Symbols symbols, @Nullable Optional<?>[] cells) {}

  private final Map<Memo<?>, Column> columns = new ConcurrentHashMap<>();

  /** The cells for a memo. One that is still null may be filled by any thread. */
  @Nullable Optional<?>[] cells(Memo<?> memo, Symbols symbols, List<Section> sections) {
    var basis = memo.basis == Memo.Basis.TEXT ? Symbols.NONE : symbols;
    return columns.compute(
            memo,
            (key, known) -> {
              if (known == null) {
                return new Column(basis, new Optional<?>[sections.size()]);
              }
              return known.symbols.equals(basis)
                  ? known
                  : new Column(
                      basis,
                      without(
                          memo.basis == Memo.Basis.NAMES
                              ? basis.namesChangedSince(known.symbols)
                              : basis.typesChangedSince(known.symbols),
                          known.cells,
                          sections));
            })
        .cells;
  }

  /** Forgets what was found in the sections that mention one of the names. */
  private static @Nullable Optional<?>[] without(
      Set<Name> names, @Nullable Optional<?>[] cells, List<Section> sections) {
    if (names.isEmpty()) {
      return cells;
    }
    var kept = new Optional<?>[cells.length];
    // A global without a name takes a number, which any section may mention.
    if (names.size() <= MOST_CHANGES && names.stream().noneMatch(Name::isEmpty)) {
      var changed = List.copyOf(names);
      for (int i = 0; i < cells.length; i++) {
        kept[i] = sections.get(i).mayMention(changed) ? null : cells[i];
      }
    }
    return kept;
  }

  /**
   * The columns after the sections from one index up to another have made way for so many new ones.
   */
  Columns splice(int from, int to, int added) {
    var next = new Columns();
    columns.forEach(
        (memo, column) -> {
          var cells = new Optional<?>[column.cells.length - (to - from) + added];
          System.arraycopy(column.cells, 0, cells, 0, from);
          System.arraycopy(column.cells, to, cells, from + added, column.cells.length - to);
          next.columns.put(memo, new Column(column.symbols, cells));
        });
    return next;
  }

  /**
   * Running sums after the items from one index up to another have made way for items of these
   * sizes.
   */
  static int[] spliceSums(int[] sums, int from, int to, int[] sizes) {
    var next = Arrays.copyOf(sums, sums.length - (to - from) + sizes.length);
    for (int i = 0; i < sizes.length; i++) {
      next[from + i + 1] = next[from + i] + sizes[i];
    }
    int moved = sizes.length - (to - from);
    int growth = next[from + sizes.length] - sums[to];
    for (int i = to + 1; i < sums.length; i++) {
      next[i + moved] = sums[i] + growth;
    }
    return next;
  }
}
