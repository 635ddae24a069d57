package dev.irlens.server.features;

import static java.util.stream.Collectors.joining;

import dev.irlens.model.debug.FunctionSource;
import dev.irlens.model.debug.Variable;
import dev.irlens.model.flow.Inst;
import dev.irlens.model.flow.Local;
import dev.irlens.passes.names.SourceNames;
import dev.irlens.passes.source.Site;
import java.util.Optional;

/** Says what a value or an instruction is in the source, with links to there. */
record SourceHover(FunctionSource function, Markdown out) {
  private static final int MOST_CALLS = 6;
  private static final int MOST_VARIABLES = 3;

  void value(Local local) {
    var variables =
        function.variablesOf(local).stream()
            .limit(MOST_VARIABLES)
            .map(each -> variable(each, out))
            .toList();
    if (!variables.isEmpty()) {
      out.add("In the source: " + String.join(", ", variables) + ".");
    }
    var inst = local.inst();
    if (inst != null) {
      instruction(inst);
    }
  }

  void instruction(Inst inst) {
    var calls = function.calls(inst);
    if (!calls.isEmpty()) {
      var shown =
          calls.stream()
              .limit(MOST_CALLS)
              .map(call -> out.link(call.place()) + " in " + Markdown.code(call.function()));
      out.add(
          "From "
              + shown.collect(joining(",  \ninlined at "))
              + (calls.size() > MOST_CALLS ? ", ..." : "."));
    }
  }

  /** A value as its source has it, or none without debug information. */
  static Optional<String> of(Site site, SourceNames names, Markdown out) {
    return names
        .variable(site)
        .map(each -> variable(each, out))
        .or(
            () ->
                names
                    .temporary(site)
                    .map(
                        each ->
                            "a temporary "
                                + Markdown.code(each.type())
                                + " ("
                                + out.link(each.place())
                                + ")"));
  }

  private static String variable(Variable variable, Markdown out) {
    var place = variable.place();
    return (variable.inferred() ? "probably " : "")
        + Markdown.code(variable.fullName())
        + (place == null ? "" : " (" + out.link(place) + ")");
  }
}
