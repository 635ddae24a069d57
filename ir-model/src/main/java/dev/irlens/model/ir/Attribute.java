package dev.irlens.model.ir;

import dev.irlens.model.diagnostic.Span;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Any word that qualifies a global, function, parameter or call: an attribute, a linkage, a calling
 * convention, {@code #0}, {@code section "x"}.
 *
 * @param key as written, so that a string attribute keeps its quotes
 * @param value the number, or the string without its quotes, that follows the key
 */
public record Attribute(String key, @Nullable String value, Span span) {
  public static Optional<Attribute> find(List<Attribute> attributes, String key) {
    return attributes.stream().filter(each -> each.key.equals(key)).findFirst();
  }
}
