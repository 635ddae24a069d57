package dev.irlens.server.features;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.irlens.model.mir.Mention;
import dev.irlens.model.mir.MirFile;
import dev.irlens.model.mir.MirFunction;
import dev.irlens.model.mir.MirHeader;
import dev.irlens.model.mir.RegisterSuffix;
import dev.irlens.server.query.MirAccepted;
import dev.irlens.server.schedule.View;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;

/** What is said of a register, a block or an entry of a list of a machine function. */
final class MirHover {
  private static final int MOST_DEFINITIONS = 4;

  private final View view;
  private final MirFile file;
  private final MirFunction function;
  private final Markdown out = new Markdown(null);

  MirHover(View view, MirFunction function) {
    this.view = view;
    this.function = function;
    file = requireNonNull(view.snapshot().mir());
  }

  Optional<Hovers.Shown> of(Mention mention) {
    switch (mention.kind()) {
      case REGISTER -> register(mention);
      case BLOCK -> block(mention);
      default -> function.header().entryOf(mention).ifPresent(this::entry);
    }
    return out.isEmpty()
        ? Optional.empty()
        : Optional.of(new Hovers.Shown(mention.span(), out.toString()));
  }

  private void register(Mention register) {
    var all = function.mentionsOf(register);
    var inBody = all.stream().filter(each -> function.bodySpan().contains(each.span())).toList();
    var definitions =
        inBody.stream().filter(each -> each.role() == Mention.Role.DEFINITION).toList();
    var uses = inBody.stream().filter(each -> each.role() == Mention.Role.USE).toList();
    var shown =
        definitions.stream()
            .limit(MOST_DEFINITIONS)
            .flatMap(each -> function.body().instructionAt(each.span().start()).stream())
            .map(instruction -> file.slice(instruction.span()))
            .collect(joining("\n"));
    out.block("mir", shown.isEmpty() ? register.title() : shown);
    kindOf(register, inBody).ifPresent(out::add);
    var blocks =
        definitions.stream()
            .limit(Hovers.MOST_LISTED + 1)
            .flatMap(each -> function.body().blockAt(each.span().start()).stream())
            .map(block -> block.label().text())
            .toList();
    out.add(
        (definitions.isEmpty()
                ? "No instruction defines it."
                : "Defined in " + Hovers.list(blocks) + ", on " + lines(definitions) + ".")
            + (uses.isEmpty() ? " Nothing uses it." : " Used on " + lines(uses) + "."));
  }

  /** A register that has a type has a bank, or a class that the text cannot tell from one. */
  private Optional<String> kindOf(Mention register, List<Mention> inBody) {
    var name =
        function.header().entryOf(register).map(entry -> entry.fields().get("class")).orElse("");
    var type = "";
    for (var each : inBody) {
      var suffix = RegisterSuffix.of(file, each);
      name = name.isEmpty() ? suffix.registerClass() : name;
      type = type.isEmpty() ? suffix.type() : type;
    }
    boolean generic = name.isEmpty() || name.equals("_");
    if (type.isEmpty()) {
      return generic ? Optional.empty() : Optional.of("Class " + Markdown.code(name) + ".");
    }
    return Optional.of(
        "Type "
            + Markdown.code(type)
            + (generic
                ? ", in no bank yet."
                : ", in the bank or class " + Markdown.code(name) + "."));
  }

  private void block(Mention mention) {
    var runs = view.report().runs();
    var verdict = runs.isEmpty() ? null : view.store().known(new MirAccepted(runs.get(0).run()));
    var flow = MirFlow.of(function, verdict);
    var block =
        flow.blocks().stream()
            .filter(each -> each.number().namesTheSameAs(mention))
            .findFirst()
            .orElse(null);
    if (block == null) {
      return;
    }
    var predecessors = new ArrayList<String>();
    var successors = new ArrayList<String>();
    var open = new ArrayList<String>();
    for (var edge : flow.edges()) {
      var from = flow.blocks().get(edge.from()).label().text();
      var to = flow.blocks().get(edge.to()).label().text();
      if (!edge.certain() && (edge.to() == block.index() || edge.from() == block.index())) {
        open.add(Markdown.code(from) + " may fall through to " + Markdown.code(to) + ".");
      }
      if (edge.certain() && edge.to() == block.index()) {
        predecessors.add(from);
      }
      if (edge.certain() && edge.from() == block.index()) {
        successors.add(to);
      }
    }
    out.block("mir", block.label().text() + ":");
    if (block.index() == 0) {
      out.add("The entry block.");
    } else if (predecessors.isEmpty()) {
      out.add("No block branches here.");
    }
    listed("Predecessors", predecessors);
    listed("Successors", successors);
    listed("Live in", block.liveIns());
    open.forEach(out::add);
  }

  private void entry(MirHeader.Entry entry) {
    out.block("mir", entry.id().title());
    var fields = new LinkedHashMap<>(entry.fields());
    fields.remove("id");
    if (!fields.isEmpty()) {
      out.add(
          fields.entrySet().stream()
              .map(field -> Markdown.escape(field.getKey()) + " " + Markdown.code(field.getValue()))
              .collect(joining(", ")));
    }
    var uses =
        function.mentionsOf(entry.id()).stream()
            .filter(each -> each.role() == Mention.Role.USE)
            .toList();
    out.add(uses.isEmpty() ? "Nothing uses it." : "Used on " + lines(uses) + ".");
  }

  private void listed(String title, List<String> items) {
    if (!items.isEmpty()) {
      out.add(title + ": " + Hovers.list(items));
    }
  }

  private String lines(List<Mention> mentions) {
    return Hovers.lines(view.snapshot().text(), mentions.stream().map(Mention::span));
  }
}
