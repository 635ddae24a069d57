package dev.irlens.codegen.backend;

import static java.util.stream.Collectors.joining;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.diagnostic.Tuning;
import dev.irlens.model.document.Edit;
import dev.irlens.model.document.FunctionAttributes;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.flow.Body;
import dev.irlens.model.ir.Name;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns tunings into edits of a text. */
public final class Tunings {
  private static final String UNROLL = "llvm.loop.unroll.";

  private Tunings() {}

  /** A function may have one change of attributes among them, and the module one loop. */
  public static List<Edit> edits(Snapshot snapshot, List<Tuning> tunings) {
    var edits = new ArrayList<Edit>();
    for (var tuning : tunings) {
      if (tuning instanceof Tuning.Attributes each) {
        edits.addAll(
            FunctionAttributes.change(snapshot, each.function(), each.added(), each.removed()));
      } else if (tuning instanceof Tuning.ParameterAttribute each) {
        parameterAttribute(snapshot, each).ifPresent(edits::add);
      } else if (tuning instanceof Tuning.RequiredSize each) {
        requiredSize(snapshot, each).ifPresent(edits::add);
      } else if (tuning instanceof Tuning.Unroll each) {
        edits.addAll(unroll(snapshot, each));
      }
    }
    return edits;
  }

  private static Optional<Edit> parameterAttribute(
      Snapshot snapshot, Tuning.ParameterAttribute tuning) {
    var part = snapshot.function(tuning.function()).orElse(null);
    var parameter = part == null ? null : Body.of(part).local(tuning.parameter());
    if (part == null || parameter == null) {
      return Optional.empty();
    }
    var span = parameter.span().shift(part.start());
    return Optional.of(
        parameter.isWritten()
            ? Edit.insert(span.start(), tuning.attribute() + " ")
            : Edit.insert(span.end(), " " + tuning.attribute()));
  }

  /** Other kernels may share the node, so the new one is written in place. */
  private static Optional<Edit> requiredSize(Snapshot snapshot, Tuning.RequiredSize tuning) {
    var node = tuning.sizes().stream().map(size -> "i32 " + size).collect(joining(", ", "!{", "}"));
    return new Header(snapshot, tuning.function())
        .attachmentSpan(Header.REQUIRED_SIZE)
        .map(span -> new Edit(span, "!" + Header.REQUIRED_SIZE + " " + node));
  }

  private static List<Edit> unroll(Snapshot snapshot, Tuning.Unroll tuning) {
    var part = snapshot.function(tuning.function()).orElse(null);
    var label = part == null ? null : Body.of(part).local(tuning.header());
    var header = label == null ? null : label.block();
    if (part == null || header == null) {
      return List.of();
    }
    long highest =
        snapshot
            .symbols()
            .names(Name.Space.METADATA)
            .filter(Name::isNumbered)
            .mapToLong(Name::number)
            .max()
            .orElse(-1);
    var node = "!" + (highest + 1);
    var properties = new LinkedHashSet<>(List.of(node));
    var edits = new ArrayList<Edit>();
    for (var latch : new LinkedHashSet<>(header.predecessors())) {
      var branch = latch.last();
      if (branch == null || !Body.of(part).dominators().dominates(header, latch)) {
        continue;
      }
      var old =
          branch.syntax().attachments().stream()
              .filter(each -> each.kind().equals("llvm.loop"))
              .findFirst()
              .orElse(null);
      if (old == null) {
        edits.add(Edit.insert(branch.span().end() + part.start(), ", !llvm.loop " + node));
      } else {
        edits.add(new Edit(branch.place(old.span()).shift(part.start()), "!llvm.loop " + node));
        properties.addAll(otherProperties(snapshot, old.node()));
      }
    }
    properties.add(
        tuning.count() == 1
            ? "!{!\"" + UNROLL + "disable\"}"
            : "!{!\"" + UNROLL + "count\", i32 " + tuning.count() + "}");
    var end = snapshot.text().lineEnd();
    var definition = node + " = distinct !{" + String.join(", ", properties) + "}";
    edits.add(Edit.insert(snapshot.text().length(), end + definition + end));
    return edits;
  }

  /** What a loop's node says of other things than unrolling. Its first item is itself. */
  private static List<String> otherProperties(Snapshot snapshot, @Nullable Name node) {
    var placed = node == null ? null : snapshot.definition(node).orElse(null);
    if (placed == null) {
      return List.of();
    }
    var items = new ArrayList<String>();
    int depth = 0;
    int start = 0;
    for (var token : snapshot.text().tokens(placed.span())) {
      int before = depth;
      depth += token.nesting();
      if (before == 1 && (depth == 0 || token.is(','))) {
        items.add(snapshot.text().slice(new Span(start, token.start())).strip());
      }
      if ((before == 0 && depth == 1) || (depth == 1 && token.is(','))) {
        start = token.end();
      }
    }
    return items.stream()
        .skip(1)
        .filter(item -> !spelledOut(snapshot, item).contains(UNROLL))
        .toList();
  }

  private static String spelledOut(Snapshot snapshot, String item) {
    if (!item.matches("!\\d+")) {
      return item;
    }
    return snapshot
        .definition(Name.written(Name.Space.METADATA, item.substring(1)))
        .map(placed -> snapshot.text().slice(placed.span()))
        .orElse(item);
  }
}
