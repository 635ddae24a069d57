package dev.irlens.server.settings;

import static java.util.Objects.requireNonNullElse;

import dev.irlens.passes.lit.Invocation;
import dev.irlens.passes.lit.MachineVerifier;
import dev.irlens.passes.tool.Writes;
import dev.irlens.passes.transform.Pipeline;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Combines settings with RUN lines.
 *
 * @param strong the settings that win over a RUN line
 * @param all those, with the gaps filled from the sources that do not
 * @param comment the lines of the file's comment that count
 * @param leftOut the flags of the settings that only count with trust, if there is none
 */
record Chooser(Settings strong, Settings all, Choice.Lines comment, List<String> leftOut) {
  private static final Pattern MACHINE_FLAG = Pattern.compile("-(mtriple|mcpu|march|mattr)=.*");

  /** One choice for each target. */
  List<Choice> bySettings() {
    var pipeline =
        new Pipeline(requireNonNullElse(all.passes(), Pipeline.DEFAULT), List.of())
            .withFlags(optFlags());
    var choices = new ArrayList<Choice>();
    for (var target : targets(all.target())) {
      choices.add(
          new Choice(
              pipeline,
              all.passes() == null ? Choice.Source.DEFAULT : Choice.Source.SETTING,
              true,
              target.orElse(null),
              target.isPresent() ? llcFlags() : withTripleOfOpt(llcFlags()),
              target.isPresent() ? Choice.Source.SETTING : Choice.Source.DEFAULT,
              List.of(),
              MachineVerifier.in(llcFlags()),
              leftOut,
              Writes.ANYWHERE,
              comment));
    }
    return choices;
  }

  /** What a RUN line asks for, under the settings that win over it. */
  List<Choice> after(Invocation invocation) {
    var line = Optional.of(invocation.line());
    var written = invocation.pipeline().orElse(new Pipeline(Pipeline.NONE, List.of()));
    var passes = strong.passes();
    var pipeline = passes == null ? written : new Pipeline(passes, written.flags());
    boolean ownTarget = strong.target() == null && invocation.llcFlags().isPresent();
    var lines =
        new Choice.Lines(
            line, passes == null ? line : comment.passes(), ownTarget ? line : comment.target());
    var verifier = MachineVerifier.in(llcFlags());

    var choices = new ArrayList<Choice>();
    for (var target : targets(ownTarget ? null : all.target())) {
      // A named target replaces that of the line, with its features.
      UnaryOperator<List<String>> kept =
          target.isPresent() ? Chooser::withoutMachine : flags -> flags;
      var flags = new ArrayList<>(kept.apply(invocation.llcFlags().orElse(List.of())));
      flags.addAll(llcFlags());
      choices.add(
          new Choice(
              pipeline.mapFlags(kept).withFlags(optFlags()),
              passes == null ? Choice.Source.RUN_LINE : Choice.Source.SETTING,
              target.isPresent() || invocation.llcFlags().isPresent(),
              target.orElse(null),
              flags,
              sourceOf(target, invocation),
              invocation.stoppedLlc(),
              verifier == MachineVerifier.USUAL ? invocation.verifier() : verifier,
              Stream.concat(invocation.leftOut().stream(), leftOut.stream()).toList(),
              invocation.mayWrite() ? Writes.TEMPORARY_FOLDER : Writes.ANYWHERE,
              lines));
    }
    return choices;
  }

  private static Choice.Source sourceOf(Optional<String> target, Invocation invocation) {
    if (target.isPresent()) {
      return Choice.Source.SETTING;
    }
    return invocation.llcFlags().isPresent() ? Choice.Source.RUN_LINE : Choice.Source.DEFAULT;
  }

  /** An empty one stands for the file's own. */
  private static List<Optional<String>> targets(@Nullable List<String> names) {
    return names == null ? List.of(Optional.empty()) : names.stream().map(Optional::of).toList();
  }

  private static List<String> withoutMachine(List<String> flags) {
    return flags.stream().filter(MACHINE_FLAG.asMatchPredicate().negate()).toList();
  }

  /** The triple that {@code opt} is given goes on to {@code llc} in the module. */
  private List<String> withTripleOfOpt(List<String> flags) {
    var triples = optFlags().stream().filter(flag -> flag.matches("--?mtriple=.+"));
    return Stream.concat(triples, flags.stream()).toList();
  }

  private List<String> optFlags() {
    // Everything after opt needs its output.
    return requireNonNullElse(all.optFlags(), List.<String>of()).stream()
        .filter(flag -> !flag.matches("--?(disable-output|print-pipeline-passes)(=.*)?"))
        .toList();
  }

  private List<String> llcFlags() {
    return requireNonNullElse(all.llcFlags(), List.of());
  }
}
