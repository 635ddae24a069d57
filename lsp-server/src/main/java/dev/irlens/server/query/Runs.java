package dev.irlens.server.query;

import static java.util.stream.Collectors.joining;

import dev.irlens.codegen.FileAccess;
import dev.irlens.codegen.Targets;
import dev.irlens.codegen.backend.Target;
import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Severity;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.passes.lit.MachineVerifier;
import dev.irlens.passes.tool.ToolException;
import dev.irlens.passes.tool.Toolchain;
import dev.irlens.passes.transform.Pipeline;
import dev.irlens.server.analysis.Run;
import dev.irlens.server.analysis.Stage;
import dev.irlens.server.settings.Choice;
import dev.irlens.server.settings.Plan;
import dev.irlens.server.settings.UnknownRun;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The runs that some choices come to for one text and toolchain. A choice that cannot be met takes
 * no other with it.
 */
record Runs(List<Entry> entries, List<Refused> refused) {
  static final Runs NONE = new Runs(List.of(), List.of());

  /** A compilation for a GPU that no one named is seldom wanted, and can take many minutes. */
  private static final Duration LIMIT_ON_A_GENERIC_GPU = Duration.ofSeconds(10);

  /**
   * A run, and why it is there.
   *
   * @param choice the first that asks for it
   * @param runLines all that do
   * @param notices what is known of it before any tool has run
   */
  record Entry(Run run, Choice choice, List<Span> runLines, List<Diagnostic> notices) {}

  /** A choice that gives no run. */
  record Refused(Choice choice, Diagnostic reason) {}

  private record Draft(Choice choice, Target target, List<Span> runLines, Set<String> leftOut) {}

  static Runs of(Queries queries, Plan plan, List<Choice> choices, Toolchain toolchain) {
    if (choices.isEmpty()) {
      return NONE;
    }
    var snapshot = queries.snapshot();
    var targets = new Targets(snapshot, queries.llvm(toolchain, plan.limit()));
    var drafts = new LinkedHashMap<String, Draft>();
    var refused = new ArrayList<Refused>();
    for (var choice : choices) {
      try {
        var target = targetOf(choice, targets);
        var id = RunNames.id(choice, target, queries.request().file());
        var draft =
            drafts.computeIfAbsent(
                id, none -> new Draft(choice, target, new ArrayList<>(), new LinkedHashSet<>()));
        // Lines that differ only in the machine verifier share a run, which then has it.
        if (checksOf(draft.choice, target).isEmpty() && !checksOf(choice, target).isEmpty()) {
          drafts.put(id, new Draft(choice, target, draft.runLines, draft.leftOut));
        }
        choice.lines().runLine().ifPresent(draft.runLines::add);
        draft.leftOut.addAll(choice.leftOut());
      } catch (ToolException e) {
        var place = choice.lines().target().orElse(snapshot.text().line(0));
        refused.add(new Refused(choice, Diagnostic.error(Code.TOOLCHAIN, place, e.getMessage())));
      }
    }

    var siblings = drafts.values().stream().map(Draft::target).toList();
    var entries = new ArrayList<Entry>();
    drafts.forEach(
        (id, draft) -> {
          var choice = draft.choice;
          var target = draft.target.labelled(RunNames.label(draft.target, siblings));
          var notices =
              new ArrayList<>(Notices.before(snapshot, choice, target, targets, toolchain));
          var last = choice.generatesCode() ? Stage.CODEGEN : Stage.TRANSFORM;
          var access =
              queries.request().trust().granted()
                  ? Optional.<FileAccess>empty()
                  : FileAccess.find(snapshot, target);
          if (access.isPresent() && access.get().scope() == FileAccess.Scope.ALL_TOOLS) {
            refused.add(new Refused(choice, Notices.of(access.get())));
            return;
          } else if (access.isPresent() && choice.generatesCode()) {
            notices.add(Notices.of(access.get()));
            last = Stage.TRANSFORM;
          } else if (choice.generatesCode() && toolchain.whyNoCodegen().isPresent()) {
            notices.add(
                Diagnostic.of(
                    Code.TOOLCHAIN,
                    Severity.WARNING,
                    snapshot.text().line(0),
                    toolchain.whyNoCodegen().get()));
            last = Stage.TRANSFORM;
          }
          var run =
              new Run(
                  id,
                  toolchain,
                  pipelineOf(choice, target)
                      .toldApartBy(RunNames.tellingFlags(choice, alike(draft, drafts.values()))),
                  target,
                  last,
                  checksOf(choice, target),
                  List.copyOf(draft.leftOut),
                  choice.writes(),
                  limitOf(plan, choice, target),
                  plan.vendorTools(),
                  plan.thresholds());
          entries.add(new Entry(run, choice, draft.runLines, notices));
        });
    return new Runs(entries, refused);
  }

  /** The run with an id, or else those that have its words; all for none. */
  Runs only(@Nullable String id) {
    if (id == null || (entries.isEmpty() && !refused.isEmpty())) {
      return this;
    } else if (entries.isEmpty()) {
      throw new UnknownRun("The file has no run '" + id + "', nor any other.");
    }
    var picked = RunNames.picked(id, entries, entry -> entry.run.id());
    var ofRefusedTarget = refused.stream().filter(each -> id.equals(each.choice.target())).toList();
    if (picked.isEmpty() && ofRefusedTarget.isEmpty()) {
      throw new UnknownRun("The file has no run '" + id + "'. Its runs are:" + listed());
    }
    return new Runs(picked, ofRefusedTarget);
  }

  /** The ids, each on a line of its own. */
  String listed() {
    return entries.stream().map(entry -> "\n  " + entry.run.id()).collect(joining());
  }

  /** The choices whose titles can differ from a draft's in the pipeline alone. */
  private static List<Choice> alike(Draft draft, Collection<Draft> all) {
    return all.stream()
        .filter(other -> other.choice.generatesCode() == draft.choice.generatesCode())
        .filter(
            other ->
                !draft.choice.generatesCode() || other.target.label().equals(draft.target.label()))
        .map(Draft::choice)
        .toList();
  }

  private static Target targetOf(Choice choice, Targets targets) {
    var name = choice.target();
    if (name != null && targets.canAsk()) {
      return targets.named(name, choice.llcFlags());
    } else if (choice.targetFrom() == Choice.Source.RUN_LINE) {
      return targets.asWritten(choice.llcFlags());
    }
    // A test of opt alone may give that its target.
    var flags = new ArrayList<String>();
    if (choice.passesFrom() == Choice.Source.RUN_LINE) {
      choice.pipeline().allFlags().stream()
          .filter(flag -> flag.matches("-m(triple|cpu|attr)=.*"))
          .forEach(flags::add);
    }
    flags.addAll(choice.llcFlags());
    return targets.own(flags);
  }

  /** Both tools work for one target, unless a RUN line has spelled out what each is given. */
  private static Pipeline pipelineOf(Choice choice, Target target) {
    boolean spelledOut =
        choice.passesFrom() == Choice.Source.RUN_LINE
            && choice.targetFrom() == Choice.Source.RUN_LINE
            && !choice.pipeline().isNone();
    if (!choice.generatesCode() || spelledOut) {
      return choice.pipeline();
    }
    return choice.pipeline().withFlags(target.optFlags());
  }

  private static List<String> checksOf(Choice choice, Target target) {
    boolean verifies =
        switch (choice.verifier()) {
          case ON -> true;
          case OFF -> false;
          case USUAL -> target.backend().passesMachineVerifier(target.triple());
        };
    return verifies ? List.of(MachineVerifier.FLAG) : List.of();
  }

  private static Duration limitOf(Plan plan, Choice choice, Target target) {
    return Notices.lacksACpu(choice, target) && plan.timeoutSeconds() == null
        ? LIMIT_ON_A_GENERIC_GPU
        : plan.limit();
  }
}
