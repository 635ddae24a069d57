package dev.irlens.passes.mir;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Severity;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.mir.Mention;
import dev.irlens.model.mir.MirFile;
import dev.irlens.model.mir.MirFunction;
import dev.irlens.passes.failure.Failure;
import dev.irlens.passes.tool.Llvm;
import dev.irlens.passes.tool.Outcome;
import dev.irlens.passes.verify.Verifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * What the parser and the machine verifier of {@code llc} say of a file for one target.
 *
 * @param successors for each function that is accepted, those of each block, all by their places
 */
public record MirVerdict(
    List<Diagnostic> diagnostics, Map<String, List<List<Integer>>> successors) {
  /** Each costs a run of {@code llc}, which stops at the first. */
  static final int MOST_BROKEN = 25;

  /** The flags choose the target. */
  public static MirVerdict of(Snapshot snapshot, List<String> flags, Llvm llvm) {
    return new Search(snapshot, flags, llvm).verdict();
  }

  /** Runs {@code llc} again on the functions after each that it rejects. */
  private static final class Search {
    private final Snapshot snapshot;
    private final MirFile file;
    private final List<String> arguments;
    private final Llvm llvm;
    private final List<Diagnostic> found = new ArrayList<>();

    Search(Snapshot snapshot, List<String> flags, Llvm llvm) {
      this.snapshot = snapshot;
      this.llvm = llvm;
      file = requireNonNull(snapshot.mir());
      arguments = Stream.concat(flags.stream(), Stream.of("-x=mir", "-run-pass=none")).toList();
    }

    MirVerdict verdict() {
      var sound = new ArrayList<>(file.functions());
      var pending = file.functions();
      var outcome = run(pending);
      while (!outcome.succeeded()) {
        int broken = explain(outcome, pending);
        if (broken < 0) {
          return new MirVerdict(found, Map.of());
        }
        sound.remove(pending.get(broken));
        pending = pending.subList(broken + 1, pending.size());
        if (pending.isEmpty()) {
          break;
        } else if (file.functions().size() - sound.size() == MOST_BROKEN) {
          found.add(unchecked(pending));
          return new MirVerdict(found, Map.of());
        }
        outcome = run(pending);
      }
      if (sound.isEmpty()) {
        return new MirVerdict(found, Map.of());
      }
      return new MirVerdict(found, successorsIn(sound.equals(pending) ? outcome : run(sound)));
    }

    /** Gives the index of the function that is at fault, or -1 if none is. */
    private int explain(Outcome outcome, List<MirFunction> pending) {
      var failure = Failure.read("llc", outcome);
      var located = ParserError.in(outcome.errors(), snapshot, llvm.toolchain()).orElse(null);
      if (outcome.ending() != Outcome.Ending.EXITED
          || (located == null && failure.kind() == Failure.Kind.USAGE)) {
        found.add(failure.diagnostic(Code.TOOLCHAIN, snapshot.text().line(0), null));
        return -1;
      }
      var log = new VerifierLog(outcome.errors());
      int broken =
          Iterables.indexOf(
              pending,
              function ->
                  located == null
                      ? function.name().equals(log.function())
                      : function.span().touches(located.span().start()));
      if (broken < 0) {
        broken = firstFailing(pending);
      }
      if (located != null) {
        found.add(located);
      } else if (broken < 0) {
        explainModule(failure);
      } else if (log.function() != null) {
        found.addAll(log.findings(pending.get(broken)));
      } else {
        found.add(unlocated(failure, pending.get(broken)));
      }
      return broken;
    }

    /** By halves. */
    private int firstFailing(List<MirFunction> pending) {
      int passing = -1;
      int failing = pending.size();
      while (failing - passing > 1) {
        int middle = (passing + failing) / 2;
        if (run(pending.subList(0, middle)).succeeded()) {
          passing = middle;
        } else {
          failing = middle;
        }
      }
      return failing - 1;
    }

    private void explainModule(Failure failure) {
      var ofIr =
          file.module().isEmpty()
              ? List.<Diagnostic>of()
              : Verifier.run(snapshot, llvm).stream().filter(Diagnostic::isError).toList();
      found.addAll(ofIr);
      if (ofIr.isEmpty()) {
        found.add(failure.diagnostic(Code.VERIFIER, snapshot.text().line(0), null));
      }
    }

    private Diagnostic unlocated(Failure failure, MirFunction function) {
      if (failure.kind() == Failure.Kind.ERROR) {
        var reason = failure.reason().replaceFirst("^<stdin>: ", "");
        return UnlocatedError.of(reason, file, function);
      }
      return failure.diagnostic(Code.CODEGEN_ERROR, function.nameSpan(), function.irName());
    }

    private static Diagnostic unchecked(List<MirFunction> rest) {
      return Diagnostic.of(
          Code.LIMIT,
          Severity.WARNING,
          rest.get(0).nameSpan(),
          "llc rejects %d functions above, so this one and those after it are not checked."
              .formatted(MOST_BROKEN));
    }

    private Outcome run(List<MirFunction> functions) {
      return llvm.run("llc", arguments, MirInput.of(file, functions));
    }
  }

  /** {@code llc} prints them also where the text leaves them out. */
  private static Map<String, List<List<Integer>>> successorsIn(Outcome printed) {
    var all = new HashMap<String, List<List<Integer>>>();
    for (var function : new MirFile(printed.succeeded() ? printed.text() : "").functions()) {
      var blocks = function.body().blocks();
      var places = new HashMap<String, Integer>();
      blocks.forEach(block -> places.put(block.number().id(), block.index()));
      var edges = new ArrayList<List<Integer>>();
      for (var block : blocks) {
        var listed = requireNonNullElse(block.successors(), List.<Mention>of());
        edges.add(
            listed.stream().map(each -> places.get(each.id())).filter(Objects::nonNull).toList());
      }
      all.put(function.name(), edges);
    }
    return all;
  }
}
