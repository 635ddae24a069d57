package dev.irlens.passes.checks;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Edit;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.ir.Name;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Puts irlens's own checks into a test, in place of those that the functions had. */
final class PlainChecks {
  private static final String FILLERS =
      "; FileCheck wants each prefix used, and these have nothing of their own to check.";

  private final Snapshot snapshot;
  private final Ownership ownership;
  private final List<CheckCall> calls;
  private final Set<String> prefixes;
  private final Set<Directive> removed = new HashSet<>();
  private final Set<String> written = new HashSet<>();

  /** The functions of which only a part is checked, by prefix. */
  private final ListMultimap<String, Name> partial = LinkedListMultimap.create();

  /** The functions that a RUN line prints and has no prefix for, by its number. */
  private final ListMultimap<Integer, Name> unchecked = LinkedListMultimap.create();

  private final List<Name> gone = new ArrayList<>();
  private final List<Name> neverPrinted = new ArrayList<>();

  /** Only directives with one of the prefixes are written or removed. */
  PlainChecks(Snapshot snapshot, Ownership ownership, List<CheckCall> calls, Set<String> prefixes) {
    this.snapshot = snapshot;
    this.ownership = ownership;
    this.calls = calls;
    this.prefixes = prefixes;
  }

  /** Also removes the directives that are about no function. */
  Update replacingAll(Set<Name> functions) {
    removed.addAll(ownership.all());
    return replacing(functions);
  }

  /** Leaves the directives that only stand beside the functions. */
  Update sparing(Set<Name> functions) {
    functions.forEach(function -> removed.addAll(ownership.of(function)));
    removed.removeIf(ownership::onlyTouches);
    return write(functions);
  }

  Update replacing(Set<Name> functions) {
    functions.forEach(function -> removed.addAll(ownership.of(function)));
    return write(functions);
  }

  private Update write(Set<Name> functions) {
    removed.removeIf(each -> !prefixes.contains(each.prefix()) || Ownership.isFiller(each));
    boolean handWritten = removed.stream().anyMatch(each -> ownership.markOf(each).isEmpty());

    var edits = insertions(functions);
    if (written.isEmpty() && removed.isEmpty()) {
      throw new Update.Impossible(
          "No prefix is shared only by RUN lines whose output has "
              + (functions.size() == 1 ? functions.iterator().next() : "a function of the file")
              + ".");
    }
    edits.addAll(fillers());
    edits.addAll(deletions());
    var text = Edit.apply(snapshot.written(), edits);
    return new Update("irlens", Update.between(snapshot, text), handWritten, notes());
  }

  private List<String> notes() {
    var notes = new ArrayList<String>();
    for (var prefix : partial.keySet()) {
      notes.add(
          "The RUN lines that share "
              + prefix
              + " differ for "
              + listed(partial.get(prefix))
              + ", so only their common lines are checked. Give each a prefix of its own.");
    }
    for (int line : unchecked.keySet()) {
      notes.add(
          "The RUN line on line "
              + line
              + " checks nothing of "
              + listed(unchecked.get(line))
              + ". Give it a prefix of its own.");
    }
    if (!gone.isEmpty()) {
      notes.add(
          "The output no longer has "
              + listed(gone)
              + ", so those checks are removed and nothing checks that.");
    }
    if (!neverPrinted.isEmpty()) {
      notes.add("There are no checks for " + listed(neverPrinted) + ", which the output lacks.");
    }
    return notes;
  }

  private static String listed(List<Name> functions) {
    return functions.size() == 1 ? functions.get(0).toString() : functions.size() + " functions";
  }

  private void noteGaps(Name function, List<Sharing.Block> blocks) {
    var printing = calls.stream().filter(call -> call.excerpts.containsKey(function)).toList();
    for (var call : printing) {
      if (blocks.stream().noneMatch(block -> call.prefixes.contains(block.prefix()))) {
        unchecked.put(snapshot.text().position(call.checked.line().start()).line() + 1, function);
      }
    }
    if (printing.isEmpty() && ownership.of(function).stream().anyMatch(removed::contains)) {
      gone.add(function);
    } else if (printing.isEmpty() && ownership.of(function).isEmpty()) {
      neverPrinted.add(function);
    }
  }

  private List<Edit> insertions(Set<Name> functions) {
    var placement = new Placement(snapshot, ownership, removed);
    var blocksAt = new LinkedHashMap<Placement.Place, List<String>>();
    for (var function : functions) {
      var blocks = Sharing.of(function, calls, prefixes);
      noteGaps(function, blocks);
      for (var block : blocks) {
        var lines =
            blocksAt.computeIfAbsent(
                placement.of(function, block.reader()), none -> new ArrayList<>());
        block.lines().forEach(line -> lines.add(line.under(block.prefix())));
        lines.add(";");
        written.add(block.prefix());
        if (block.partial()) {
          partial.put(block.prefix(), function);
        }
      }
    }
    var edits = new ArrayList<Edit>();
    for (var place : blocksAt.keySet().stream().sorted(Placement.IN_ORDER).toList()) {
      var lines = requireNonNull(blocksAt.get(place));
      lines.set(lines.size() - 1, Ownership.MARK);
      edits.add(Edit.insert(place.offset(), joined(lines, place.offset())));
    }
    return edits;
  }

  private List<Edit> fillers() {
    var unused = new LinkedHashSet<String>();
    calls.stream()
        .filter(call -> !call.allowsUnusedPrefixes())
        .forEach(call -> unused.addAll(call.prefixes));
    unused.retainAll(prefixes);
    unused.removeAll(written);
    for (var each : ownership.all()) {
      if (Ownership.isFiller(each) && prefixes.contains(each.prefix())) {
        removed.add(each);
      } else if (!removed.contains(each)) {
        unused.remove(each.prefix());
      }
    }
    if (unused.isEmpty()) {
      return List.of();
    }
    var text = snapshot.text();
    var lines =
        new ArrayList<>(
            text.line(text.lineCount() - 1).length() == 0 ? List.<String>of() : List.of(""));
    lines.add(FILLERS);
    unused.forEach(prefix -> lines.add("; " + prefix + ": {{.*}}"));
    return List.of(Edit.insert(text.length(), joined(lines, text.length())));
  }

  /** The directives go with their marks and the empty comments between them, and code stays. */
  private List<Edit> deletions() {
    var text = snapshot.text();
    var edits = new ArrayList<Edit>();
    var lines = new TreeSet<Integer>();
    for (var directive : removed) {
      int line = text.position(directive.comment().start()).line();
      var code = snapshot.written(new Span(text.lineStart(line), directive.comment().start()));
      if (code.isBlank()) {
        lines.add(line);
      } else {
        edits.add(
            Edit.delete(
                new Span(
                    text.lineStart(line) + code.stripTrailing().length(),
                    directive.comment().end())));
      }
    }
    for (int line : List.copyOf(lines)) {
      if (line + 1 < text.lineCount()
          && Set.of(";", Ownership.MARK).contains(text.slice(text.line(line + 1)).strip())) {
        lines.add(line + 1);
      }
      if (line > 0 && text.slice(text.line(line - 1)).equals(FILLERS)) {
        lines.add(line - 1);
      }
    }
    lines.forEach(
        line -> edits.add(Edit.delete(new Span(text.lineStart(line), text.lineStart(line + 1)))));
    return edits;
  }

  /** The lines start with a semicolon or are empty, and are to stand at the offset. */
  private String joined(List<String> lines, int offset) {
    var comment = new Tested(snapshot).commentAt(offset);
    var end = snapshot.text().lineEnd();
    return lines.stream()
        .map(line -> (line.isEmpty() ? "" : comment + line.substring(1)) + end)
        .collect(joining());
  }
}
