package dev.irlens.passes.tool;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What tools have answered: lately in memory, and earlier on disk if there is a folder for that.
 * Only successes are kept, as a failure may be the machine's.
 */
final class AnswerCache {
  private static final int MOST_BYTES = 4 << 20;
  private static final long MOST_BYTES_ON_DISK = Long.getLong("irlens.cacheBytes", 512L << 20);
  private static final int BYTES_OF_ENTRY = 1024;

  /** Dumps of every pass are looked at once, and would push out what is used again. */
  private static final int LONGEST_LOG_ON_DISK = 2 << 20;

  /** They can give a tool another LLVM than the one beside it. */
  private static final List<String> LOADER_VARIABLES =
      List.of("LD_LIBRARY_PATH", "LD_PRELOAD", "DYLD_LIBRARY_PATH");

  private record Question(Launch launch, HashCode input) {}

  private final Cache<Question, Outcome> answers =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumWeight(MOST_BYTES)
          .weigher((Question question, Outcome outcome) -> outcome.weight() + BYTES_OF_ENTRY)
          .build();

  private final ExecutorService writer =
      Executors.newSingleThreadExecutor(Processes.daemons("cache-%d"));

  private volatile @Nullable DiskCache disk;

  void keepIn(@Nullable Path folder) {
    disk = folder == null ? null : new DiskCache(folder, MOST_BYTES_ON_DISK);
  }

  boolean hasFolder() {
    return disk != null;
  }

  Outcome get(Launch launch, byte[] input, Supplier<Outcome> run) {
    var question = new Question(launch, Hashing.murmur3_128().hashBytes(input));
    var outcome = answers.getIfPresent(question);
    if (outcome == null) {
      var stored = disk;
      outcome = stored == null ? run.get() : through(stored, keyOf(question), run);
      if (outcome.succeeded() && outcome.weight() < MOST_BYTES / 4) {
        answers.put(question, outcome);
      }
    }
    return outcome;
  }

  Optional<byte[]> recall(List<String> key) {
    return Optional.ofNullable(disk)
        .flatMap(stored -> stored.read(keyOf(key)))
        .map(Outcome::output);
  }

  void remember(List<String> key, byte[] content) {
    var stored = disk;
    if (stored != null) {
      stored.write(keyOf(key), new Outcome(Outcome.Ending.EXITED, 0, content, "", Map.of()));
    }
  }

  /** Waits until all that is to be on disk is there. */
  void flush() {
    if (disk != null) {
      CompletableFuture.runAsync(() -> {}, writer).join();
    }
  }

  void clearMemory() {
    answers.invalidateAll();
  }

  private Outcome through(DiskCache stored, HashCode key, Supplier<Outcome> run) {
    var known = stored.read(key);
    if (known.isPresent()) {
      return known.get();
    }
    var outcome = run.get();
    if (outcome.succeeded() && outcome.errors().length() <= LONGEST_LOG_ON_DISK) {
      writer.execute(() -> stored.write(key, outcome));
    }
    return outcome;
  }

  private static HashCode keyOf(Question question) {
    var launch = question.launch;
    var words = new ArrayList<>(launch.program());
    words.addAll(launch.arguments());
    words.add(new TreeMap<>(launch.environment()).toString());
    words.add(List.of(question.input, launch.stamp(), launch.limit(), launch.writes()).toString());
    return keyOf(words);
  }

  /** It has irlens's own jar too, which stands in for a tool and decides the form of an entry. */
  private static HashCode keyOf(List<String> words) {
    var key = Hashing.murmur3_128().newHasher().putLong(Stamp.of(Jvm.classPath()));
    var variables = LOADER_VARIABLES.stream().map(name -> String.valueOf(System.getenv(name)));
    for (var word : Stream.concat(variables, words.stream()).toList()) {
      key.putInt(word.length()).putBytes(word.getBytes(UTF_8));
    }
    return key.hash();
  }
}
