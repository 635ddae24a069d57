package dev.irlens.server.analysis;

import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Severity;
import dev.irlens.model.document.Snapshot;
import dev.irlens.passes.coro.Mistakes;
import dev.irlens.passes.source.Extract;
import dev.irlens.passes.tool.Llvm;
import dev.irlens.passes.verify.Verifier;
import java.util.List;
import java.util.stream.Stream;

/**
 * What LLVM's parser and verifier say of a text, and which of the toolchains to try has said it.
 */
record Verdict(Llvm llvm, List<Diagnostic> diagnostics) {
  /** In a text with errors, what every toolchain's parser rejects before it gets to them. */
  static Verdict before(Diagnostic first, Snapshot snapshot, List<Llvm> candidates) {
    var earlier =
        Verifier.rejectionBefore(first, snapshot, candidates.get(0))
            .filter(
                any ->
                    candidates.stream()
                        .skip(1)
                        .allMatch(
                            other -> Verifier.rejectionBefore(first, snapshot, other).isPresent()));
    return new Verdict(candidates.get(0), earlier.stream().toList());
  }

  /**
   * A later toolchain is used if it accepts the file, or else if the file is of its version and it
   * gets to the real errors.
   */
  static Verdict of(Snapshot snapshot, List<Llvm> candidates) {
    var first = by(candidates.get(0), snapshot);
    var error =
        first.diagnostics.stream()
            .filter(
                each ->
                    each.isError()
                        && (each.code() == Code.VERIFIER || each.code() == Code.COROUTINE))
            .min(Diagnostic.IN_TEXT_ORDER)
            .orElse(null);
    if (error == null) {
      return first;
    }
    var whole = Extract.whole(snapshot);
    var others = candidates.subList(1, candidates.size());
    return others.stream()
        .filter(other -> Verifier.accepts(whole, other))
        .findFirst()
        .or(
            () ->
                others.stream()
                    .filter(
                        other ->
                            (error.code() == Code.COROUTINE || !Verifier.parses(whole, first.llvm))
                                && Verifier.parses(whole, other))
                    .findFirst())
        .map(other -> by(other, snapshot))
        .filter(
            other ->
                other.diagnostics.stream()
                    .noneMatch(each -> each.isError() && each.span().touches(error.span().start())))
        .map(
            other ->
                new Verdict(
                    other.llvm,
                    Stream.concat(
                            other.diagnostics.stream(),
                            Stream.of(
                                Diagnostic.of(
                                        Code.TOOLCHAIN,
                                        Severity.WARNING,
                                        error.span(),
                                        first.llvm.toolchain()
                                            + " rejects this, so "
                                            + other.llvm.toolchain()
                                            + " is used: "
                                            + error.message())
                                    .withFix(error.fix())))
                        .toList()))
        .orElse(first);
  }

  private static Verdict by(Llvm llvm, Snapshot snapshot) {
    return new Verdict(
        llvm,
        Mistakes.explainRejection(
            snapshot, llvm.toolchain().major(), Verifier.run(snapshot, llvm)));
  }
}
