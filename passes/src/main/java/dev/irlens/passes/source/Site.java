package dev.irlens.passes.source;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.flow.Body;
import dev.irlens.model.flow.Inst;
import dev.irlens.model.flow.Local;
import dev.irlens.model.ir.Name;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An instruction or parameter, named so that it can be found again after its function has moved.
 *
 * @param instruction its index in the function, or -1 for a parameter
 * @param value the name of the parameter or result
 */
public record Site(Name function, int instruction, @Nullable Name value) {
  /**
   * Finds many sites in one snapshot. It holds the bodies that it has seen, which would otherwise
   * be built again.
   */
  public static final class Finder {
    private final Snapshot snapshot;
    private final Map<Name, Optional<Body>> held = new HashMap<>();

    public Finder(Snapshot snapshot) {
      this.snapshot = snapshot;
    }

    public Optional<Span> span(Site site) {
      return held.computeIfAbsent(site.function, name -> snapshot.function(name).map(Body::of))
          .flatMap(body -> site.span(snapshot));
    }
  }

  public static Site of(Name function, Inst inst) {
    var result = inst.result();
    return new Site(function, inst.index(), result == null ? null : result.name());
  }

  /** The instruction at an offset, or the one before it on the same line. */
  public static Optional<Site> at(Snapshot snapshot, int offset) {
    return snapshot
        .functionAt(offset)
        .flatMap(
            part ->
                Optional.ofNullable(Body.of(part).instructionFrom(offset - part.start()))
                    .filter(
                        inst ->
                            inst.span().end() + part.start()
                                >= offset - snapshot.text().position(offset).column())
                    .flatMap(inst -> Optional.ofNullable(part.name()).map(name -> of(name, inst))));
  }

  public Optional<Inst> inst(Snapshot snapshot) {
    return snapshot
        .function(function)
        .map(part -> Body.of(part).instructions())
        .filter(all -> instruction >= 0 && instruction < all.size())
        .map(all -> all.get(instruction));
  }

  /** The whole instruction, or the parameter. */
  public Optional<Span> span(Snapshot snapshot) {
    return place(snapshot, Inst::span);
  }

  /** The name of the value, or the opcode where none is written. */
  public Optional<Span> nameSpan(Snapshot snapshot) {
    return place(snapshot, Inst::nameSpan);
  }

  /** The value's name, with its function where that is not the one being talked about. */
  public String describe(Name within) {
    return (value == null ? "an instruction" : value.toString())
        + (function.equals(within) ? "" : " of " + function);
  }

  private Optional<Span> place(Snapshot snapshot, Function<Inst, Span> part) {
    return snapshot
        .function(function)
        .flatMap(
            found ->
                (instruction >= 0 || value == null
                        ? inst(snapshot).map(part)
                        : Optional.ofNullable(Body.of(found).local(value)).map(Local::span))
                    .map(span -> span.shift(found.start())));
  }
}
