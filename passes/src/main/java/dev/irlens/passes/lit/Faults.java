package dev.irlens.passes.lit;

import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.mir.MirFunction;
import dev.irlens.passes.failure.Failure;
import dev.irlens.passes.source.Extract;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Puts the failure of a RUN line where its cause is. */
final class Faults {
  static final Pattern MESSAGE =
      Pattern.compile("(?m)^(.*):(\\d{1,9}):(\\d{1,9}): (error|note): (.*)\\R(.*)");
  private static final Pattern NEAREST =
      Pattern.compile("possible intended match here|'\\w+' match was here|found here");

  private Faults() {}

  static List<Diagnostic> explain(
      Interpreter.Fault fault, Script.Line line, Snapshot snapshot, Path copy) {
    if (!fault.reason().isEmpty()) {
      return List.of(Diagnostic.error(Code.RUN_LINE, line.span(), fault.reason()));
    }
    var checks =
        fault.tool().equals("FileCheck")
            ? checks(fault.outcome().errors(), snapshot, copy)
            : List.<Diagnostic>of();
    if (!checks.isEmpty()) {
      return checks.stream()
          .map(check -> check.withRelated(line.span(), "Run by this line."))
          .toList();
    }
    var failure = Failure.read(fault.tool(), fault.outcome());
    var whole = Extract.whole(snapshot);
    var function = Optional.ofNullable(failure.symbol()).flatMap(whole::sourceOf).orElse(null);
    boolean crash =
        failure.kind() == Failure.Kind.CRASH || failure.kind() == Failure.Kind.BROKEN_IR;
    var code =
        !crash ? Code.RUN_LINE : fault.tool().equals("llc") ? Code.CODEGEN_ERROR : Code.PASS_CRASH;
    var machine =
        Optional.ofNullable(snapshot.mir())
            .flatMap(file -> file.function(String.valueOf(failure.symbol())));
    var place =
        machine
            .map(MirFunction::nameSpan)
            .orElse(function == null ? line.span() : whole.spanOf(function));
    var found =
        failure.diagnostic(
            code, crash ? place : line.span(), machine.map(MirFunction::irName).orElse(function));
    return List.of(
        found
            .withCode(found.code() == Code.TOOLCHAIN ? code : found.code())
            .withMessage(found.message().replace(copy.toString(), "%s")));
  }

  private static List<Diagnostic> checks(String errors, Snapshot snapshot, Path copy) {
    var messages = MESSAGE.matcher(errors).results().toList();
    var found = new ArrayList<Diagnostic>();
    for (int i = 0; i < messages.size(); i++) {
      var error = messages.get(i);
      if (error.group(4).equals("error") && error.group(1).equals(copy.toString())) {
        var notes = notesOnInput(messages, i, copy.toString());
        var nearest =
            notes.stream()
                .filter(Faults::isNearest)
                .findFirst()
                .map(note -> "\nNearest output: " + note.group(6).strip())
                .or(
                    () ->
                        notes.stream()
                            .findFirst()
                            .map(note -> "\nSearched from: " + note.group(6).strip()));
        int row = Integer.parseInt(error.group(2)) - 1;
        var line = snapshot.text().line(row);
        int column =
            columnIn(snapshot.written(line), error.group(6), Integer.parseInt(error.group(3)) - 1);
        var span = new Span(line.start() + column, line.end());
        found.add(
            Diagnostic.error(Code.FILECHECK, span, error.group(5).strip() + nearest.orElse("")));
      }
    }
    return found;
  }

  /** FileCheck counts in the line as it quotes it, where a run of blanks has become one. */
  private static int columnIn(String written, String quoted, int column) {
    long before = quoted.chars().limit(Math.max(0, column)).filter(c -> c > ' ').count();
    for (int i = 0; i < written.length(); i++) {
      if (written.charAt(i) > ' ' && before-- == 0) {
        return i;
      }
    }
    return written.length();
  }

  /** What FileCheck says of its input after the error with that index. */
  static List<MatchResult> notesOnInput(List<MatchResult> messages, int error, String test) {
    return messages.stream()
        .skip(error + 1)
        .takeWhile(each -> each.group(4).equals("note"))
        .filter(each -> !each.group(1).equals(test))
        .toList();
  }

  static boolean isNearest(MatchResult note) {
    return NEAREST.matcher(note.group(5)).find();
  }
}
