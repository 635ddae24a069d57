package dev.irlens.passes.coro;

import static java.util.stream.Collectors.joining;

import dev.irlens.model.ir.Name;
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
   * A value of the text in a field.
   *
   * @param exact whether it is that very value, and not one that a pass made from it
   * @param size its own, which in a shared slot may be less than the field's
   */
  public record Value(Site site, boolean exact, long size) {
    public String describe(Name within) {
      return (exact ? "" : "derived from ")
          + site.describe(within).replaceFirst("(@.{32}).{4,}", "$1...");
    }

    public String bytes() {
      return size == 1 ? "1 byte" : size + " bytes";
    }
  }

  /**
   * A run of bytes.
   *
   * @param type empty for padding
   * @param values more than one where allocas share the slot
   */
  public record Field(long offset, long size, Kind kind, String type, List<Value> values) {
    public boolean isSizedBy(Value value) {
      return value.size >= size;
    }

    /** Whether the field's size is not simply that of its one value. */
    public boolean isShared() {
      return values.size() > 1 || !values.stream().allMatch(this::isSizedBy);
    }
  }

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
              : field.values.stream().map(value -> value.describe(function)).collect(joining(", "));
    };
  }
}
