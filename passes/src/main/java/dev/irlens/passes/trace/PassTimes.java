package dev.irlens.passes.trace;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.diff.Matching;
import dev.irlens.passes.tool.Llvm;
import dev.irlens.passes.tool.Outcome;
import dev.irlens.passes.tool.ToolException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How long each pass took on a function, by LLVM's {@code -time-trace} in a run without dumps. */
public record PassTimes(Name function, Llvm llvm) {
  private static final String FILE = "result.json";
  private static final List<String> FLAGS =
      List.of("-time-trace", "-time-trace-granularity=0", "-time-trace-file=" + FILE);
  private static final ObjectMapper JSON =
      new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

  /** One execution of a pass. */
  public record Time(String pass, long microseconds) {}

  private record Profile(List<Event> traceEvents) {}

  private record Event(String name, long ts, long dur, @Nullable Arguments args) {
    String detail() {
      return args == null ? "" : requireNonNullElse(args.detail, "");
    }
  }

  private record Arguments(@Nullable String detail) {}

  /** None for the bundled LLVM, whose stand-in for {@code opt} cannot profile. */
  public List<Time> ofOpt(List<List<String>> steps, byte[] input) {
    var times = new ArrayList<Time>();
    var module = input;
    for (var step : llvm.toolchain().standsIn("opt") ? List.<List<String>>of() : steps) {
      var outcome = run("opt", step, module);
      for (var event : events(outcome)) {
        if (OptTracer.isAbout(function, event.detail())) {
          times.add(new Time(event.name, event.dur));
        }
      }
      if (!outcome.succeeded()) {
        break;
      }
      module = outcome.output();
    }
    return times;
  }

  /** Its profile has the passes within a span for their function. */
  public List<Time> ofLlc(List<String> arguments, byte[] module) {
    var times = new ArrayList<Time>();
    long ownUntil = -1;
    for (var event : events(run("llc", arguments, module))) {
      if (event.name.equals("OptFunction")) {
        ownUntil = event.detail().equals(function.plain()) ? event.ts + event.dur : -1;
      } else if (event.name.equals("RunPass") && event.ts <= ownUntil) {
        times.add(new Time(event.detail(), event.dur));
      }
    }
    return times;
  }

  /** For each step of a trace, its time where the profile has that execution. */
  public static List<OptionalLong> ofSteps(Trace trace, List<Time> times) {
    var matching = Matching.of(trace.ran(), times.stream().map(Time::pass).toList());
    var found = new ArrayList<OptionalLong>();
    for (var step : trace.steps()) {
      int index = matching.rightOf(step.position());
      found.add(
          index == Matching.NONE
              ? OptionalLong.empty()
              : OptionalLong.of(times.get(index).microseconds));
    }
    return found;
  }

  private Outcome run(String tool, List<String> arguments, byte[] module) {
    return llvm.runOnce(tool, Stream.concat(arguments.stream(), FLAGS.stream()).toList(), module);
  }

  /** In the order in which they began, an outer one before those inside it. */
  private static List<Event> events(Outcome outcome) {
    if (outcome.file(FILE).length == 0) {
      return List.of();
    }
    try {
      var events = new ArrayList<>(JSON.readValue(outcome.file(FILE), Profile.class).traceEvents);
      events.sort(
          Comparator.comparingLong(Event::ts)
              .thenComparing(event -> !event.name.equals("OptFunction")));
      return events;
    } catch (IOException e) {
      throw new ToolException("LLVM's profile cannot be read", e);
    }
  }
}
