package dev.irlens.passes.coro;

import dev.irlens.model.document.Snapshot;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.failure.Attempt;
import dev.irlens.passes.source.Extract;
import dev.irlens.passes.tool.Llvm;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Gets each frame's size from the remarks of the plain run, and its layout from a run on the
 * annotated copy.
 */
public final class FrameFinder {
  private static final Pattern SPLIT =
      Pattern.compile("Split '(.*)' \\(frame_size=(\\d+), align=(\\d+)\\)");
  private static final Pattern DUMP =
      Pattern.compile("(?m)^;? ?\\*\\*\\* IR Dump (?:Before|After) .*$");

  private final Extract extract;
  private final List<List<String>> steps;
  private final Llvm llvm;

  /** Looks at the last of some runs of {@code opt}. */
  public FrameFinder(Extract extract, List<List<String>> steps, Llvm llvm) {
    this.extract = extract;
    this.steps = steps;
    this.llvm = llvm;
  }

  /** The size of each frame that the remarks of {@code coro-split} tell of, by its symbol. */
  public static Map<String, Long> sizes(String remarks) {
    var sizes = new LinkedHashMap<String, Long>();
    SPLIT
        .matcher(remarks)
        .results()
        .forEach(split -> sizes.putIfAbsent(split.group(1), Long.valueOf(split.group(2))));
    return sizes;
  }

  /**
   * The frames that some remarks tell of.
   *
   * @param onSlice gives what {@link #onSlice} does, and may have it already
   */
  public List<Frame> find(String remarks, Function<Name, Optional<Frame>> onSlice) {
    var frames = new LinkedHashMap<Name, Frame>();
    for (var split : SPLIT.matcher(remarks).results().toList()) {
      var bare = bare(split);
      var name = bare.function();
      Predicate<Frame> agrees = copy -> copy.size() == bare.size() && copy.align() == bare.align();
      if (extract.snapshot().function(name).isPresent()) {
        // Callers can change a frame, and then only the whole module shows it.
        frames.computeIfAbsent(
            name,
            none ->
                onSlice
                    .apply(name)
                    .filter(agrees)
                    .or(() -> layOut(name, extract).filter(agrees))
                    .orElse(bare));
      }
    }
    return frames.values().stream()
        .sorted(Comparator.comparingInt(frame -> extract.spanOf(frame.function()).start()))
        .toList();
  }

  /** The frame that a coroutine gets without its callers. */
  public Optional<Frame> onSlice(Name function) {
    return layOut(function, extract.slice(List.of(function)));
  }

  /** The module just after the coroutine was split. */
  public Optional<String> split(Name function, byte[] input) {
    return dump(function, input).map(Dump::after);
  }

  /** The module before and after the split, and the frame without its layout. */
  private record Dump(Frame bare, String before, String after) {}

  private Optional<Dump> dump(Name function, byte[] input) {
    var filter = function.plain().contains(",") ? "*" : function.plain();
    var flags =
        List.of(
            "-disable-output",
            "-pass-remarks=coro-split",
            "-print-before=coro-split",
            "-print-after=coro-split",
            "-print-module-scope",
            "-filter-print-funcs=" + filter);
    int last = steps.size() - 1;
    var module = Attempt.opt(steps.subList(0, last), List.of(), input, llvm).success();
    if (module.isEmpty()) {
      return Optional.empty();
    }
    var log =
        llvm.run(
                "opt",
                Stream.concat(steps.get(last).stream(), flags.stream()).toList(),
                module.get())
            .errors();
    // The remark is printed while the pass runs, so it ends the dump before it.
    var dumps = DUMP.split(log);
    for (int i = 1; i + 1 < dumps.length; i++) {
      var split = SPLIT.matcher(dumps[i]);
      while (split.find()) {
        if (split.group(1).equals(function.plain())) {
          return Optional.of(new Dump(bare(split), module(dumps[i]), module(dumps[i + 1])));
        }
      }
    }
    return Optional.empty();
  }

  private static Frame bare(MatchResult split) {
    return new Frame(
        Name.plain(Name.Space.GLOBAL, split.group(1)),
        Long.parseLong(split.group(2)),
        Long.parseLong(split.group(3)),
        List.of(),
        List.of(),
        List.of());
  }

  private static String module(String dump) {
    return dump.replaceAll("(?m)^remark: .*\\R", "");
  }

  private Optional<Frame> layOut(Name function, Extract input) {
    var annotated = input.annotate();
    return dump(function, annotated.bytes())
        .map(
            dump ->
                new FrameReader(
                        dump.bare,
                        Snapshot.of(dump.before),
                        Snapshot.of(dump.after),
                        annotated,
                        extract.snapshot())
                    .read());
  }
}
