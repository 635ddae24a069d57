package dev.irlens.passes.coro;

import static java.util.stream.Collectors.joining;

import dev.irlens.model.ir.Name;
import dev.irlens.passes.source.Annotated;
import dev.irlens.passes.source.Site;
import java.util.List;
import java.util.Locale;

/**
 * The frame of a coroutine after CoroSplit.
 *
 * @param fields cover the frame exactly; none where LLVM gave its size but no readable layout
 * @param clones the functions that were split off
 * @param tailCalls the instructions of the text that became {@code musttail} calls in them
 */
public record Frame(
    Name function,
    long size,
    long align,
    List<Field> fields,
    List<Name> clones,
    List<Site> tailCalls) {
  /** What a field is for. */
  public enum Kind {
    RESUME,
    DESTROY,
    PROMISE,
    INDEX,
    ALLOCA,
    SPILL,
    PADDING;

    public String id() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /**
   * A run of bytes.
   *
   * @param type empty for padding
   * @param values more than one where allocas share the slot
   */
  public record Field(
      long offset, long size, Kind kind, String type, List<Annotated.Origin> values) {}

  public List<Field> fieldsOf(Site site) {
    return fields.stream()
        .filter(field -> field.values.stream().anyMatch(value -> value.site().equals(site)))
        .toList();
  }

  /** What a field holds, in words. */
  public String describe(Field field) {
    return switch (field.kind) {
      case RESUME -> "resume function";
      case DESTROY -> "destroy function";
      case INDEX -> "suspend index";
      case PADDING -> "padding";
      default ->
          field.values.isEmpty()
              ? "made by a pass"
              : field.values.stream()
                  .map(
                      value ->
                          (value.exact() ? "" : "derived from ")
                              + value
                                  .site()
                                  .describe(function)
                                  .replaceFirst("(@.{32}).{4,}", "$1..."))
                  .collect(joining(", "));
    };
  }
}
