package dev.irlens.passes.transform;

import static java.util.stream.Collectors.joining;

import dev.irlens.model.document.Snapshot;
import dev.irlens.passes.coro.Coroutines;
import dev.irlens.passes.failure.Attempt;
import dev.irlens.passes.tool.Llvm;
import dev.irlens.passes.tool.ToolException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What {@code opt} is to do.
 *
 * @param passes as {@code -passes} takes them, or {@code none}
 * @param flags a target, plugins and the like
 * @param next the {@code opt} that a RUN line pipes the result into
 * @param telling the flags that its title needs to differ from another's
 * @param whyIncomplete for one that lacks something of what a RUN line asks
 */
public record Pipeline(
    String passes,
    List<String> flags,
    @Nullable Pipeline next,
    List<String> telling,
    @Nullable String whyIncomplete) {
  public static final String NONE = "none";
  public static final String VERIFY = "verify";
  public static final String DEFAULT = "default<O2>";
  private static final String STOPPED_LLC = "it runs only a part of llc";
  private static final String LOWER_COROUTINES = "coro-early,cgscc(coro-split),coro-cleanup";
  private static final Pattern REACHES_OUTSIDE =
      Pattern.compile("(?<![\\w-])(?:dot-|view-|insert-gcov-profiling|profile-filename)");

  /** People write blanks around the commas and brackets, which {@code opt} does not take. */
  public Pipeline(String passes, List<String> flags) {
    this(passes.replaceAll("\\h*([,;()<>])\\h*", "$1"), flags, null, List.of(), null);
  }

  public static Pipeline onlyVerifying(String why) {
    return new Pipeline(VERIFY, List.of(), null, List.of(), why);
  }

  /** For a RUN line that has no passes, and an {@code llc} that stops early. */
  public static Pipeline beforeStoppedLlc() {
    return onlyVerifying(STOPPED_LLC);
  }

  /** The same, where the RUN line goes on with passes that irlens does not run. */
  public Pipeline cutShort(String why) {
    return new Pipeline(passes, flags, next, telling, why);
  }

  /** Whether it stands in for no passes at all. */
  public boolean isBeforeStoppedLlc() {
    return STOPPED_LLC.equals(whyIncomplete);
  }

  /** Whether the RUN line has passes that this does not run. */
  public boolean lacksTheRealPasses() {
    return whyIncomplete != null && !isBeforeStoppedLlc();
  }

  /** Why what it gives is not what the RUN line would. */
  public ToolException refusal() {
    return new ToolException(
        "Not all passes of this RUN line can be followed, as "
            + whyIncomplete
            + ". Name a pipeline of your own; in a trusted editor, the line's lens opens what it prints.");
  }

  public Pipeline then(Pipeline last) {
    return new Pipeline(
        passes, flags, next == null ? last : next.then(last), telling, whyIncomplete);
  }

  /** With more flags for each {@code opt}. */
  public Pipeline withFlags(List<String> more) {
    return mapFlags(own -> Stream.concat(own.stream(), more.stream()).distinct().toList());
  }

  public Pipeline mapFlags(UnaryOperator<List<String>> change) {
    return new Pipeline(
        passes,
        change.apply(flags),
        next == null ? null : next.mapFlags(change),
        telling,
        whyIncomplete);
  }

  public Pipeline toldApartBy(List<String> telling) {
    return new Pipeline(passes, flags, next, telling, whyIncomplete);
  }

  /** The flags of every {@code opt}. */
  public List<String> allFlags() {
    return chain().stream().flatMap(each -> each.flags.stream()).distinct().toList();
  }

  /** The passes as a user reads them, with a bar between those of one {@code opt} and the next. */
  public String allPasses() {
    return chain().stream().map(Pipeline::passes).collect(joining("|"));
  }

  public String title() {
    return Stream.concat(Stream.of(allPasses()), telling.stream()).collect(joining(" "));
  }

  public boolean isNone() {
    return passes.equals(NONE);
  }

  /**
   * Whether it ends in one of LLVM's full pipelines, which lower coroutines and clean up after
   * themselves.
   */
  public boolean isStandard() {
    return next == null ? passes.matches("default<O[0-3sz]>") : next.isStandard();
  }

  /** Whether it has a pass that opens a viewer, or a file whose name the module chooses. */
  public boolean reachesOutside() {
    return REACHES_OUTSIDE.matcher(allPasses()).find();
  }

  /** The arguments of each run of {@code opt}. Without passes, only coroutines are lowered. */
  public List<List<String>> ownSteps(Snapshot snapshot) {
    return isNone()
        ? lowering(snapshot)
        : chain().stream().map(each -> each.running(each.passes)).toList();
  }

  /** Those and what else {@code llc} needs, which cannot take a coroutine that is not split. */
  public List<List<String>> steps(Snapshot snapshot) {
    var steps = new ArrayList<>(ownSteps(snapshot));
    if (!isStandard() && !isNone()) {
      steps.addAll(lowering(snapshot));
    }
    return steps;
  }

  /** Runs all steps, and gives the input of {@code llc}. */
  public Attempt<byte[]> prepare(Snapshot snapshot, byte[] input, Llvm llvm) {
    return Attempt.opt(steps(snapshot), List.of(), input, llvm);
  }

  private List<Pipeline> chain() {
    return Stream.iterate(this, Objects::nonNull, Pipeline::next).toList();
  }

  private List<List<String>> lowering(Snapshot snapshot) {
    return Coroutines.usedIn(snapshot) ? List.of(running(LOWER_COROUTINES)) : List.of();
  }

  private List<String> running(String pipeline) {
    return Stream.concat(flags.stream(), Stream.of("-passes=" + pipeline)).toList();
  }
}
