package dev.irlens.model.binding;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.BiMap;
import com.google.common.collect.HashBiMap;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import dev.irlens.model.flow.Block;
import dev.irlens.model.flow.Local;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Opcode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What the uses of one version mean, given those before it. A definition is followed through the
 * versions by its origin, which is the local as it first appeared.
 */
final class Reading {
  private final Version version;
  private final Reading first;
  private final boolean plain;
  private final BiMap<Local, Local> origins = HashBiMap.create();
  private final Map<Local.Use, Local> meantOrigins = new HashMap<>();

  /** The definitions that have a name, or had it before their unwritten number moved. */
  private final SetMultimap<Name, Local> answering = LinkedHashMultimap.create();

  /** Whether the edges of the body are the author's, which they are unless a label is in doubt. */
  private final boolean linked;

  /** Reads the first version that is known, or else the one after the previous reading. */
  Reading(Version version, @Nullable Reading previous, Predicate<Name> names) {
    this.version = version;
    first = previous == null ? this : previous.first;
    plain = version.isPlain(names);
    if (previous != null) {
      // What is as it was at first needs no help from the steps between, which may hide it.
      inherit(first, new Pairing(first.version, version));
      inherit(previous, new Pairing(previous.version, version).withEdited());
    }
    for (var local : version.body().locals()) {
      var origin = origins.computeIfAbsent(local, itself -> itself);
      answering.put(local.name(), local);
      if (!local.isWritten() && origin.name().isNumbered()) {
        answering.put(origin.name(), local);
      }
    }
    linked = version.body().blocks().stream().allMatch(this::isCertain);
    remember(previous == null);
  }

  /** The definitions that answer to a name. */
  List<Local> answeringTo(Name name) {
    return List.copyOf(answering.get(name));
  }

  /** Whether the definition had that name in the first version that is known. */
  boolean wasCalled(Local local, Name name) {
    return isOld(local) && requireNonNull(origins.get(local)).name().equals(name);
  }

  private boolean isOld(Local local) {
    return first.origins.containsKey(origins.get(local));
  }

  /** Whether it was there at first, under another written number. */
  boolean isRenumbered(Local local) {
    var origin = requireNonNull(origins.get(local));
    return isOld(local)
        && local.isWritten()
        && local.name().isNumbered()
        && origin.name().isNumbered()
        && !origin.name().equals(local.name());
  }

  /** What the use meant when it was last certain, if that definition is still there. */
  @Nullable Local formerly(Local.Use use) {
    return origins.inverse().get(meantOrigins.get(use));
  }

  /** The definitions that a use may mean. It is certain if there is just one. */
  List<Local> candidates(Local.Use use) {
    var name = use.ref().name();
    var former = formerly(use);
    if (former != null && isRenumbered(former)) {
      return List.of();
    } else if (former != null && (!former.isWritten() || former.name().equals(name))) {
      return List.of(former);
    }
    var found = new ArrayList<>(answering.get(name));
    found.removeIf(local -> !Version.isOfKind(local, use));
    if (meantOrigins.containsKey(use)) {
      // Only a definition that was written in its place can stand for one that is gone.
      found.removeIf(local -> !local.isWritten() || isRenumbered(local));
    } else if (!first.plain && found.stream().anyMatch(this::isCountedAfterUnknownEdits)) {
      return List.of();
    }
    if (found.size() > 1 && found.stream().anyMatch(local -> reaches(local, use))) {
      found.removeIf(local -> !reaches(local, use));
    }
    return found;
  }

  private boolean isCountedAfterUnknownEdits(Local local) {
    var block = local.block();
    boolean leading = local.kind() == Local.Kind.PARAMETER || (block != null && block.index() == 0);
    return !local.isWritten() && !leading && isOld(local);
  }

  private boolean isCertain(Block block) {
    var label = block.label();
    return answering.get(label.name()).size() == 1
        && requireNonNull(origins.get(label)).name().equals(label.name());
  }

  /** Whether LLVM could accept the use of that definition. */
  private boolean reaches(Local local, Local.Use use) {
    var definition = local.inst();
    var user = use.user();
    if (definition == null || user == null || !use.isReal() || user.opcode() == Opcode.PHI) {
      return true;
    } else if (definition.block().equals(user.block())) {
      return definition.index() < user.index();
    }
    return !linked || version.body().dominators().dominates(definition.block(), user.block());
  }

  /** A new use of what comes later is left open, as its definition may be still to be typed. */
  private void remember(boolean forwardUsesToo) {
    for (var line : version.lines()) {
      for (var use : line.uses()) {
        if (meantOrigins.containsKey(use)) {
          continue;
        }
        var found = candidates(use);
        if (found.size() == 1
            && (forwardUsesToo || found.get(0).span().start() < use.span().start())) {
          meantOrigins.put(use, requireNonNull(origins.get(found.get(0))));
        }
      }
    }
  }

  private void inherit(Reading earlier, Pairing pairing) {
    var before = earlier.version.lines();
    var after = version.lines();
    var followers = new HashMap<Block, Block>();
    for (int i = 0; i < before.size(); i++) {
      var partner = pairing.pairs().get(i);
      if (partner == null) {
        continue;
      }
      var old = before.get(i);
      var now = after.get(partner);
      if (old.defined() != null && now.defined() != null) {
        inherit(earlier, old.defined(), now.defined());
      }
      if (old.form().equals(now.form())) {
        inheritUses(earlier, old.uses(), now.uses());
      }
      if (old.block() != null && now.block() != null) {
        followers.putIfAbsent(old.block(), now.block());
      }
    }
    // Where labels do not tell, a block is the one that holds its first instruction.
    for (var block : earlier.version.body().blocks()) {
      var follower = followers.get(block);
      if (follower != null && mayBecome(block.label(), follower.label())) {
        inherit(earlier, block.label(), follower.label());
      }
    }
  }

  private static boolean mayBecome(Local old, Local now) {
    return !old.isWritten() || !now.isWritten() || old.name().equals(now.name());
  }

  private void inherit(Reading earlier, Local old, Local now) {
    var origin = requireNonNull(earlier.origins.get(old));
    if (!origins.containsKey(now) && !origins.containsValue(origin)) {
      origins.put(now, origin);
    }
  }

  /** The uses before and after the part of a line that has changed. */
  private void inheritUses(Reading earlier, List<Local.Use> old, List<Local.Use> now) {
    int shorter = Math.min(old.size(), now.size());
    int head = 0;
    while (head < shorter && inheritUse(earlier, old.get(head), now.get(head))) {
      head++;
    }
    int tail = 1;
    while (head + tail <= shorter
        && inheritUse(earlier, old.get(old.size() - tail), now.get(now.size() - tail))) {
      tail++;
    }
  }

  private boolean inheritUse(Reading earlier, Local.Use old, Local.Use now) {
    if (!old.ref().name().equals(now.ref().name())) {
      return false;
    }
    var origin = earlier.meantOrigins.get(old);
    if (origin != null) {
      meantOrigins.putIfAbsent(now, origin);
    }
    return true;
  }
}
