package dev.irlens.passes.checks;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.lit.Checked;
import dev.irlens.passes.lit.RunResult;
import dev.irlens.passes.lit.Script;
import dev.irlens.passes.tool.Llvm;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Gives a test new checks, by LLVM's script or by itself, once FileCheck has passed with them. */
public final class Updater {
  private static final String NO_FILECHECK =
      "No RUN line gives its output to FileCheck. End one with | FileCheck %s.";
  private static final int MOST_SINGLE_TRIALS = 4;

  private final Snapshot snapshot;
  private final @Nullable Path file;
  private final @Nullable Path scripts;
  private final Llvm llvm;
  private final Ownership ownership;

  /** Those whose input has a function of the test. */
  private final List<CheckCall> calls = new ArrayList<>();

  /** The prefixes that only such calls read. */
  private final Set<String> prefixes = new LinkedHashSet<>();

  /** The RUN lines that should have reached FileCheck, and did not. */
  private final List<RunResult> unfinished = new ArrayList<>();

  /** All calls on the test that are to pass, whatever they are given. */
  private final List<CheckCall> allCalls = new ArrayList<>();

  /** The RUN lines that want FileCheck to fail. */
  private final List<RunResult> negated = new ArrayList<>();

  private final List<RunResult> runLines;

  /**
   * Starts from the results of the test's RUN lines.
   *
   * @param scripts the folder with LLVM's scripts, if the settings give one
   */
  public Updater(
      Snapshot snapshot,
      @Nullable Path file,
      List<RunResult> runLines,
      @Nullable Path scripts,
      Llvm llvm) {
    this.snapshot = snapshot;
    this.file = file;
    this.runLines = runLines;
    this.scripts = scripts;
    this.llvm = llvm;
    ownership = new Ownership(snapshot);
    var commands = new HashMap<Span, String>();
    Script.read(snapshot).lines().forEach(line -> commands.put(line.span(), line.command()));
    var untouchable = new HashSet<String>();
    for (var line : runLines) {
      var command = commands.getOrDefault(line.span(), "");
      if (command.matches(".*\\bnot +FileCheck\\b.*")) {
        negated.add(line);
        continue;
      }
      var expected = Prefixes.ofCommand(command);
      if (line.checked().size() < expected.size()) {
        unfinished.add(line);
        expected.forEach(untouchable::addAll);
      }
      for (var checked : line.checked()) {
        if (checked.arguments().contains("%s")) {
          allCalls.add(new CheckCall(snapshot, checked));
        }
      }
    }
    for (var call : allCalls) {
      if (call.excerpts.isEmpty()) {
        untouchable.addAll(call.prefixes);
      } else {
        calls.add(call);
        prefixes.addAll(call.prefixes);
      }
    }
    prefixes.removeAll(untouchable);
    calls.removeIf(call -> Collections.disjoint(call.prefixes, prefixes));
  }

  /** What FileCheck was given, as an editor's name for a language. */
  public static String languageOf(Snapshot snapshot, Checked call) {
    var first = Excerpts.of(snapshot, call.input()).values().stream().findFirst();
    return switch (first.map(Excerpt::dialect).orElse(Excerpt.Dialect.ANALYSIS)) {
      case IR -> "llvm";
      case MIR -> "mir";
      case ASSEMBLY -> "asm";
      case PTX -> "ptx";
      case ANALYSIS -> "plaintext";
    };
  }

  /** Throws {@link Update.Impossible} with the reason where there is none. */
  public Update ofFile() {
    Set<Name> all =
        new Tested(snapshot)
            .all().stream()
                .map(Tested.Subject::name)
                .collect(Collectors.toCollection(LinkedHashSet::new));
    var script = script().orElse(null);
    if (script != null) {
      return byScript(script, null, all);
    }
    requireOutput();
    try {
      return plainFor(all);
    } catch (Update.Impossible e) {
      return tried(plain().replacingAll(all), all, calls);
    }
  }

  /** Throws {@link Update.Impossible} with the reason where there is none. */
  public Update of(Name function) {
    var script = script().orElse(null);
    if (script != null && !script.takesFunction()) {
      throw new Update.Impossible(script.name() + " updates only whole files.");
    } else if (script != null) {
      return byScript(script, function, Set.of(function));
    }
    requireOutput();
    if (!isPrinted(function) && ownership.of(function).isEmpty()) {
      throw new Update.Impossible("The output of the RUN lines has no " + function + ".");
    }
    return plainFor(Set.of(function));
  }

  /** What stands beside a function may check what irlens does not, and stays if it can. */
  private Update plainFor(Set<Name> functions) {
    if (functions.stream()
        .flatMap(each -> ownership.of(each).stream())
        .anyMatch(ownership::onlyTouches)) {
      try {
        return tried(plain().sparing(functions), functions, calls);
      } catch (Update.Impossible e) {
        // It is about the function after all.
      }
    }
    return tried(plain().replacing(functions), functions, calls);
  }

  /** The functions that have no checks, and were seen to pass with new ones. */
  public Set<Name> checkable() {
    var bare = new LinkedHashSet<Name>();
    calls.forEach(call -> bare.addAll(call.excerpts.keySet()));
    bare.removeIf(function -> !ownership.of(function).isEmpty());
    if (bare.size() > 1 && succeeds(() -> together(bare))) {
      return bare;
    }
    return bare.stream()
        .limit(MOST_SINGLE_TRIALS)
        .filter(function -> succeeds(() -> of(function)))
        .collect(Collectors.toSet());
  }

  private Update together(Set<Name> functions) {
    var script = script().orElse(null);
    if (script == null) {
      return plainFor(functions);
    }
    return script.takesFunction() ? ofFile() : of(functions.iterator().next());
  }

  private static boolean succeeds(Supplier<Update> update) {
    try {
      return !update.get().edits().isEmpty();
    } catch (Update.Impossible e) {
      return false;
    }
  }

  private boolean isPrinted(Name function) {
    return calls.stream().anyMatch(call -> call.excerpts.containsKey(function));
  }

  private void requireOutput() {
    if (!calls.isEmpty()) {
      return;
    } else if (!unfinished.isEmpty()) {
      throw new Update.Impossible(whyUnfinished());
    }
    boolean checksNothing = runLines.stream().allMatch(line -> line.checked().isEmpty());
    throw new Update.Impossible(
        checksNothing
            ? NO_FILECHECK
            : "FileCheck is given no function of this file under a prefix of its own. Is -S missing for opt, or does a pass rename them all?");
  }

  private String whyUnfinished() {
    var first = unfinished.get(0);
    return "The RUN line on line "
        + numberOf(first)
        + " did not reach FileCheck: "
        + first.reason().replaceFirst("\\.?$", ".");
  }

  private int numberOf(RunResult line) {
    return snapshot.text().position(line.span().start()).line() + 1;
  }

  /** A test that irlens has written checks for stays with them. */
  private Optional<UpdateScript> script() {
    var named = UpdateScript.namedBy(snapshot).orElse(null);
    if (named != null) {
      var script = UpdateScript.find(named, scripts, file);
      if (script.isEmpty()) {
        throw new Update.ScriptMissing(named);
      }
      return script;
    }
    var dialects = new HashSet<Excerpt.Dialect>();
    calls.forEach(call -> call.excerpts.values().forEach(each -> dialects.add(each.dialect())));
    boolean hasOwn = snapshot.text().toString().contains(Ownership.MARK);
    return hasOwn || dialects.size() != 1
        ? Optional.empty()
        : UpdateScript.find(UpdateScript.fitting(dialects.iterator().next()), scripts, file);
  }

  private PlainChecks plain() {
    return new PlainChecks(snapshot, ownership, calls, prefixes);
  }

  /** A script gives the RUN lines to a shell, so all must be of the kind that irlens runs too. */
  private Update byScript(UpdateScript script, @Nullable Name function, Set<Name> functions) {
    if (!unfinished.isEmpty()) {
      throw new Update.Impossible(whyUnfinished());
    } else if (allCalls.isEmpty()) {
      throw new Update.Impossible(NO_FILECHECK);
    } else if (Script.read(snapshot).lines().stream()
        .anyMatch(line -> line.command().matches(".*(`|\\$\\().*"))) {
      throw new Update.Impossible(
          "A RUN line has ` or $(, which the shell of " + script.name() + " might run.");
    }
    var edits = Update.between(snapshot, script.run(snapshot, file, function, llvm));
    boolean removes =
        ownership.all().stream()
            .anyMatch(
                each -> edits.stream().anyMatch(edit -> edit.span().contains(each.comment())));
    boolean handWritten = removes && UpdateScript.namedBy(snapshot).isEmpty();
    return tried(new Update(script.name(), edits, handWritten, List.of()), functions, allCalls);
  }

  private Update tried(Update update, Set<Name> functions, List<CheckCall> passing) {
    var updated = snapshot.rewritten(update.appliedTo(snapshot));
    var notes = new ArrayList<>(new Trial(llvm, updated, functions).pass(passing));
    if (!unfinished.isEmpty()) {
      notes.add(whyUnfinished() + " Its checks stay as they are.");
    }
    for (var line : negated) {
      notes.add(
          "The RUN line on line "
              + numberOf(line)
              + " wants FileCheck to fail, and was not tried.");
    }
    if (Script.read(snapshot).conditions().containsKey("XFAIL")) {
      notes.add("The test has XFAIL, and may now pass.");
    }
    return update.noting(notes);
  }
}
