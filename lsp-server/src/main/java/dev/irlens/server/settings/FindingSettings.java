package dev.irlens.server.settings;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Severity;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The settings on which findings there are, and how they are shown. Null leaves one to the next
 * source.
 *
 * @param severity by code; empty for {@code off}
 */
public record FindingSettings(
    Map<Code, Optional<Severity>> severity,
    @Nullable Show show,
    @Nullable Integer stackFrameThreshold,
    @Nullable Integer coroutineFrameThreshold,
    @Nullable Integer machineVerifierLimit,
    @Nullable Boolean remarkHints) {
  public static final FindingSettings NONE =
      new FindingSettings(Map.of(), null, null, null, null, null);

  private static final int STACK_FRAME_BYTES = 4096;
  private static final int COROUTINE_FRAME_BYTES = 1024;
  private static final int VERIFIED_BLOCKS_AND_CALLS = 4000;

  /** Whether quiet findings are shown like the others. */
  public enum Show {
    DEFAULT,
    ALL
  }

  /**
   * The largest frames, in bytes, that get no finding.
   *
   * @param machineVerifier the most blocks and calls of a function that it checks
   */
  public record Thresholds(long stackFrame, long coroutineFrame, long machineVerifier) {}

  /** Reads levels by the ids of their codes, or says what is wrong with one. */
  public static Map<Code, Optional<Severity>> severities(Map<String, String> levels) {
    var severities = new EnumMap<Code, Optional<Severity>>(Code.class);
    levels.forEach((code, level) -> severities.put(code(code), level(level)));
    return severities;
  }

  public static Code code(String id) {
    return Code.of(id)
        .orElseThrow(
            () ->
                new SettingsException(
                    "There is no code '"
                        + id
                        + "'. The codes are "
                        + Arrays.stream(Code.values()).map(Code::id).collect(joining(", "))
                        + "."));
  }

  public boolean showsAll() {
    return show == Show.ALL;
  }

  public boolean showsRemarkHints() {
    return requireNonNullElse(remarkHints, true);
  }

  public Thresholds thresholds() {
    return new Thresholds(
        requireNonNullElse(stackFrameThreshold, STACK_FRAME_BYTES),
        requireNonNullElse(coroutineFrameThreshold, COROUTINE_FRAME_BYTES),
        requireNonNullElse(machineVerifierLimit, VERIFIED_BLOCKS_AND_CALLS));
  }

  public FindingSettings over(FindingSettings weaker) {
    var severities = new HashMap<>(weaker.severity);
    severities.putAll(severity);
    return new FindingSettings(
        severities,
        Settings.first(show, weaker.show),
        Settings.first(stackFrameThreshold, weaker.stackFrameThreshold),
        Settings.first(coroutineFrameThreshold, weaker.coroutineFrameThreshold),
        Settings.first(machineVerifierLimit, weaker.machineVerifierLimit),
        Settings.first(remarkHints, weaker.remarkHints));
  }

  private static Optional<Severity> level(String word) {
    var severity =
        Arrays.stream(Severity.values()).filter(each -> each.id().equals(word)).findFirst();
    if (severity.isEmpty() && !word.equals("off")) {
      throw new SettingsException(
          "A severity is off, hint, information, warning or error; not '" + word + "'.");
    }
    return severity;
  }
}
