package dev.irlens.server.features;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Part;
import dev.irlens.model.document.Placed;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.flow.Body;
import dev.irlens.model.flow.Local;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Ref;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** What a name in the text stands for. */
public sealed interface Referent {
  /** One token that names it. */
  record Occurrence(Span span, boolean defines) {}

  /** A referent, and the token at the cursor that names it. */
  record Named(Referent referent, Span span) {}

  Name name();

  List<Span> definitions(Snapshot snapshot);

  /** All tokens that name it. A definition whose name is not written is not among them. */
  List<Occurrence> occurrences(Snapshot snapshot);

  static Optional<Named> at(Snapshot snapshot, int offset) {
    return snapshot
        .statementAt(offset)
        .flatMap(
            placed -> {
              var refs = placed.statement().refs();
              return IntStream.range(0, refs.size())
                  .filter(i -> placed.span(refs.get(i)).touches(offset))
                  .boxed()
                  .reduce((earlier, later) -> later)
                  .flatMap(
                      i ->
                          resolve(snapshot, placed, i)
                              .map(referent -> new Named(referent, placed.span(refs.get(i)))));
            });
  }

  private static Optional<Referent> resolve(Snapshot snapshot, Placed placed, int index) {
    var ref = placed.statement().refs().get(index);
    if (ref.name().space() != Name.Space.LOCAL) {
      return Optional.of(new InModule(ref.name()));
    }
    var owner =
        ref.role() == Ref.Role.FOREIGN_BLOCK
            ? snapshot.function(placed.statement().refs().get(index - 1).name())
            : snapshot.functionAt(placed.span().start());
    var type = new Name(Name.Space.TYPE, ref.name().spelling());
    return owner
        .<Referent>flatMap(
            part -> {
              var body = Body.of(part);
              return Optional.ofNullable(body.local(ref.name()))
                  .map(local -> new InFunction(part, body, local));
            })
        .or(
            () ->
                Optional.of(new InModule(type))
                    .filter(
                        any ->
                            ref.role() == Ref.Role.UNCERTAIN && snapshot.symbols().defines(type)));
  }

  /** A parameter, value or block. */
  record InFunction(Part function, Body body, Local local) implements Referent {
    @Override
    public Name name() {
      return local.name();
    }

    @Override
    public List<Span> definitions(Snapshot snapshot) {
      return List.of(local.span().shift(function.start()));
    }

    @Override
    public List<Occurrence> occurrences(Snapshot snapshot) {
      var all = new ArrayList<Occurrence>();
      if (local.isWritten()) {
        all.add(new Occurrence(local.span().shift(function.start()), true));
      }
      local
          .uses()
          .forEach(use -> all.add(new Occurrence(use.span().shift(function.start()), false)));
      if (local.kind() == Local.Kind.BLOCK) {
        blockAddresses(snapshot, function).stream()
            .filter(ref -> ref.name().equals(name()))
            .forEach(ref -> all.add(new Occurrence(ref.span(), false)));
      }
      return all;
    }
  }

  /** A global, type, comdat, attribute group or metadata node. */
  record InModule(Name name) implements Referent {
    @Override
    public List<Span> definitions(Snapshot snapshot) {
      return snapshot.definitions(name).stream().map(Placed::nameSpan).toList();
    }

    @Override
    public List<Occurrence> occurrences(Snapshot snapshot) {
      var uncertain =
          new Name(
              name.space() == Name.Space.TYPE ? Name.Space.LOCAL : name.space(), name.spelling());
      var all = new ArrayList<Occurrence>();
      snapshot
          .statements()
          .forEach(
              placed ->
                  placed
                      .statement()
                      .refs()
                      .forEach(
                          ref -> {
                            if (ref.name().equals(name)
                                || (ref.role() == Ref.Role.UNCERTAIN
                                    && ref.name().equals(uncertain)
                                    && snapshot
                                        .functionAt(placed.span().start())
                                        .map(part -> Body.of(part).local(uncertain))
                                        .isEmpty())) {
                              all.add(
                                  new Occurrence(
                                      placed.span(ref), ref.role() == Ref.Role.DEFINITION));
                            }
                          }));
      return all;
    }
  }

  /**
   * The blocks of a function that {@code blockaddress} constants name, placed in the whole text.
   */
  static List<Ref> blockAddresses(Snapshot snapshot, Part function) {
    var found = new ArrayList<Ref>();
    for (var part : snapshot.parts()) {
      if (part.section().chunks().stream()
          .anyMatch(
              chunk ->
                  chunk.text().contains("blockaddress")
                      || chunk.text().contains("uselistorder_bb"))) {
        for (var placed : part.statements()) {
          var refs = placed.statement().refs();
          for (int i = 1; i < refs.size(); i++) {
            var ref = refs.get(i);
            if (refs.get(i - 1).name().equals(function.name())
                && namesForeignBlock(snapshot, placed, i)) {
              var span = placed.span(ref);
              found.add(new Ref(ref.name(), ref.role(), span.start(), span.end()));
            }
          }
        }
      }
    }
    return found;
  }

  /** In a statement that does not parse, only the tokens before a name can tell. */
  private static boolean namesForeignBlock(Snapshot snapshot, Placed placed, int index) {
    var ref = placed.statement().refs().get(index);
    if (ref.role() != Ref.Role.UNCERTAIN || ref.name().space() != Name.Space.LOCAL) {
      return ref.role() == Ref.Role.FOREIGN_BLOCK;
    }
    var before = snapshot.text().tokens(new Span(placed.span().start(), placed.span(ref).start()));
    return before.size() >= 4 && before.get(before.size() - 4).is("blockaddress");
  }
}
