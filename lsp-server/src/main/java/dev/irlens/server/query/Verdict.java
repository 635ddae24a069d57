package dev.irlens.server.query;

import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Severity;
import dev.irlens.model.document.Snapshot;
import dev.irlens.passes.coro.Mistakes;
import dev.irlens.passes.lit.Template;
import dev.irlens.passes.source.Extract;
import dev.irlens.passes.tool.Llvm;
import dev.irlens.passes.tool.Stamp;
import dev.irlens.passes.tool.Toolchain;
import dev.irlens.passes.verify.Verifier;
import dev.irlens.server.analysis.ModelStage;
import dev.irlens.server.settings.Plan;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What LLVM's parser and verifier say of a text, and which toolchain has said it. */
record Verdict(Toolchain toolchain, List<Diagnostic> diagnostics) {

  /**
   * The verdict of the first toolchain, or of a later one that the text is meant for.
   *
   * @param modelError the model's first error, before which only LLVM's parser has a say
   */
  record Of(List<Toolchain> toolchains, Duration limit, @Nullable Diagnostic modelError)
      implements Query<Verdict> {

    /** A test of what LLVM rejects is not meant for an LLVM that accepts it. */
    static Of asPlanned(Queries queries, Plan plan, List<Diagnostic> model) {
      var all = queries.toolchains(plan);
      return new Of(
          plan.script().expectsRejection() ? all.subList(0, 1) : all,
          plan.limit(),
          firstError(model));
    }

    @Override
    public Verdict answer(Queries queries) {
      var candidates = toolchains.stream().map(each -> queries.llvm(each, limit)).toList();
      return modelError == null
          ? of(queries.snapshot(), candidates)
          : before(modelError, queries.snapshot(), candidates);
    }

    @Override
    public List<Path> files() {
      return toolchains.stream()
          .flatMap(
              each ->
                  Stream.of("llvm-as", "opt")
                      .flatMap(tool -> Stamp.files(each, tool, List.of()).stream()))
          .toList();
    }

    @Override
    public boolean lasts(Verdict verdict) {
      return Query.areOfTheText(verdict.diagnostics);
    }
  }

  /** The first toolchain's verdict on each of a template's modules. */
  static Verdict ofTemplate(Queries queries, Plan plan, Template template) {
    var toolchain = queries.toolchains(plan).get(0);
    var found =
        queries.each(
            template.modules(),
            (part, module) -> {
              var error = firstError(ModelStage.ofModule(module.snapshot()));
              var question = new Of(List.of(toolchain), plan.limit(), error);
              return part.about(module.snapshot()).ask(question).diagnostics;
            });
    return new Verdict(toolchain, template.placed(found));
  }

  private static @Nullable Diagnostic firstError(List<Diagnostic> model) {
    return model.stream().filter(Diagnostic::isError).min(Diagnostic.IN_TEXT_ORDER).orElse(null);
  }

  /** What every toolchain's parser rejects before it gets to the model's first error. */
  private static Verdict before(Diagnostic first, Snapshot snapshot, List<Llvm> candidates) {
    var toolchain = candidates.get(0).toolchain();
    var rejections = new ArrayList<Diagnostic>();
    for (var llvm : candidates) {
      var rejection = Verifier.rejectionBefore(first, snapshot, llvm);
      if (rejection.isEmpty()) {
        return new Verdict(toolchain, List.of());
      }
      rejections.add(rejection.get());
    }
    return new Verdict(toolchain, rejections.subList(0, 1));
  }

  private static Verdict of(Snapshot snapshot, List<Llvm> candidates) {
    var first = by(candidates.get(0), snapshot);
    var error =
        first.diagnostics.stream()
            .filter(
                each ->
                    each.isError()
                        && (each.code() == Code.VERIFIER || each.code() == Code.COROUTINE))
            .min(Diagnostic.IN_TEXT_ORDER)
            .orElse(null);
    var fitter = error == null ? null : fitter(error, Extract.whole(snapshot), candidates);
    if (error == null || fitter == null) {
      return first;
    }
    var other = by(fitter, snapshot);
    if (other.diagnostics.stream()
        .anyMatch(each -> each.isError() && each.span().touches(error.span().start()))) {
      return first;
    }
    var message =
        first.toolchain + " rejects this, so " + other.toolchain + " is used: " + error.message();
    var all = new ArrayList<>(other.diagnostics);
    all.add(
        Diagnostic.of(Code.TOOLCHAIN, Severity.WARNING, error.span(), message)
            .withFix(error.fix()));
    return new Verdict(other.toolchain, all);
  }

  /**
   * A later toolchain that accepts the file, or else one whose version the file is of, and which so
   * gets to the real errors.
   */
  private static @Nullable Llvm fitter(Diagnostic error, Extract whole, List<Llvm> candidates) {
    var others = candidates.subList(1, candidates.size());
    for (var other : others) {
      if (Verifier.accepts(whole, other)) {
        return other;
      }
    }
    if (others.isEmpty()
        || (error.code() != Code.COROUTINE && Verifier.parses(whole, candidates.get(0)))) {
      return null;
    }
    return others.stream().filter(other -> Verifier.parses(whole, other)).findFirst().orElse(null);
  }

  private static Verdict by(Llvm llvm, Snapshot snapshot) {
    var found = Verifier.run(snapshot, llvm);
    return new Verdict(
        llvm.toolchain(), Mistakes.explainRejection(snapshot, llvm.toolchain().major(), found));
  }
}
