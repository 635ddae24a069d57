package dev.irlens.passes.trace;

import static java.util.stream.Collectors.joining;

import dev.irlens.model.ir.Name;
import dev.irlens.passes.source.Extract;
import dev.irlens.passes.source.Site;
import dev.irlens.passes.tool.Llvm;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What the passes of {@code opt} did to one instruction.
 *
 * @param survives whether the output has an instruction that is still this one, with its opcode
 * @param verdict a sentence on what is left in the end
 */
public record Story(List<Event> events, boolean survives, String verdict) {
  /** The trace that the histories of a function are read from. It goes as the plain one does. */
  public static Followed follow(
      Extract extract, Name function, List<List<String>> steps, Trace plain, Llvm llvm) {
    var flags = InlineLocations.flags(llvm.toolchain());
    var sliced = Followed.on(extract.around(function), function, steps, flags, llvm);
    boolean alike = outline(sliced.trace()).equals(outline(plain));
    return alike ? sliced : Followed.on(extract, function, steps, flags, llvm);
  }

  public static Story of(Site site, Followed followed, Trace plain) {
    return new StoryReader(site, followed, plain).read();
  }

  /** The first pass that removed or replaced it, unless it lives on elsewhere. */
  public Optional<Event> end() {
    return events.stream()
        .filter(each -> each.kind() == Event.Kind.REPLACED || each.kind() == Event.Kind.REMOVED)
        .filter(each -> !survives)
        .findFirst();
  }

  /** The events and the verdict, each on a line. */
  public String text() {
    return Stream.concat(events.stream().map(Event::sentence), Stream.of(verdict))
        .collect(joining("\n"));
  }

  /** The passes that change the instructions, each with what it leaves. */
  private static List<String> outline(Trace trace) {
    return trace.steps().stream()
        .filter(step -> !step.after().opcodes().equals(step.before().opcodes()))
        .map(Story::key)
        .toList();
  }

  static String key(Trace.Step step) {
    return step.pass() + step.after().opcodes().hashCode();
  }
}
