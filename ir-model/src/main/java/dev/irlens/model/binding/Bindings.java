package dev.irlens.model.binding;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.History;
import dev.irlens.model.document.Part;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.flow.Local;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Ref;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The definition that each use of some names means. Where the text is plain, that is LLVM's
 * reading. Otherwise a use means what it did when the text was last plain, and a newer use the one
 * definition that it can mean.
 */
public final class Bindings {
  private final Snapshot snapshot;
  private final Part function;
  private final Version present;
  private final Map<Local.Use, Local> meanings = new LinkedHashMap<>();
  private @Nullable Reading reading;
  private @Nullable String doubt;

  public Bindings(Snapshot snapshot, History history, Part function, Predicate<Name> names) {
    this.snapshot = snapshot;
    this.function = function;
    present = new Version(function.section());
    if (present.isPlain(names)) {
      for (var local : present.body().locals()) {
        if (names.test(local.name())) {
          local.uses().forEach(use -> meanings.put(use, local));
        }
      }
      return;
    }
    for (var version : Past.leadingTo(present, snapshot, history, function, names)) {
      reading = new Reading(version, reading, names);
    }
    for (var line : present.lines()) {
      for (var use : line.uses()) {
        if (doubt == null && names.test(use.ref().name())) {
          bind(use, requireNonNull(reading));
        }
      }
    }
  }

  /** Why a use cannot be bound, as sentences for the user. With a doubt, the rest is incomplete. */
  public @Nullable String doubt() {
    return doubt;
  }

  /** Offsets count from the start of the function's section. */
  public Map<Local.Use, Local> meanings() {
    return Collections.unmodifiableMap(meanings);
  }

  /** The blocks that a name may mean where it is not followed: in a comment or another entity. */
  public List<Local> blocksCalled(Name name) {
    var found = new ArrayList<>(reading == null ? present.called(name) : reading.answeringTo(name));
    found.removeIf(local -> local.kind() != Local.Kind.BLOCK);
    return found;
  }

  /** The same for a name that was written before the edits, which cannot mean a newer block. */
  public List<Local> blocksOnceCalled(Name name) {
    var found = new ArrayList<>(blocksCalled(name));
    var last = reading;
    if (found.size() > 1 && last != null) {
      found.removeIf(block -> !last.wasCalled(block, name));
    }
    return found;
  }

  private void bind(Local.Use use, Reading last) {
    var name = use.ref().name();
    var found = last.candidates(use);
    var former = last.formerly(use);
    var namesakes = present.called(name);
    var subject = name + " on line " + lineOf(use.span());
    if (namesakes.stream().anyMatch(last::isRenumbered)
        || (former != null && last.isRenumbered(former))) {
      doubt =
          "Some numbers were changed by hand, so it is not known what "
              + subject
              + " means. Undo those changes, or finish them.";
    } else if (found.size() == 1) {
      meanings.put(use, found.get(0));
    } else if (found.size() > 1) {
      var lines = found.stream().map(local -> lineOf(local.span())).collect(joining(" or "));
      doubt =
          subject
              + " may mean the definition on line "
              + lines
              + ". Write a name on the one that is meant and on its uses.";
    } else if (!namesakes.isEmpty()) {
      doubt =
          "The numbers have moved, and it is not known what "
              + subject
              + " meant before. Write a name on its definition and on its uses.";
    } else if (use.ref().role() == Ref.Role.USE) {
      doubt = subject + " is not defined. Define it, or change that use, first.";
    }
  }

  private String lineOf(Span span) {
    return String.valueOf(snapshot.text().position(span.start() + function.start()).line() + 1);
  }
}
