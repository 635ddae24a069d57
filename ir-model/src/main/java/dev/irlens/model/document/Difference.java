package dev.irlens.model.document;

import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Sets;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.ir.Name;
import dev.irlens.model.syntax.Lexer;
import dev.irlens.model.syntax.Piece;
import dev.irlens.model.syntax.Token;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What differs between two versions of a text, entity by entity and token by token. It does not
 * matter which edits led from one to the other. Only the chunks that they do not share are read.
 */
public final class Difference {
  /** Stands for all that any function may depend on without naming it, such as the triple. */
  private static final Name MODULE = new Name(Name.Space.SUMMARY, "");

  /** A longer stretch of new text is not worth comparing. */
  private static final int LONGEST_COMPARED = 2 << 20;

  /** Old text that is still there, and how far it has moved. */
  private record Kept(int end, int shift) {}

  /** A token, and the entity that it belongs to. */
  private record Owned(Name entity, Token token) {}

  private final Snapshot before;
  private final Snapshot after;
  private final TreeMap<Integer, Kept> kept = new TreeMap<>();
  private final Set<Name> changed = new HashSet<>();
  private final Set<Name> mentioned = new HashSet<>();
  private boolean keepsTokens = true;

  private Difference(Snapshot before, Snapshot after) {
    this.before = before;
    this.after = after;
  }

  public static Difference between(Snapshot before, Snapshot after) {
    var difference = new Difference(before, after);
    difference.compare();
    return difference;
  }

  /** Whether only blanks and comments differ. */
  public boolean keepsTokens() {
    return keepsTokens;
  }

  /** Whether something differs that any function may depend on: a setting, or metadata. */
  public boolean reachesEverything() {
    return changed.contains(MODULE);
  }

  /** The entities that were added, removed or changed. */
  public Set<Name> changed() {
    return changed;
  }

  /** The globals that the new text of those entities names, where it is new. */
  public Set<Name> mentioned() {
    return mentioned;
  }

  /** Where a span of the old text is now, if the characters at both its ends are still there. */
  public Optional<Span> place(Span old) {
    var first = keptAt(old.start());
    var last = old.length() == 0 ? first : keptAt(old.end() - 1);
    return first == null || last == null
        ? Optional.empty()
        : Optional.of(new Span(old.start() + first.shift, old.end() + last.shift));
  }

  private @Nullable Kept keptAt(int offset) {
    var entry = kept.floorEntry(offset);
    return entry != null && offset < entry.getValue().end ? entry.getValue() : null;
  }

  private void compare() {
    var old = before.text().chunks();
    var now = after.text().chunks();
    int shorter = Math.min(old.size(), now.size());
    int head = 0;
    while (head < shorter && old.get(head).equals(now.get(head))) {
      head++;
    }
    int tail = 0;
    while (tail < shorter - head
        && old.get(old.size() - 1 - tail).equals(now.get(now.size() - 1 - tail))) {
      tail++;
    }
    keep(0, head, 0);
    keep(old.size() - tail, old.size(), now.size() - tail);

    var newIndices = new IdentityHashMap<Chunk, Integer>();
    for (int i = head; i < now.size() - tail; i++) {
      newIndices.put(now.get(i), i);
    }
    int oldFrom = head;
    int newFrom = head;
    for (int i = head; i < old.size() - tail; i++) {
      var shared = newIndices.get(old.get(i));
      if (shared != null) {
        compareChunks(oldFrom, i, newFrom, shared);
        keep(i, i + 1, shared);
        oldFrom = i + 1;
        newFrom = shared + 1;
      }
    }
    compareChunks(oldFrom, old.size() - tail, newFrom, now.size() - tail);
  }

  private void keep(int from, int to, int newFrom) {
    int start = before.text().start(from);
    if (from < to) {
      kept.put(start, new Kept(before.text().start(to), after.text().start(newFrom) - start));
    }
  }

  private void compareChunks(int oldFrom, int oldTo, int newFrom, int newTo) {
    int oldLength = before.text().start(oldTo) - before.text().start(oldFrom);
    int newLength = after.text().start(newTo) - after.text().start(newFrom);
    if (Math.max(oldLength, newLength) > LONGEST_COMPARED) {
      keepsTokens = false;
      changed.add(MODULE);
      return;
    }
    var oldTokens = tokens(before, oldFrom, oldTo);
    var newTokens = tokens(after, newFrom, newTo);
    keepsTokens &= areAlike(oldTokens, newTokens);
    var oldEntities = byEntity(oldTokens);
    var newEntities = byEntity(newTokens);
    for (var entity : Sets.union(oldEntities.keySet(), newEntities.keySet())) {
      compareEntity(
          entity, List.copyOf(oldEntities.get(entity)), List.copyOf(newEntities.get(entity)));
    }
  }

  private void compareEntity(Name entity, List<Owned> old, List<Owned> now) {
    if (areAlike(old, now)) {
      for (int i = 0; i < old.size(); i++) {
        var token = old.get(i).token;
        kept.put(token.start(), new Kept(token.end(), now.get(i).token.start() - token.start()));
      }
      return;
    }
    changed.add(entity);
    for (var each : now) {
      if (each.token.kind() == Token.Kind.GLOBAL) {
        mentioned.add(each.token.in(Name.Space.GLOBAL));
      }
    }
  }

  private static boolean areAlike(List<Owned> old, List<Owned> now) {
    if (old.size() != now.size()) {
      return false;
    }
    for (int i = 0; i < old.size(); i++) {
      if (!old.get(i).entity.equals(now.get(i).entity)
          || !old.get(i).token.text().equals(now.get(i).token.text())) {
        return false;
      }
    }
    return true;
  }

  private static ListMultimap<Name, Owned> byEntity(List<Owned> tokens) {
    var entities = LinkedListMultimap.<Name, Owned>create();
    tokens.forEach(each -> entities.put(each.entity, each));
    return entities;
  }

  /** The tokens of some chunks. Block comments count, as only some versions of LLVM read them. */
  private static List<Owned> tokens(Snapshot snapshot, int from, int to) {
    var text = snapshot.text();
    var pieces = new ArrayDeque<Piece>();
    for (int i = from; i < to; i++) {
      for (var piece : text.chunks().get(i).pieces()) {
        pieces.add(piece.shift(text.start(i)));
      }
    }
    int start = text.start(from);
    var owned = new ArrayList<Owned>();
    var entity = MODULE;
    int entityEnd = 0;
    for (var token : Lexer.tokensAndComments(text.slice(new Span(start, text.start(to))))) {
      var placed =
          new Token(token.kind(), token.text(), start + token.start(), start + token.end());
      while (!pieces.isEmpty() && pieces.getFirst().start() <= placed.start()) {
        var piece = pieces.pop();
        entity = entityOf(piece, snapshot);
        entityEnd = piece.end();
      }
      if (token.kind() != Token.Kind.COMMENT || token.text().startsWith("/*")) {
        owned.add(new Owned(placed.start() < entityEnd ? entity : MODULE, placed));
      }
    }
    return owned;
  }

  private static Name entityOf(Piece piece, Snapshot snapshot) {
    var own = piece.name() == null ? null : piece.name().name();
    var name =
        piece.kind().region() == Piece.Region.TOP ? own : snapshot.partAt(piece.start()).name();
    return name == null || name.space() == Name.Space.METADATA ? MODULE : name;
  }
}
