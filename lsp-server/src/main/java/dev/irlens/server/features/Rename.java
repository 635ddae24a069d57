package dev.irlens.server.features;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Edit;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.ir.Attribute;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Renames what a name stands for, leaving the meaning of the module as it is. */
public final class Rename {
  /** Says why a name cannot be given. */
  public static final class Refused extends RuntimeException {
    private static final long serialVersionUID = 1;

    Refused(String reason) {
      super(reason);
    }
  }

  private Rename() {}

  /** The part of the token at the cursor that the user edits. */
  public static Optional<Span> prepare(Snapshot snapshot, int offset) {
    return Referent.at(snapshot, offset)
        .map(
            named -> {
              var span = named.span();
              return snapshot.text().slice(span).endsWith(":")
                  ? new Span(span.start(), span.end() - 1)
                  : new Span(span.start() + 1, span.end());
            });
  }

  public static List<Edit> edits(Snapshot snapshot, int offset, String wanted) {
    var referent =
        Referent.at(snapshot, offset)
            .orElseThrow(() -> new Refused("There is no name here."))
            .referent();
    var old = referent.name();
    var name = parse(old, wanted.strip());
    if (name.equals(old)) {
      return List.of();
    } else if (referent instanceof Referent.InFunction inner) {
      if (inner.body().local(name) != null) {
        throw new Refused(name + " is already defined in this function.");
      } else if (old.isNumbered() && !inner.body().isIntact()) {
        throw new Refused(
            "Naming "
                + old
                + " changes the numbers after it, so the function's syntax errors must be mended first.");
      }
      return new Numbering(snapshot, inner.function(), inner.body())
          .edits(Map.of(inner.local(), name), Set.of());
    } else if (snapshot.symbols().defines(name)) {
      throw new Refused(name + " is already defined.");
    } else if (old.isIntrinsic() || name.isIntrinsic()) {
      throw new Refused(
          "Names that start with llvm. have a meaning to LLVM, so renaming would change the module.");
    }
    var edits =
        new ArrayList<>(
            referent.occurrences(snapshot).stream()
                .map(each -> new Edit(each.span(), name.toString()))
                .toList());
    if (old.space() == Name.Space.GLOBAL || old.space() == Name.Space.COMDAT) {
      // A bare "comdat" means the one named like its global, which no longer holds.
      var comdat =
          old.space() == Name.Space.COMDAT ? name : new Name(Name.Space.COMDAT, old.spelling());
      snapshot
          .definition(new Name(Name.Space.GLOBAL, old.spelling()))
          .ifPresent(
              placed ->
                  qualifiers(placed.statement()).stream()
                      .filter(each -> each.key().equals("comdat") && each.value() == null)
                      .forEach(
                          each ->
                              edits.add(
                                  Edit.insert(
                                      each.span().end() + placed.base(), "(" + comdat + ")"))));
    }
    return edits;
  }

  private static Name parse(Name old, String wanted) {
    var space = old.space();
    var bare = wanted.startsWith(String.valueOf(space.sigil())) ? wanted.substring(1) : wanted;
    boolean number = bare.matches("\\d{1,9}");
    boolean onlyNumbers =
        space == Name.Space.ATTRIBUTES
            || space == Name.Space.SUMMARY
            || (space == Name.Space.METADATA && old.isNumbered());
    if (bare.isEmpty() || bare.equals("\"\"")) {
      throw new Refused("A name cannot be empty.");
    } else if (onlyNumbers != number && !bare.equals(old.spelling())) {
      throw new Refused(
          onlyNumbers
              ? old + " can only be given another number."
              : "LLVM gives out numbers in order, so choose a name.");
    } else if (space == Name.Space.METADATA && !number && !bare.matches("[a-zA-Z$._-][\\w$.-]*")) {
      throw new Refused("The name of metadata has letters, digits, dots and dashes only.");
    }
    return number || bare.matches("\"[^\"]+\"")
        ? Name.written(space, bare)
        : Name.plain(space, bare);
  }

  private static List<Attribute> qualifiers(Statement statement) {
    return statement instanceof Statement.Signature header
        ? header.suffix()
        : statement instanceof Statement.Global global ? global.attributes() : List.of();
  }
}
