package dev.irlens.passes.fragment;

import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Fix;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Ref;
import dev.irlens.model.syntax.Piece;
import dev.irlens.model.syntax.Token;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tells a piece of a module from a module with mistakes, and gives the piece one finding. */
public final class Fragments {
  /** How many characters decide whether a text is wrapped. */
  private static final int HEAD = 1 << 16;

  /** Fewer missing names are as likely to be slips, and have their own fixes. */
  private static final int LEAST_MISSING = 3;

  private static final int MOST_RELATED = 20;
  private static final String CURE = " Complete it with Make This a Module, or with irlens repair.";
  private static final Pattern MARK = Pattern.compile("\\h*+(?:[-+>]|```|~~~|# \\||@@ )");

  private Fragments() {}

  /** The model's errors, with one in place of all that come of the text being a fragment. */
  public static List<Diagnostic> fold(Snapshot snapshot, List<Diagnostic> errors) {
    var syntax = errors.stream().filter(each -> each.code() == Code.SYNTAX).findFirst();
    var form = syntax.flatMap(first -> form(snapshot, first.span()));
    if (form.isPresent()) {
      return List.of(finding(Code.SYNTAX, syntax.get().span(), form.get()));
    }
    return syntax.isPresent() ? errors : foldMissing(snapshot, errors);
  }

  private static Optional<String> form(Snapshot snapshot, Span error) {
    var text = snapshot.text();
    int lineNumber = text.position(error.start()).line();
    var place = text.line(lineNumber);
    if (place.end() > HEAD) {
      return Optional.empty();
    }
    var line = text.slice(place);
    var odd = Wrapping.ODD_SPACE.or(Wrapping.INVISIBLE);
    if (text.tokens(place).stream()
        .anyMatch(
            token -> token.kind() == Token.Kind.INVALID && odd.matches(token.text().charAt(0)))) {
      return Optional.of(
          "This text has non-breaking or invisible spaces, as web pages give them, which LLVM does not read.");
    }
    boolean isFirst = text.tokens(new Span(0, place.start())).isEmpty();
    if (!isFirst && !MARK.matcher(line).lookingAt()) {
      return Optional.empty();
    }
    var head = text.slice(new Span(0, Math.min(text.length(), HEAD)));
    if (isFirst && Lines.isOfBody(line) && head.lines().anyMatch(Lines::isSurelyIr)) {
      return Optional.of("These instructions are in no function.");
    }
    return Wrapping.kindOf(head).map(kind -> "This is IR within " + kind + ", not a module.");
  }

  /** A text that defines names of some kind is expected to define all of that kind. */
  private static List<Diagnostic> foldMissing(Snapshot snapshot, List<Diagnostic> errors) {
    var undefined = errors.stream().filter(each -> each.code() == Code.UNDEFINED).toList();
    if (undefined.size() < LEAST_MISSING) {
      return errors;
    }
    var absent = EnumSet.noneOf(Name.Space.class);
    for (var space : List.of(Name.Space.TYPE, Name.Space.COMDAT, Name.Space.METADATA)) {
      if (snapshot.symbols().names(space).findAny().isEmpty()) {
        absent.add(space);
      }
    }
    if (snapshot.statements(Piece.Kind.DECLARE).isEmpty()
        && snapshot.statements(Piece.Kind.GLOBAL).isEmpty()) {
      absent.add(Name.Space.GLOBAL);
    }
    var missing = new LinkedHashMap<Diagnostic, Name>();
    for (var error : absent.isEmpty() ? List.<Diagnostic>of() : undefined) {
      nameAt(snapshot, error.span())
          .filter(name -> absent.contains(name.space()))
          .ifPresent(name -> missing.put(error, name));
    }
    if (missing.size() < LEAST_MISSING) {
      return errors;
    }
    var message =
        "This is a part of a module: it does not define %d names that it uses (%s)."
            .formatted(missing.size(), Assumptions.list(missing.values()));
    var related =
        missing.keySet().stream()
            .skip(1)
            .limit(MOST_RELATED)
            .map(each -> new Diagnostic.Related(each.message(), each.span()))
            .toList();
    var one =
        finding(Code.UNDEFINED, missing.keySet().iterator().next().span(), message)
            .withRelated(related);
    return Stream.concat(Stream.of(one), errors.stream().filter(each -> !missing.containsKey(each)))
        .sorted(Diagnostic.IN_TEXT_ORDER)
        .toList();
  }

  private static Optional<Name> nameAt(Snapshot snapshot, Span span) {
    return snapshot
        .statementAt(span.start())
        .flatMap(
            placed ->
                placed.statement().refs().stream()
                    .filter(ref -> placed.span(ref).equals(span))
                    .map(Ref::name)
                    .findFirst());
  }

  private static Diagnostic finding(Code code, Span span, String message) {
    return Diagnostic.error(code, span, message + CURE).withFix(new Fix.MakeModule());
  }
}
