package dev.irlens.passes.transform;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.irlens.model.document.Snapshot;
import dev.irlens.model.flow.Body;
import dev.irlens.passes.failure.Attempt;
import dev.irlens.passes.source.Annotated;
import dev.irlens.passes.source.Extract;
import dev.irlens.passes.source.Site;
import dev.irlens.passes.source.Twins;
import dev.irlens.passes.tool.Llvm;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Finds, for each line of a pipeline's output, the instruction that it comes from. */
public final class OutputLines {
  private OutputLines() {}

  public static List<Optional<Site>> sources(
      String output, Extract input, List<List<String>> steps, Llvm llvm) {
    var plain = Snapshot.of(output);
    var annotated = input.annotate();
    var printed = text(steps, annotated.bytes(), llvm).success().orElse("");
    var copy = Snapshot.of(printed);
    var lines =
        new ArrayList<>(Collections.nCopies((int) output.lines().count(), Optional.<Site>empty()));
    for (var function : plain.functions()) {
      var twin = Optional.ofNullable(function.name()).flatMap(copy::function).orElse(null);
      if (twin == null) {
        continue;
      }
      var twins = new Twins();
      for (var inst : Body.of(twin).instructions()) {
        twins.add(inst.opcode().toString(), annotated.of(inst, copy).map(Annotated.Origin::site));
      }
      var instructions = Body.of(function).instructions();
      var sources =
          twins.sourcesOf(instructions.stream().map(inst -> inst.opcode().toString()).toList());
      for (var inst : instructions) {
        var span = inst.span().shift(function.start());
        int last = plain.text().position(span.end()).line();
        for (int line = plain.text().position(span.start()).line(); line <= last; line++) {
          lines.set(line, sources.get(inst.index()));
        }
      }
    }
    return lines;
  }

  /** The runs of {@code opt}, of which the last prints text. */
  public static List<List<String>> printing(List<List<String>> steps) {
    var all = new ArrayList<>(steps);
    var last = new ArrayList<>(all.isEmpty() ? List.<String>of() : all.remove(all.size() - 1));
    last.add("-S");
    all.add(last);
    return all;
  }

  public static Attempt<String> text(List<List<String>> steps, byte[] input, Llvm llvm) {
    return Attempt.opt(printing(steps), List.of(), input, llvm)
        .then(bytes -> new Attempt.Done<>(new String(bytes, UTF_8)));
  }
}
