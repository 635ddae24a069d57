package dev.irlens.model.debug;

import dev.irlens.model.diagnostic.SourceLine;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A variable of the source, or a part of one.
 *
 * @param part such as {@code [17]} or {@code .next}; empty for all of it
 * @param size of that part, in bytes
 * @param inferred whether no debug record says so, and it is only the one variable that fits
 * @param largeMembers for a Rust future, the variables in it that make it large
 */
public record Variable(
    String name,
    String part,
    @Nullable SourceLine place,
    long size,
    boolean inferred,
    List<Member> largeMembers) {

  /** A member of a type, with its size in bytes. */
  public record Member(String name, long size) {}

  public String fullName() {
    return name + part;
  }

  /** For a sentence: "`page` (tasks.cpp:44)". */
  public String describe() {
    return (inferred ? "probably `" : "`")
        + fullName()
        + (place == null ? "`" : "` (" + place + ")");
  }

  public Variable whole() {
    return new Variable(name, "", place, 0, inferred, List.of());
  }
}
