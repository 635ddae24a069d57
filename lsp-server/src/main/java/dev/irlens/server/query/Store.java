package dev.irlens.server.query;

import com.google.common.base.Suppliers;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.irlens.passes.tool.Stamp;
import dev.irlens.server.work.Task;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The answers about one version of a text. Whoever asks what another task is working out waits for
 * that. It goes with the version, so nothing is ever invalidated.
 */
public final class Store {
  private static final int MOST_BYTES = 2 << 20;
  private static final int MOST_BROWSED = 6;

  /** A query, and the state of its files. */
  record Key(Query<?> query, long stamp) {}

  private record Kept(Object answer, int weight) {}

  private record Pending(Task worker, CompletableFuture<Object> answer) {}

  private final Map<Key, Pending> pending = new ConcurrentHashMap<>();

  /** Most versions last for one keystroke, and are asked nothing. */
  private final Supplier<Cache<Key, Kept>> kept = Suppliers.memoize(Store::cache);

  private final Supplier<Cache<Key, Kept>> browsed =
      Suppliers.memoize(
          () ->
              CacheBuilder.newBuilder()
                  .concurrencyLevel(1)
                  .maximumSize(MOST_BROWSED)
                  .softValues()
                  .build());

  @SuppressWarnings("unchecked") // A key is only ever stored with its own query's answer.
  <T> T answer(Key key, Query<T> query, Task task, Supplier<T> work) {
    while (true) {
      var own = new Pending(task, new CompletableFuture<>());
      var other = pending.putIfAbsent(key, own);
      if (other == null) {
        return workOut(key, query, own, work);
      }
      try {
        return (T) task.await(other.answer, other.worker);
      } catch (CancellationException cancelled) {
        // If only the other task was cancelled, the work is now this one's.
        task.cancellation().check();
      }
    }
  }

  /** The answer, if it has been worked out and kept. It never waits. */
  @SuppressWarnings("unchecked")
  public <T> @Nullable T known(Query<T> query) {
    var known = kept.get().getIfPresent(new Key(query, Stamp.of(query.files())));
    return known == null ? null : (T) known.answer;
  }

  @SuppressWarnings("unchecked")
  private <T> T workOut(Key key, Query<T> query, Pending own, Supplier<T> work) {
    T answer;
    try {
      var cache = query.isBrowsed() ? browsed.get() : kept.get();
      var known = cache.getIfPresent(key);
      answer = known == null ? work.get() : (T) known.answer;
      int weight = query.weight(answer);
      if (known == null && query.lasts(answer) && weight < MOST_BYTES) {
        cache.put(key, new Kept(answer, weight));
      }
    } catch (RuntimeException | Error fault) {
      pending.remove(key);
      own.answer.completeExceptionally(fault);
      throw fault;
    }
    pending.remove(key);
    own.answer.complete(answer);
    return answer;
  }

  private static Cache<Key, Kept> cache() {
    return CacheBuilder.newBuilder()
        .concurrencyLevel(1)
        .maximumWeight(MOST_BYTES)
        .weigher((Key key, Kept value) -> value.weight)
        .build();
  }
}
