package dev.irlens.codegen.backend;

import dev.irlens.model.ir.Name;
import dev.irlens.passes.source.Annotated;
import dev.irlens.passes.source.Site;
import java.util.List;

/**
 * A spill slot.
 *
 * @param slot its number
 * @param values what is stored in it, one after the other or side by side; none if that cannot be
 *     traced
 * @param stores the instructions at which it is written, where those are not the values' own
 * @param reloads the instructions for which it is read back
 */
public record Spill(
    Name function,
    String target,
    int slot,
    long bytes,
    List<Annotated.Origin> values,
    List<Site> stores,
    List<Site> reloads) {}
