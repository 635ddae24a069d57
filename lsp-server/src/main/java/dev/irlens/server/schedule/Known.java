package dev.irlens.server.schedule;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.Suppliers;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import dev.irlens.codegen.backend.Resources;
import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.document.Part;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.document.UseGraph;
import dev.irlens.model.ir.Name;
import dev.irlens.server.analysis.Report;
import dev.irlens.server.analysis.Results;
import dev.irlens.server.analysis.Stage;
import dev.irlens.server.query.Advising;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What LLVM has said that still holds for a text. A finding stays only while its function is
 * unchanged, with all that the function depends on, and it is placed by its tokens.
 *
 * @param uses none once the text has changed beyond comparison
 * @param changed the entities that have changed since that graph was made of a whole text
 */
record Known(Report report, @Nullable UseGraph uses, Set<Name> changed) {
  static final Known NOTHING = new Known(Report.NONE, null, Set.of());

  /** These may lie in a function that is used by, or was inlined into, the one that causes them. */
  private static final Set<Code> OF_CALLERS =
      EnumSet.of(
          Code.VERIFIER,
          Code.CONVERGENCE,
          Code.REMARK,
          Code.SPILLED_VALUE,
          Code.STACK_MEMORY,
          Code.COROUTINE_FRAME,
          Code.DEAD_AFTER_PASS,
          Code.CODEGEN_ERROR,
          Code.CODEGEN_WARNING,
          Code.MACHINE_VERIFIER);

  /** These are about the whole text, wherever they are shown. */
  private static final Set<Code> OF_ALL_TEXT =
      EnumSet.of(Code.FILECHECK, Code.RUN_LINE, Code.TOOLCHAIN);

  static Known of(Report report, Snapshot snapshot) {
    return new Known(report, UseGraph.of(snapshot), Set.of());
  }

  /** What is left once the settings or the tools have changed. */
  Known emptied() {
    return new Known(report.emptied(), uses, changed);
  }

  Known after(Change change) {
    var before = change.before().mir();
    var after = change.after().mir();
    if (before != null && after != null) {
      return new Known(
          change.keepsRuns() ? new MirChange(before, after).keptOf(report) : report.emptied(),
          null,
          Set.of());
    }
    var difference = change.difference();
    if (change.isInvisible()) {
      // A refusal may quote a line number.
      var moved = keep(report, change, each -> !each.isError() || each.code() != Code.TOOLCHAIN);
      return new Known(moved, uses, changed);
    }
    var allChanged = Set.copyOf(Sets.union(changed, difference.changed()));
    var bare = report.withRunLines(List.of());
    if (uses == null || difference.reachesEverything()) {
      var none = change.keepsRuns() ? bare.withFindings(List.of(), List.of()) : emptied().report;
      return new Known(none, null, Set.of());
    } else if (!change.keepsRuns()) {
      return new Known(emptied().report, uses, allChanged);
    }

    var affected = uses.affectedBy(difference);
    var graph = uses;
    Supplier<Set<Name>> inlinable = Suppliers.memoize(() -> graph.withUses(affected));
    Predicate<Diagnostic> holds =
        finding -> {
          var function = functionOf(finding, change.before());
          return function != null
              && !OF_ALL_TEXT.contains(finding.code())
              && !affected.contains(function)
              && !(OF_CALLERS.contains(finding.code()) && inlinable.get().contains(function));
        };
    var runs =
        report.runs().stream().map(run -> run.about(name -> !affected.contains(name))).toList();
    return new Known(
        keep(bare.withFindings(report.general(), runs), change, holds), uses, allChanged);
  }

  /** Whether nothing was lost on the way from an earlier state. */
  boolean hasAllOf(Known earlier) {
    return report.diagnostics().size() == earlier.report.diagnostics().size();
  }

  /** This, but where errors stopped LLVM early, with what is still known of the later stages. */
  Known keeping(Known older) {
    if (report.stoppedAt() == null) {
      return this;
    }
    var general = new LinkedHashSet<>(report.general());
    if (report.stoppedAt() == Stage.MODEL) {
      older.report.general().stream()
          .filter(each -> each.code() == Code.VERIFIER || each.code() == Code.COROUTINE)
          .forEach(general::add);
    }
    var toolchain =
        older.report.toolchain() == null ? report.toolchain() : older.report.toolchain();
    var merged =
        new Report(
            toolchain,
            report.stoppedAt(),
            List.copyOf(general),
            older.report.runs(),
            report.runLines(),
            report.expectsErrors(),
            report.names());
    return new Known(merged, uses, changed);
  }

  /** With what a slice has shown of some functions in place of what was known of them. */
  Known refreshed(Known slice, Set<Name> covered, Snapshot snapshot) {
    Predicate<Diagnostic> isCovered = finding -> covered.contains(functionOf(finding, snapshot));
    var runs = new ArrayList<Results>();
    for (var fresh : slice.report.runs()) {
      var own =
          fresh.diagnostics().stream()
              .filter(isCovered)
              .filter(each -> !OF_ALL_TEXT.contains(each.code()));
      var results = fresh.about(covered::contains).withDiagnostics(own.toList());
      for (var older : report.runs()) {
        if (older.run().equals(fresh.run())) {
          var others = older.diagnostics().stream().filter(isCovered.negate()).toList();
          results =
              older.about(name -> !covered.contains(name)).withDiagnostics(others).plus(results);
        }
      }
      runs.add(results);
    }
    return new Known(report.withFindings(report.general(), runs), slice.uses, changed);
  }

  /** Findings that are yet to be advised on, with the advice that still holds from before. */
  Known withAdviceOf(Known older) {
    var runs = new ArrayList<Results>();
    for (var fresh : report.runs()) {
      var advised = new HashMap<List<Object>, Diagnostic>();
      for (var results : older.report.runs()) {
        results.diagnostics().stream()
            .filter(
                each -> results.run().equals(fresh.run()) && Advising.CODES.contains(each.code()))
            .forEach(each -> advised.put(List.of(each.code(), each.span()), each));
      }
      runs.add(
          fresh.withDiagnostics(
              fresh.diagnostics().stream()
                  .map(each -> advised.getOrDefault(List.of(each.code(), each.span()), each))
                  .toList()));
    }
    return new Known(report.withFindings(report.general(), runs), uses, changed);
  }

  /** With the figures and frames of a run whose findings are still to come. */
  Known withFigures(Results fresh) {
    var measured = fresh.resources().stream().map(Resources::function).collect(toSet());
    var runs = new ArrayList<>(report.runs());
    int place = Iterables.indexOf(runs, older -> older.run().equals(fresh.run()));
    if (place < 0) {
      runs.add(fresh);
    } else {
      runs.set(place, runs.get(place).about(name -> !measured.contains(name)).plus(fresh));
    }
    return new Known(report.withFindings(report.general(), runs), uses, changed);
  }

  /** With warnings that are known before the runs end. */
  Known foreseeing(List<Diagnostic> warnings) {
    var general = new LinkedHashSet<>(report.general());
    general.addAll(warnings);
    return new Known(report.withFindings(List.copyOf(general), report.runs()), uses, changed);
  }

  private static Report keep(Report report, Change change, Predicate<Diagnostic> holds) {
    UnaryOperator<List<Diagnostic>> moved =
        findings ->
            findings.stream().filter(holds).flatMap(each -> change.move(each).stream()).toList();
    var runs =
        report.runs().stream()
            .map(run -> run.withDiagnostics(moved.apply(run.diagnostics())))
            .toList();
    return report.withFindings(moved.apply(report.general()), runs);
  }

  private static @Nullable Name functionOf(Diagnostic finding, Snapshot snapshot) {
    return snapshot.functionAt(finding.span().start()).map(Part::name).orElse(null);
  }
}
