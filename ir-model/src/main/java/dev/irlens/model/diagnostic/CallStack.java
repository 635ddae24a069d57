package dev.irlens.model.diagnostic;

import java.util.List;

/**
 * Where a tool was when it crashed, the innermost call first.
 *
 * @param addresses those that are still to be looked up
 * @param links the places that are known in the tool's source
 */
public record CallStack(List<Address> addresses, List<Link> links) {
  public static final CallStack NONE = new CallStack(List.of(), List.of());

  /** A place in a program or a library, wherever that was loaded. */
  public record Address(String binary, long offset) {}

  /** A function, or an assertion, with its place. */
  public record Link(String title, SourceLine place) {}
}
