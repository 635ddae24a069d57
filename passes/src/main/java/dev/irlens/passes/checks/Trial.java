package dev.irlens.passes.checks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Suppliers;
import dev.irlens.model.document.Edit;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.lit.Checked;
import dev.irlens.passes.source.Extract;
import dev.irlens.passes.tool.Llvm;
import dev.irlens.passes.tool.Outcome;
import dev.irlens.passes.tool.Scratch;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Runs FileCheck with a test's new checks on what its RUN lines have printed. */
final class Trial {
  private static final Pattern ERROR =
      Pattern.compile("(?m)^(?:.*[/\\\\])?checks\\.ll:(\\d{1,9}):\\d+: error: (.*)");
  private static final Pattern ANY_ERROR = Pattern.compile("error: (.*)");
  private static final int MOST_ROUNDS = 8;

  private final Llvm llvm;
  private final Snapshot updated;
  private final Set<Name> functions;
  private final Supplier<Ownership> ownership;
  private final Set<Name> stillFailing = new LinkedHashSet<>();

  /** Only the checks of those functions have to pass, where others failed before. */
  Trial(Llvm llvm, Snapshot updated, Set<Name> functions) {
    this.llvm = llvm.confined();
    this.updated = updated;
    this.functions = functions;
    ownership = Suppliers.memoize(() -> new Ownership(updated));
  }

  /** Gives what is left to say, or throws {@link Update.Impossible}. */
  List<String> pass(List<CheckCall> calls) {
    try (var scratch = new Scratch()) {
      calls.forEach(call -> pass(call.checked, scratch));
    }
    var names = stillFailing.stream().map(Name::toString).collect(Collectors.joining(", "));
    return names.isEmpty() ? List.of() : List.of("The checks of " + names + " still fail.");
  }

  private void pass(Checked call, Scratch scratch) {
    var excused = new HashSet<Name>();
    for (int round = 0; ; round++) {
      var file = scratch.write("checks.ll", Extract.bytes(without(excused)));
      var outcome =
          llvm.runIn(
              scratch.path(),
              "FileCheck",
              arguments(call, file),
              call.input().getBytes(UTF_8),
              false);
      if (outcome.succeeded()) {
        stillFailing.addAll(excused);
        return;
      }
      boolean goesOn = false;
      for (var error : ERROR.matcher(outcome.errors()).results().toList()) {
        var line = updated.text().line(Integer.parseInt(error.group(1)) - 1);
        var owner = ownership.get().at(line.end()).orElse(null);
        if (owner != null && !functions.contains(owner) && !call.passed()) {
          goesOn |= excused.add(owner);
        }
      }
      if (!goesOn || round == MOST_ROUNDS) {
        throw new Update.Impossible(complaint(outcome));
      }
    }
  }

  private String complaint(Outcome outcome) {
    var placed = ERROR.matcher(outcome.errors());
    var any = ANY_ERROR.matcher(outcome.errors());
    var start = "FileCheck would fail with the new checks too";
    if (placed.find()) {
      var line = updated.written(updated.text().line(Integer.parseInt(placed.group(1)) - 1));
      return start + ": " + placed.group(2).strip() + "\n" + line.strip();
    }
    return start + (any.find() ? ": " + any.group(1).strip() : ".");
  }

  /** The text in which the directives of some functions match anything, on the same lines. */
  private String without(Set<Name> excused) {
    var edits = new ArrayList<Edit>();
    for (var function : excused) {
      for (var each : ownership.get().of(function)) {
        edits.add(new Edit(each.comment(), "; " + each.prefix() + ": {{^}}"));
      }
    }
    return Edit.apply(updated.written(), edits);
  }

  /** The recorded input takes the place of a file. */
  private static List<String> arguments(Checked call, Path file) {
    var arguments = new ArrayList<String>();
    var given = call.arguments().iterator();
    while (given.hasNext()) {
      var word = given.next();
      if (word.matches("--?input-file") && given.hasNext()) {
        given.next();
      } else if (!word.matches("--?input-file=.*")) {
        arguments.add(word.equals("%s") ? file.toString() : word);
      }
    }
    return arguments;
  }
}
