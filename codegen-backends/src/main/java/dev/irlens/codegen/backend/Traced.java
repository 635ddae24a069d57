package dev.irlens.codegen.backend;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.irlens.model.document.Snapshot;
import dev.irlens.model.flow.Body;
import dev.irlens.model.flow.Inst;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.failure.Attempt;
import dev.irlens.passes.source.Annotated;
import dev.irlens.passes.source.Extract;
import dev.irlens.passes.source.Site;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * An annotated copy after the pipeline. That is annotated once more for {@code llc}, since passes
 * drop the locations of what they hoist but keep its name.
 */
public record Traced(Annotated first, Snapshot optimised) {
  private static final Pattern INLINED_AT = Pattern.compile("inlinedAt: !(\\d+)");

  /** None if the pipeline fails on the copy, or prints what cannot be read. */
  public static Optional<Traced> of(Job job, Extract extract) {
    var first = extract.annotate();
    return Attempt.opt(
            job.pipeline().steps(job.snapshot()), List.of("-S"), first.bytes(), job.llvm())
        .success()
        .map(text -> Snapshot.of(new String(text, UTF_8)))
        .filter(
            optimised -> optimised.functions().stream().allMatch(part -> Body.of(part).isIntact()))
        .map(optimised -> new Traced(first, optimised));
  }

  /** Where an instruction or parameter of the optimised module comes from. */
  public Optional<Annotated.Origin> origin(Site inOptimised) {
    return inOptimised.instruction() < 0
        ? first.ofName(requireNonNull(inOptimised.value()).spelling())
        : inOptimised.inst(optimised).flatMap(inst -> first.of(inst, optimised));
  }

  /** The instruction of the text that has brought it into its function: itself, or a call. */
  public Optional<Site> outermost(Inst inOptimised) {
    var node = "";
    for (var attachment : inOptimised.syntax().attachments()) {
      if (attachment.kind().equals("dbg") && attachment.node() != null) {
        node = textOf(attachment.node());
      }
    }
    for (var outer = INLINED_AT.matcher(node); outer.find(); outer = INLINED_AT.matcher(node)) {
      node = textOf(Name.written(Name.Space.METADATA, outer.group(1)));
    }
    return first
        .ofLocationNode(node)
        .or(() -> first.of(inOptimised, optimised).map(Annotated.Origin::site));
  }

  private String textOf(Name node) {
    var sites = optimised.symbols().sites(node);
    return sites.isEmpty() ? "" : sites.get(0).text();
  }
}
