package dev.irlens.passes.transform;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Severity;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.flow.Body;
import dev.irlens.model.flow.Inst;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.coro.Frame;
import dev.irlens.passes.dead.DeadCode;
import dev.irlens.passes.failure.Attempt;
import dev.irlens.passes.names.SourceNames;
import dev.irlens.passes.source.Annotated;
import dev.irlens.passes.source.Extract;
import dev.irlens.passes.source.Site;
import dev.irlens.passes.tool.Llvm;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds what is live in the user's text and dead in the output of a pipeline. */
final class Leftovers {
  private Leftovers() {}

  static List<Diagnostic> find(
      Extract extract, List<List<String>> steps, List<Frame> frames, Llvm llvm) {
    var annotated = extract.annotate();
    var text = Attempt.opt(steps, List.of("-S"), annotated.bytes(), llvm).success().orElse(null);
    if (text == null) {
      return List.of();
    }
    var output = Snapshot.of(new String(text, UTF_8));
    var deadIn = new LinkedHashMap<Site, Set<Name>>();
    for (var part : output.functions()) {
      var body = Body.of(part);
      for (var inst : body.isIntact() ? dead(body).toList() : List.<Inst>of()) {
        annotated
            .of(inst, output)
            .filter(Annotated.Origin::exact)
            .ifPresent(
                origin ->
                    deadIn
                        .computeIfAbsent(origin.site(), none -> new LinkedHashSet<>())
                        .add(requireNonNull(part.name())));
      }
    }
    var source = extract.snapshot();
    var names = new SourceNames(source);
    var deadBefore = new HashMap<Name, Set<Integer>>();
    var found = new ArrayList<Diagnostic>();
    deadIn.forEach(
        (site, functions) -> {
          var before =
              deadBefore.computeIfAbsent(
                  site.function(),
                  name -> deadInSource(Body.of(source.function(name).orElseThrow())));
          if (!before.contains(site.instruction())) {
            site.span(source)
                .ifPresent(
                    span ->
                        found.add(
                            Diagnostic.of(
                                Code.DEAD_AFTER_PASS,
                                Severity.INFORMATION,
                                span,
                                message(site, names.nameOf(site), functions, frames))));
          }
        });
    return found;
  }

  private static Stream<Inst> dead(Body body) {
    var dead = new DeadCode(body);
    return Stream.concat(
        dead.allocas().stream().map(DeadCode.DeadAlloca::alloca), dead.instructions().stream());
  }

  private static Set<Integer> deadInSource(Body body) {
    var users = new DeadCode(body).allocas().stream().flatMap(alloca -> alloca.users().stream());
    return Stream.concat(dead(body), users).map(Inst::index).collect(Collectors.toSet());
  }

  private static String message(Site site, String name, Set<Name> functions, List<Frame> frames) {
    var where = functions.stream().map(Name::toString).collect(joining(", "));
    boolean moved =
        frames.stream()
            .flatMap(frame -> frame.fieldsOf(site).stream())
            .anyMatch(field -> field.kind() == Frame.Kind.ALLOCA);
    return moved
        ? SourceNames.capitalised(name)
            + " moves into the coroutine frame, and the pipeline leaves its alloca behind, dead, in "
            + where
            + "."
        : "The pipeline leaves " + name + " behind, dead, in " + where + ".";
  }
}
