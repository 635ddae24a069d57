package dev.irlens.model.document;

import static java.util.stream.Collectors.joining;

import dev.irlens.model.ir.Attribute;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Quoted;
import dev.irlens.model.ir.Statement;
import dev.irlens.model.syntax.Lexer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Reads and changes the attributes of one function. */
public final class FunctionAttributes {
  private static final Set<String> BEFORE_ATTRIBUTES =
      Set.of("unnamed_addr", "local_unnamed_addr", "addrspace");

  private FunctionAttributes() {}

  /** The value of a string attribute, by its key without quotes. */
  public static Optional<String> value(Snapshot snapshot, Name function, String key) {
    return snapshot
        .definition(function)
        .map(Placed::statement)
        .flatMap(
            statement ->
                statement instanceof Statement.Signature header
                    ? Attribute.find(snapshot.attributes(header), Quoted.of(key))
                    : Optional.empty())
        .map(Attribute::value);
  }

  /**
   * The edits that give a function an attribute. A group that sets it otherwise may serve other
   * functions too, so its other attributes are written out in its place.
   */
  public static List<Edit> set(Snapshot snapshot, Name function, String attribute) {
    return change(snapshot, function, List.of(attribute), List.of());
  }

  /** The same for several, while those with some other keys go. */
  public static List<Edit> change(
      Snapshot snapshot, Name function, List<String> added, List<String> removed) {
    var placed = snapshot.definition(function).orElse(null);
    if (placed == null || !(placed.statement() instanceof Statement.Signature header)) {
      return List.of();
    }
    var keys = new HashSet<>(removed);
    added.forEach(attribute -> keys.add(Lexer.tokens(attribute).get(0).text()));
    var edits = new ArrayList<Edit>();
    int place = header.parameterList().end();
    for (var own : header.suffix()) {
      var span = own.span().shift(placed.base());
      if (BEFORE_ATTRIBUTES.contains(own.key())) {
        place = own.span().end();
      } else if (keys.contains(own.key())) {
        edits.add(Edit.delete(span));
      } else if (own.key().startsWith("#")) {
        snapshot
            .definition(Name.written(Name.Space.ATTRIBUTES, own.key().substring(1)))
            .flatMap(group -> without(keys, group, snapshot))
            .ifPresent(rest -> edits.add(new Edit(span, rest)));
      }
    }
    if (!added.isEmpty()) {
      edits.add(Edit.insert(place + placed.base(), " " + String.join(" ", added)));
    }
    return edits;
  }

  private static Optional<String> without(Set<String> keys, Placed placed, Snapshot snapshot) {
    return placed.statement() instanceof Statement.AttributeGroup group
            && group.attributes().stream().anyMatch(each -> keys.contains(each.key()))
        ? Optional.of(
            group.attributes().stream()
                .filter(each -> !keys.contains(each.key()))
                .map(
                    each ->
                        snapshot
                            .text()
                            .slice(each.span().shift(placed.base()))
                            .replaceFirst("^(\\w+)=(\\d+)$", "$1($2)"))
                .collect(joining(" ")))
        : Optional.empty();
  }
}
