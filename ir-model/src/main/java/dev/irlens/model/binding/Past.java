package dev.irlens.model.binding;

import com.google.common.collect.Lists;
import dev.irlens.model.document.Edit;
import dev.irlens.model.document.History;
import dev.irlens.model.document.Part;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.flow.Body;
import dev.irlens.model.ir.Name;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Walks back through the versions of one function that parse, leaving out what was undone. */
final class Past {
  // In characters. A walk that ends early knows less, so more is refused.
  private static final long MOST_HASHED = 100_000_000;
  private static final long MOST_READ = 8_000_000;
  private static final long HASH_FACTOR = 0x9E3779B97F4A7C15L;

  private final @Nullable Name name;
  private final List<Edit> undos;

  /** For each number of undos, the greatest number that gives the same text. */
  private final int[] earliest;

  private Snapshot text;
  private int undone;
  private long read;

  private Past(Snapshot snapshot, History history, Part function) {
    var present = snapshot.text().slice(function.span());
    name = function.name();
    undos = history.undoing(function.span());
    earliest = findEarliest(present, undos);
    text = Snapshot.of(present);
  }

  /**
   * The versions that lead to the present one, which is the last. The first is the latest in which
   * the names were plain, or else the oldest that is known.
   */
  static List<Version> leadingTo(
      Version present, Snapshot snapshot, History history, Part function, Predicate<Name> names) {
    var past = new Past(snapshot, history, function);
    var versions = new ArrayList<>(List.of(present));
    var version = past.previous();
    while (version != null) {
      var earlier = past.previous();
      var later = versions.get(versions.size() - 1);
      if (!version.isPlain(names)) {
        versions.add(version);
      } else if (earlier == null || !isMidMove(earlier, version, later)) {
        versions.add(version);
        break;
      }
      version = earlier;
    }
    return Lists.reverse(versions);
  }

  /** Editors move a line by deleting and inserting it. In between, its namesake stands alone. */
  private static boolean isMidMove(Version earlier, Version version, Version later) {
    var moved = new HashSet<>(namesakes(earlier));
    moved.retainAll(new HashSet<>(namesakes(later)));
    version.lines().forEach(line -> moved.remove(line.text()));
    return !moved.isEmpty();
  }

  private static List<String> namesakes(Version version) {
    var repeated = version.body().repeated();
    var texts = new ArrayList<String>();
    for (var line : repeated.isEmpty() ? List.<Line>of() : version.lines()) {
      if (line.defined() != null && repeated.contains(line.defined().name())) {
        texts.add(line.text());
      }
    }
    return texts;
  }

  private @Nullable Version previous() {
    while (read < MOST_READ && earliest[undone] + 1 < earliest.length) {
      for (int goal = earliest[undone] + 1; undone < goal; undone++) {
        text = text.replace(undos.get(undone).span(), undos.get(undone).text());
      }
      var found =
          text.functions().stream().filter(each -> Objects.equals(each.name(), name)).toList();
      if (found.size() == 1) {
        var section = found.get(0).section();
        read += section.length();
        var body = Body.of(section);
        if (body.isIntact() && body.isClosed()) {
          return new Version(section);
        }
      }
    }
    return null;
  }

  private static int[] findEarliest(String present, List<Edit> undos) {
    var text = new StringBuilder(present);
    var hashes = new ArrayList<>(List.of(hash(text)));
    long hashed = 0;
    for (int i = 0; i < undos.size() && hashed < MOST_HASHED; i++) {
      var undo = undos.get(i);
      text.replace(undo.span().start(), undo.span().end(), undo.text());
      hashes.add(hash(text));
      hashed += text.length();
    }
    var last = new HashMap<Long, Integer>();
    for (int i = 0; i < hashes.size(); i++) {
      last.put(hashes.get(i), i);
    }
    return hashes.stream().mapToInt(last::get).toArray();
  }

  /** Blind to white space, as an editor adds and trims that on its own. */
  private static long hash(StringBuilder text) {
    long hash = 0;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c > ' ') {
        hash = (Long.rotateLeft(hash, 5) ^ c) * HASH_FACTOR;
      }
    }
    return hash;
  }
}
