package dev.irlens.model.diagnostic;

/**
 * A range of UTF-16 offsets, the end excluded. What the offsets count from is the holder's to say.
 */
public record Span(int start, int end) {
  public Span shift(int delta) {
    return delta == 0 ? this : new Span(start + delta, end + delta);
  }

  /** Whether a cursor at the offset is in the span or at either of its ends. */
  public boolean touches(int offset) {
    return start <= offset && offset <= end;
  }

  public boolean contains(Span other) {
    return start <= other.start && other.end <= end;
  }

  public int length() {
    return end - start;
  }
}
