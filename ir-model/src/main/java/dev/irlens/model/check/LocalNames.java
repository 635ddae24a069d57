package dev.irlens.model.check;

import static java.util.Objects.requireNonNull;

import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Chunk;
import dev.irlens.model.document.Section;
import dev.irlens.model.flow.Local;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Ref;
import dev.irlens.model.ir.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Undefined, repeated and misnumbered values and blocks. */
final class LocalNames implements FunctionCheck {
  private static final int SMALL_FUNCTION = 200;

  @Override
  public void check(Subject function, Consumer<Diagnostic> report) {
    var body = function.body();
    for (var local : body.irregular()) {
      var first = requireNonNull(body.local(local.name()));
      var inst = local.inst();
      if (local.name().isNumbered()) {
        if (local.name().number() < local.leastNumber() && body.isIntact()) {
          report.accept(
              Diagnostic.error(
                  Code.SSA,
                  local.span(),
                  "%s is out of order: the next free number is %%%d. Unnamed parameters, blocks and results count too."
                      .formatted(local, local.leastNumber())));
        }
      } else if (!first.equals(local)) {
        report.accept(
            Diagnostic.error(Code.REDEFINED, local.span(), local + " is already defined.")
                .withRelated(first.span(), "First defined here."));
      }
      if (inst != null && local.isWritten() && !inst.syntax().hasResult()) {
        report.accept(
            Diagnostic.error(
                Code.TYPE,
                local.span(),
                "This " + inst.opcode() + " yields no value, so it cannot have a name."));
      }
    }
    undefined(function, report);
  }

  private static void undefined(Subject function, Consumer<Diagnostic> report) {
    var body = function.body();
    var uses = new LinkedHashMap<Name, List<Span>>();
    for (var ref : body.unresolved()) {
      if (ref.role() == Ref.Role.USE) {
        uses.computeIfAbsent(ref.name(), none -> new ArrayList<>()).add(ref.span());
      }
    }
    var unread = uses.isEmpty() || body.isIntact() ? "" : unreadText(function.section());
    uses.forEach(
        (name, spans) -> {
          // A statement that does not parse may well be the definition.
          if (body.isIntact() || !(name.isNumbered() || unread.contains(name.spelling()))) {
            report.accept(
                Undefined.error(
                    name,
                    spans,
                    uses.size() <= Undefined.MOST_SUGGESTIONS
                            || body.locals().size() < SMALL_FUNCTION
                        ? body.locals().stream().map(Local::name)
                        : Stream.empty()));
          }
        });
  }

  private static String unreadText(Section section) {
    var text = section.text();
    var unread = new StringJoiner(" ");
    section.forEachStatement(
        Chunk::isBroken,
        (statement, base) -> {
          if (statement instanceof Statement.Broken) {
            unread.add(
                text.substring(base + statement.span().start(), base + statement.span().end()));
          }
        });
    return unread.toString();
  }
}
