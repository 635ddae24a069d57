package dev.irlens.model.document;

import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The results remembered on a snapshot's sections, side by side in arrays that an edit splices.
 * Going through all of them is then one pass over memory, and not a visit to each section.
 */
final class Columns {
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Column(Object context, @Nullable Optional<?>[] cells) {}

  private final Map<Section.Memo<?>, Column> columns = new ConcurrentHashMap<>();

  /** The cells for a memo. One that is still null may be filled by any thread. */
  @Nullable Optional<?>[] cells(Section.Memo<?> memo, Object context, int count) {
    return columns.compute(
            memo,
            (key, known) ->
                known != null && known.context.equals(context)
                    ? known
                    : new Column(context, new Optional<?>[count]))
        .cells;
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
          next.columns.put(memo, new Column(column.context, cells));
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
