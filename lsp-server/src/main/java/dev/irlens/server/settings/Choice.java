package dev.irlens.server.settings;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.passes.lit.MachineVerifier;
import dev.irlens.passes.tool.Writes;
import dev.irlens.passes.transform.Pipeline;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One pipeline and the code generation after it, as the settings and the file ask for them.
 *
 * @param target none for the one that the file and the flags give {@code llc}
 * @param stoppedLlc those of a RUN line's {@code llc} that stops early, or none
 * @param leftOut the flags that it would have with trust
 * @param writes whether flags of a RUN line could make its tools write files
 */
public record Choice(
    Pipeline pipeline,
    Source passesFrom,
    boolean generatesCode,
    @Nullable String target,
    List<String> llcFlags,
    Source targetFrom,
    List<String> stoppedLlc,
    MachineVerifier verifier,
    List<String> leftOut,
    Writes writes,
    Lines lines) {

  /** Who made a part of a choice. */
  public enum Source {
    DEFAULT,
    SETTING,
    RUN_LINE
  }

  /**
   * The lines that made it; none for what was chosen outside the file.
   *
   * @param runLine the RUN line that it stems from, even where settings replace parts of that
   */
  public record Lines(Optional<Span> runLine, Optional<Span> passes, Optional<Span> target) {}

  /**
   * For a command that needs assembly from a test that stops after {@code opt}, or within {@code
   * llc}.
   */
  public Choice generatingCode() {
    if (!stoppedLlc.isEmpty() && !generatesCode) {
      return withLlc(stoppedLlc.stream().filter(flag -> !flag.startsWith("-stop-")).toList());
    }
    return new Choice(
        pipeline,
        passesFrom,
        true,
        target,
        llcFlags,
        targetFrom,
        stoppedLlc,
        verifier,
        leftOut,
        writes,
        lines);
  }

  /** For machine IR: with the {@code llc} of its RUN line, if that stops early. */
  public Choice forMachineIr() {
    return stoppedLlc.isEmpty() || generatesCode ? this : withLlc(stoppedLlc);
  }

  private Choice withLlc(List<String> ofRunLine) {
    var before = pipeline.isBeforeStoppedLlc() ? new Pipeline(Pipeline.NONE, List.of()) : pipeline;
    var flags = Stream.concat(ofRunLine.stream(), llcFlags.stream()).toList();
    return new Choice(
        before,
        passesFrom,
        true,
        null,
        flags,
        Source.RUN_LINE,
        List.of(),
        verifier,
        leftOut,
        writes,
        lines);
  }
}
