package dev.irlens.model.document;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.ir.Name;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A section, and where it starts in one snapshot. */
public record Part(Section section, int start) {
  public Span span() {
    return section.extent().shift(start);
  }

  /** The name of the function, if this is one and it has a name. */
  public @Nullable Name name() {
    var name = section.functionName();
    return name == null ? null : name.name();
  }

  public Span nameSpan() {
    var name = section.functionName();
    return name == null ? span() : name.span().shift(start);
  }

  public List<Placed> statements() {
    return section.statements().stream().map(each -> each.shift(start)).toList();
  }
}
