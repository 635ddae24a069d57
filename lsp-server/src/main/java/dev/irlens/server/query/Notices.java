package dev.irlens.server.query;

import dev.irlens.codegen.FileAccess;
import dev.irlens.codegen.Targets;
import dev.irlens.codegen.backend.Target;
import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Fix;
import dev.irlens.model.diagnostic.Severity;
import dev.irlens.model.document.Snapshot;
import dev.irlens.passes.lit.Template;
import dev.irlens.passes.tool.Toolchain;
import dev.irlens.passes.transform.Pipeline;
import dev.irlens.server.analysis.Provenance;
import dev.irlens.server.analysis.Request;
import dev.irlens.server.settings.Choice;
import dev.irlens.server.settings.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What a user should know of a run in order to read its figures. */
final class Notices {
  static final String TEMPLATE = "This file is a template from which its RUN lines make modules";

  private Notices() {}

  static List<Diagnostic> before(
      Snapshot snapshot, Choice choice, Target target, Targets targets, Toolchain toolchain) {
    if (!choice.generatesCode()) {
      return List.of();
    }
    var notices = new ArrayList<Diagnostic>();
    var ofTarget =
        choice
            .lines()
            .target()
            .or(() -> snapshot.settingSpan("triple"))
            .orElse(snapshot.text().line(0));
    if (lacksACpu(choice, target)) {
      notices.add(
          Diagnostic.of(
              Code.TOOLCHAIN,
              Severity.WARNING,
              ofTarget,
              "No GPU is named, so LLVM compiles for a generic "
                  + target.name()
                  + ", whose code and figures are no real GPU's. Name one with the target setting,"
                  + " or with \"target-cpu\" on the functions."));
    }
    var cpus = targets.cpusOfFunctions();
    if (target.backend().isGpu()
        && cpus.size() > 1
        && choice.target() == null
        && choice.targetFrom() != Choice.Source.RUN_LINE) {
      notices.add(
          Diagnostic.of(
              Code.TOOLCHAIN,
              Severity.WARNING,
              ofTarget,
              "The functions name different GPUs (%s), but a module is for one. It is compiled as %s, so the errors and figures of the other functions may be no real GPU's. The target setting gives all of them one GPU."
                  .formatted(String.join(", ", cpus), target.name())));
    }
    var written = targets.tripleOf(choice.llcFlags());
    if (choice.target() == null && targets.olderSpelling(written).isPresent()) {
      notices.add(
          Diagnostic.of(
              Code.TOOLCHAIN,
              Severity.INFORMATION,
              ofTarget,
              toolchain
                  + " does not know the triple "
                  + written
                  + ", and is given "
                  + String.join(" ", target.machineFlags())
                  + " in its place."));
    }
    if (choice.passesFrom() == Choice.Source.DEFAULT
        && choice.lines().runLine().isEmpty()
        && Provenance.isOptimised(snapshot)) {
      notices.add(
          Diagnostic.of(
                  Code.TOOLCHAIN,
                  Severity.INFORMATION,
                  snapshot.text().line(0),
                  "This module looks optimised already, and goes through "
                      + Pipeline.DEFAULT
                      + " once more, so its figures can differ from its compiler's. With"
                      + " passes=none, llc gets it as it is.")
              .withFix(new Fix.AddSetting("passes=" + Pipeline.NONE)));
    }
    return notices;
  }

  /** Whoever names a target or passes expects figures. */
  static Optional<Diagnostic> ofTemplate(Request request, Plan plan) {
    boolean asked = request.flags().target() != null || request.flags().passes() != null;
    if (!asked || !Template.isOne(plan.script())) {
      return Optional.empty();
    }
    return Optional.of(
        Diagnostic.of(
            Code.TOOLCHAIN,
            Severity.INFORMATION,
            request.snapshot().text().line(0),
            TEMPLATE
                + ", so it has no runs and no figures. Save one of them as a file of its own."));
  }

  /** A RUN line that names no CPU means just that. */
  static boolean lacksACpu(Choice choice, Target target) {
    return choice.generatesCode()
        && target.isGenericGpu()
        && choice.targetFrom() != Choice.Source.RUN_LINE;
  }

  static Diagnostic of(FileAccess access) {
    var skipped =
        access.scope() == FileAccess.Scope.ALL_TOOLS
            ? "Neither opt nor llc runs"
            : "No code is generated";
    return Diagnostic.of(
        Code.TOOLCHAIN,
        Severity.WARNING,
        access.place(),
        skipped
            + " for this module, as "
            + access.reason()
            + ", and the workspace is not trusted.");
  }
}
