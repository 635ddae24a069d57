package dev.irlens.server.features;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Part;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.flow.Block;
import dev.irlens.model.flow.Body;
import dev.irlens.model.flow.Inst;
import dev.irlens.model.flow.Local;
import dev.irlens.model.ir.Attribute;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Type;
import dev.irlens.model.types.Types;
import dev.irlens.passes.knowledge.Analyses;
import dev.irlens.passes.knowledge.Fate;
import dev.irlens.passes.knowledge.Printer;
import dev.irlens.passes.knowledge.Ranges;
import dev.irlens.passes.knowledge.Remark;
import dev.irlens.passes.source.Site;
import dev.irlens.server.analysis.Run;
import dev.irlens.server.query.Knowledge;
import dev.irlens.server.schedule.Inquiries;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What LLVM says of a value, an instruction, a loop or a function, as far as it has answered. */
final class KnowledgeHover {
  private static final int MOST_REMARKS = 8;
  private static final int LONGEST_REMARK = 400;
  private static final int LONGEST_CHAIN = 8;
  private static final String APART = ", with the function apart from its callers";

  private final Consultation llvm;
  private final Snapshot snapshot;
  private final Part function;
  private final Name name;
  private final Markdown out;
  private final Set<String> notes = new LinkedHashSet<>();

  KnowledgeHover(Consultation llvm, Part function, Markdown out) {
    this.llvm = llvm;
    this.function = function;
    this.out = out;
    snapshot = llvm.view().snapshot();
    name = requireNonNull(function.name());
  }

  void value(Local value) {
    var inst = value.inst();
    divergence(value, inst);
    if (inst != null) {
      analyses(inst);
      fate(inst);
      remarksOn(inst);
    }
    notes.forEach(out::add);
  }

  void instruction(Inst inst) {
    if (inst.opcode().isTerminator()
        && !inst.opcode().isCall()
        && inst.block().successors().size() > 1) {
      divergence(null, inst);
    }
    remarksOn(inst);
    notes.forEach(out::add);
  }

  void block(Block block, Body body) {
    var run = llvm.firstRun().orElse(null);
    if (run == null || !block.equals(body.dominators().loopHeader(block))) {
      return;
    }
    var header = block.label().name();
    var analyses = answer(llvm.ask(new Knowledge.AnalysesOf(run, name)));
    var trips = analyses == null ? null : analyses.loops().get(header);
    if (analyses != null) {
      out.add(trips == null ? "LLVM cannot compute this loop's trip count." : trips(trips));
    }
    remarks(remark -> header.equals(remark.loop()));
    notes.forEach(out::add);
  }

  /** The remarks that have no instruction of the function. */
  void header() {
    remarks(remark -> remark.site() == null);
    notes.forEach(out::add);
  }

  private static String trips(Analyses.Trips trips) {
    var form = trips.form() == Printer.Form.AS_WRITTEN ? "as written" : "with allocas in registers";
    var most = trips.most() == null ? "" : "at most " + trips.most();
    var count =
        trips.exact() == null
            ? most
            : Markdown.code(trips.exact())
                + (most.isEmpty() || trips.exact().equals(trips.most()) ? "" : ", " + most);
    return count.isEmpty()
        ? "LLVM cannot compute this loop's trip count."
        : "Trip count (runs of this header), " + form + ": " + count + ".";
  }

  private void analyses(Inst inst) {
    var run = llvm.firstRun().orElse(null);
    var analyses = run == null ? null : answer(llvm.ask(new Knowledge.AnalysesOf(run, name)));
    var facts = analyses == null ? null : analyses.values().get(inst.index());
    if (run == null || facts == null) {
      return;
    }
    var type = new Types(snapshot).result(inst.syntax());
    int bits = type != null && type.scalar() instanceof Type.Int integer ? (int) integer.bits() : 0;
    var told = new EnumMap<Analyses.Fact, String>(Analyses.Fact.class);
    told.putAll(facts);
    told.computeIfPresent(
        Analyses.Fact.UNSIGNED_RANGE,
        (fact, range) -> bits > 0 ? Ranges.unsigned(range, bits) : null);
    told.computeIfPresent(
        Analyses.Fact.SIGNED_RANGE, (fact, range) -> bits > 1 ? Ranges.signed(range, bits) : null);
    told.remove(Analyses.Fact.SIGNED_RANGE, told.get(Analyses.Fact.UNSIGNED_RANGE));
    // LLVM prints 64 bits at most.
    told.computeIfPresent(
        Analyses.Fact.DEMANDED_BITS,
        (fact, mask) ->
            bits <= Long.SIZE && new BigInteger(mask.substring(2), 16).bitCount() < bits
                ? mask
                : null);
    // Only the header surely runs in the last turn.
    if (!inst.block().equals(Body.of(function).dominators().loopHeader(inst.block()))) {
      told.remove(Analyses.Fact.EXIT_VALUE);
    }
    var rows = new ArrayList<>(List.of(List.of("As written", "")));
    told.forEach((fact, text) -> rows.add(List.of(title(fact, run), Markdown.code(text))));
    if (rows.size() > 1) {
      out.table(0, rows);
    }
  }

  private static String title(Analyses.Fact fact, Run run) {
    return switch (fact) {
      case EVOLUTION -> "Scalar evolution";
      case EXIT_VALUE -> "After its loop";
      case UNSIGNED_RANGE -> "Range, unsigned";
      case SIGNED_RANGE -> "Range, signed";
      case DEMANDED_BITS -> "Demanded bits";
      case COST -> "Cost (throughput) on " + Markdown.escape(run.target().name());
    };
  }

  private void fate(Inst inst) {
    var run = llvm.optimisingRun().orElse(null);
    var fates = run == null ? null : answer(llvm.ask(new Knowledge.FatesOf(run, name)));
    var fate = fates == null ? null : fates.get(inst.index());
    if (run == null || fate == null) {
      return;
    }
    var start = "In " + Markdown.code(run.pipeline().title()) + (isLocal() ? APART : "") + ", ";
    if (fate instanceof Fate.Stays stays) {
      out.add(start + "it ends as").block("llvm", stays.instruction());
    } else if (fate instanceof Fate.Copied copied) {
      out.add(start + "it is left only as a copy that a pass has made, such as")
          .block("llvm", copied.instruction());
    } else if (fate instanceof Fate.Folded folded) {
      out.add(
          start
              + Markdown.escape(folded.pass())
              + " folds it to "
              + Markdown.code(folded.constant())
              + ".");
    } else if (fate instanceof Fate.Merged merged) {
      out.add(
          start
              + Markdown.escape(merged.pass())
              + " replaces it by "
              + Markdown.code(llvm.view().report().names().in(merged.into()).replace("`", ""))
              + ".");
    } else if (fate instanceof Fate.Removed removed) {
      out.add(start + Markdown.escape(removed.pass()) + " removes it, or computes it another way.");
    } else {
      out.add(start + "it is still there when the coroutine is split.");
    }
  }

  /** Passes fit such a function to its callers, which its slice lacks. */
  private boolean isLocal() {
    return requireNonNull(Body.of(function).signature()).prefix().stream()
        .anyMatch(word -> word.key().equals("internal") || word.key().equals("private"));
  }

  private void remarksOn(Inst inst) {
    var site = Site.of(name, inst);
    remarks(
        remark ->
            site.equals(remark.site())
                && (remark.loop() == null || remark.kind() == Remark.Kind.ANALYSIS));
  }

  private void remarks(Predicate<Remark> wanted) {
    var run = llvm.optimisingRun().orElse(null);
    if (run == null) {
      return;
    }
    if (Attribute.find(
            snapshot.attributes(requireNonNull(Body.of(function).signature())), "optnone")
        .isPresent()) {
      notes.add("The function is `optnone`, so most passes skip it.");
    }
    var items = new LinkedHashSet<String>();
    requireNonNullElse(answer(llvm.remarks(run, Set.of(name))), List.<Remark>of()).stream()
        .filter(remark -> remark.function().equals(name) && wanted.test(remark))
        .sorted(Comparator.comparing(remark -> remark.inlined() != null))
        .forEach(remark -> items.add(item(remark)));
    if (items.isEmpty()) {
      return;
    }
    out.add(
        "Remarks of "
            + Markdown.code(run.pipeline().title())
            + (llvm.asksWhole() ? "" : APART)
            + ":");
    var more =
        items.size() > MOST_REMARKS ? "\n- and " + (items.size() - MOST_REMARKS) + " more" : "";
    out.add(items.stream().limit(MOST_REMARKS).collect(joining("\n")) + more);
  }

  private String item(Remark remark) {
    var message = remark.inSourceTerms(llvm.view().report().names());
    var item = new StringBuilder("- " + Markdown.code(remark.pass()) + " ");
    item.append(Markdown.escape(Ascii.truncate(message, LONGEST_REMARK, "...")));
    for (var mention : remark.mentions()) {
      mention
          .site()
          .span(snapshot)
          .ifPresent(
              span ->
                  item.append(" (" + Markdown.escape(mention.role()) + ": " + line(span) + ")"));
    }
    return item.toString();
  }

  /** Of a value, or else of a branch. */
  private void divergence(@Nullable Local value, @Nullable Inst inst) {
    var run = llvm.gpuRun().orElse(null);
    var all = run == null ? null : answer(llvm.divergence(run, Set.of(name)));
    var uniformity = all == null ? null : all.get(name);
    if (run == null || uniformity == null) {
      return;
    }
    var where = " on " + Markdown.escape(run.target().name()) + ", as written";
    if (value != null
        ? !uniformity.isDivergent(value)
        : !uniformity.isDivergent(requireNonNull(inst))) {
      out.add(
          "**Uniform**"
              + where
              + (value != null
                  ? ": all active lanes have the same value."
                  : ": all active lanes go the same way."));
      return;
    }
    var chain =
        inst == null
            ? List.<Local>of()
            : uniformity.chain(inst, Body.of(function).dominators()).orElse(null);
    if (chain == null) {
      out.add("**Divergent**" + where + ", as is a value that its loop carries.");
      return;
    }
    var source = chain.isEmpty() ? value : chain.get(chain.size() - 1);
    var steps = new ArrayList<>(chain.stream().map(Markdown::code).toList());
    if (steps.size() > LONGEST_CHAIN) {
      steps.subList(LONGEST_CHAIN - 2, steps.size() - 1).clear();
      steps.add(steps.size() - 1, "...");
    }
    var way = chain.isEmpty() ? "" : ", through " + String.join(" ← ", steps);
    var subject = chain.isEmpty() ? "It" : Markdown.code(source);
    out.add(
        "**Divergent**"
            + where
            + way
            + "."
            + (source == null ? "" : " " + subject + " " + origin(source) + "."));
  }

  private String origin(Local source) {
    var inst = source.inst();
    if (inst == null) {
      return "is a parameter, which may differ from lane to lane";
    }
    var at = " (" + line(inst.span().shift(function.start())) + ")";
    if (inst.opcode().isCall()) {
      return "comes from " + Markdown.code(Objects.toString(inst.syntax().callee(), "a call")) + at;
    }
    return switch (inst.opcode()) {
      case PHI -> "is a phi where lanes meet that have gone different ways" + at;
      case LOAD -> "is loaded from memory that may be each lane's own" + at;
      case ATOMICRMW, CMPXCHG -> "comes from an atomic operation, which lanes do in turn" + at;
      default ->
          "has no divergent operand, but LLVM finds that lanes may differ here, as they do after"
              + " leaving a loop in different turns"
              + at;
    };
  }

  private String line(Span span) {
    return Hovers.lines(snapshot.text(), Stream.of(span));
  }

  private <T> @Nullable T answer(Inquiries.Reply<T> reply) {
    var failure = reply.failure();
    if (failure != null) {
      notes.add("LLVM could not tell all: " + Markdown.escape(failure));
    } else if (reply.answer() == null) {
      notes.add("*LLVM is being asked. Hover again for more.*");
    }
    return reply.answer();
  }
}
