package dev.irlens.passes.trace;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import dev.irlens.model.document.Snapshot;
import dev.irlens.passes.diff.Matching;
import dev.irlens.passes.source.OwnNames;
import dev.irlens.passes.source.Site;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Walks through the trace of an annotated copy, and notes what becomes of one instruction. */
final class StoryReader {
  private final Site site;
  private final Followed followed;
  private final Trace plain;
  private final int number;
  private final Lineage lineage;
  private final Matching twins;
  private final List<Event> events = new ArrayList<>();

  /** The instruction and its copies, or what has replaced it. */
  private List<FunctionText.Instruction> current;

  private final String what;
  private String opcode = "";
  private boolean replaced;

  /** One text of the copy, with its twin of the plain run if that has the same instructions. */
  private record Print(
      FunctionText text, List<FunctionText.Instruction> all, List<FunctionText.Instruction> plain) {
    static Print of(FunctionText text, @Nullable FunctionText twin) {
      boolean alike = twin != null && twin.opcodes().equals(text.opcodes());
      return new Print(
          text, text.instructions(), alike ? requireNonNull(twin).instructions() : List.of());
    }

    FunctionText.@Nullable Instruction twinOf(FunctionText.@Nullable Instruction instruction) {
      for (int i = 0; instruction != null && i < plain.size(); i++) {
        if (all.get(i).line() == instruction.line()) {
          return plain.get(i);
        }
      }
      return null;
    }
  }

  StoryReader(Site site, Followed followed, Trace plain) {
    this.site = site;
    this.followed = followed;
    this.plain = plain;
    number = followed.annotated().numberOf(site);
    lineage = new Lineage(followed.annotated(), number);
    twins =
        Matching.of(keys(followed.trace()), keys(plain))
            .inOrder(passes(followed.trace()), passes(plain));
    current = lineage.located(followed.trace().start().instructions());
    what = site.value() == null ? "this instruction" : site.value().toString();
  }

  Story read() {
    if (current.isEmpty()) {
      return new Story(
          List.of(),
          false,
          "LLVM drops or rewrites " + what + " as it reads the module, before any pass.");
    }
    var original = Lineage.kind(current.get(0));
    opcode = original;
    var steps = followed.trace().steps();
    for (int i = 0; i < steps.size() && !current.isEmpty(); i++) {
      new Change(i).note();
    }
    if (!current.isEmpty()) {
      var last = Print.of(followed.trace().last(), plain.last());
      var text = quote(current.get(0), last);
      boolean survives = !replaced && opcode.equals(original);
      var verdict =
          survives ? "It survives as " + text + "." : "In its place the output has " + text + ".";
      return new Story(events, survives, verdict);
    }
    var hosts = hosts(original);
    if (!hosts.isEmpty()) {
      return new Story(events, true, "It survives in " + String.join(", ", hosts) + ".");
    }
    return new Story(events, false, "The output no longer has " + what + ".");
  }

  /** The other functions that have it by inlining or splitting. */
  private List<String> hosts(String original) {
    var hosts = new ArrayList<String>();

    var output = followed.output();
    for (var part : Snapshot.of(output).functions()) {
      var name = part.name();
      if (name == null || name.equals(site.function())) {
        continue;
      }
      var all = InlineLocations.added(FunctionText.in(output, name), output).instructions();
      if (Stream.concat(lineage.named(all).stream(), lineage.located(all).stream())
          .anyMatch(each -> Lineage.kind(each).equals(original))) {
        hosts.add(name.toString());
      }
    }
    return hosts;
  }

  private String quote(FunctionText.Instruction instruction, Print print) {
    var twin = print.twinOf(instruction);
    return Event.quote(twin == null ? named(instruction.text()) : twin.text());
  }

  private String named(String text) {
    return OwnNames.in(text, followed.annotated(), site.function());
  }

  private static List<String> passes(Trace trace) {
    return trace.steps().stream().map(Trace.Step::pass).toList();
  }

  private static List<String> keys(Trace trace) {
    return trace.steps().stream().map(Story::key).toList();
  }

  /** What one step did. */
  private final class Change {
    private final Trace.Step step;
    private final @Nullable Integer twin;
    private final Print before;
    private final Print after;
    private final FunctionText.Instruction old;

    Change(int index) {
      step = followed.trace().steps().get(index);
      twin = twins.rightOf(index) == Matching.NONE ? null : twins.rightOf(index);
      var same = twin == null ? null : plain.steps().get(twin);
      before = Print.of(step.before(), same == null ? null : same.before());
      after = Print.of(step.after(), same == null ? null : same.after());
      old = current.get(0);
    }

    void note() {
      var kept = withOpcode(lineage.named(after.all));
      var standIn = kept.isEmpty() ? standIn() : null;
      if (kept.isEmpty() && standIn == null) {
        kept = withOpcode(lineage.located(after.all));
      }
      if (kept.isEmpty() && old.result().isEmpty()) {
        kept = movedWithoutLocation();
      }
      if (kept.isEmpty()) {
        noteEnd(standIn);
      } else {
        noteKept(kept);
      }
    }

    /** The other value that its users have got. */
    private @Nullable String standIn() {
      var value = replaced ? null : ValueProbes.read(step.after()).get(number);
      boolean isOwn =
          value != null
              && withOpcode(lineage.located(after.all)).stream()
                  .anyMatch(each -> isOperand(each, value));
      return isOwn ? null : value;
    }

    /** Where there was such a one before, this one has been merged with it, not moved. */
    private List<FunctionText.Instruction> movedWithoutLocation() {
      var now = Lineage.unlocatedTwins(after.all, current);
      var others = new ArrayList<>(Lineage.unlocatedTwins(before.all, current));
      others.removeIf(each -> current.stream().anyMatch(own -> own.line() == each.line()));
      return now.size() > others.size() ? now : List.of();
    }

    private void noteKept(List<FunctionText.Instruction> kept) {
      var meaning = Lineage.meaning(old);
      var now =
          kept.stream()
              .filter(each -> Lineage.meaning(each).equals(meaning))
              .findFirst()
              .orElse(kept.get(0));
      boolean blockStays = after.all.stream().anyMatch(each -> each.block().equals(old.block()));
      boolean leftBlock = kept.stream().noneMatch(each -> each.block().equals(old.block()));
      if (kept.size() > current.size()) {
        add(Event.Kind.COPIED, "copies it, so that there are " + kept.size(), now);
      } else if (blockStays && leftBlock && !old.block().matches("\\d*")) {
        var block = requireNonNullElse(after.twinOf(now), now).block();
        add(
            Event.Kind.MOVED,
            "moves it to " + (block.isEmpty() ? "the entry block" : named("%" + block)),
            now);
      } else if (!Lineage.meaning(now).equals(meaning)) {
        add(Event.Kind.CHANGED, "changes it to " + quote(now, after), now);
      }
      current =
          Stream.concat(Stream.of(now), kept.stream().filter(each -> !each.equals(now))).toList();
    }

    private void noteEnd(@Nullable String standIn) {
      var own =
          Stream.concat(lineage.named(after.all).stream(), madeInItsPlace().stream())
              .distinct()
              .toList();
      var heirs =
          standIn == null ? own : own.stream().filter(each -> isOperand(each, standIn)).toList();
      if (!step.after().exists()) {
        add(Event.Kind.REMOVED, "deletes " + site.function(), null);
      } else if (!heirs.isEmpty()) {
        add(
            Event.Kind.REPLACED,
            "replaces " + subject() + " by " + quote(heirs.get(0), after),
            heirs.get(0));
        replaced = true;
        opcode = Lineage.kind(heirs.get(0));
      } else if (standIn != null) {
        var other =
            after.all.stream().filter(each -> isOperand(each, standIn)).findFirst().orElse(null);
        var text = other == null ? "`" + named(standIn) + "`" : quote(other, after);
        add(Event.Kind.REPLACED, "replaces " + subject() + " by " + text, other);
      } else {
        var merging = mayBeMerged() ? ", or merges it into another " + old.opcode() : "";
        add(Event.Kind.REMOVED, "removes " + subject() + merging, null);
      }
      current = withOpcode(heirs);
    }

    /**
     * What has its location, and did not have it before. The last is the one that its users get.
     */
    private List<FunctionText.Instruction> madeInItsPlace() {
      var known = lineage.located(before.all).stream().map(Lineage::meaning).collect(toSet());
      var made =
          lineage.located(after.all).stream()
              .filter(each -> !known.contains(Lineage.meaning(each)))
              .toList();
      return Lists.reverse(made);
    }

    /** Whether the step has made or moved one of its kind, as sinking and vectorising do. */
    private boolean mayBeMerged() {
      Function<FunctionText.Instruction, String> key = each -> each.block() + Lineage.meaning(each);
      var known = withOpcode(before.all).stream().map(key).collect(toSet());
      return !old.opcode().matches("br|ret|phi|alloca")
          && !known.containsAll(withOpcode(after.all).stream().map(key).toList());
    }

    private String subject() {
      return replaced ? "that" : what;
    }

    private List<FunctionText.Instruction> withOpcode(List<FunctionText.Instruction> instructions) {
      return instructions.stream().filter(each -> Lineage.kind(each).equals(opcode)).toList();
    }

    private void add(Event.Kind kind, String description, FunctionText.@Nullable Instruction now) {
      var from = before.twinOf(old);
      var to = after.twinOf(now);
      events.add(
          new Event(
              kind,
              step.pass(),
              twin,
              description,
              from == null ? null : from.line(),
              to == null ? null : to.line()));
    }

    private static boolean isOperand(FunctionText.Instruction instruction, String typedOperand) {
      return !instruction.result().isEmpty() && typedOperand.endsWith(" " + instruction.result());
    }
  }
}
