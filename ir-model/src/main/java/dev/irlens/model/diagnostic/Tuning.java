package dev.irlens.model.diagnostic;

import dev.irlens.model.ir.Name;
import java.util.List;

/** A change to how a function is compiled, which leaves its instructions as they are. */
public sealed interface Tuning {
  Name function();

  /**
   * Sets some attributes, and takes others away.
   *
   * @param removed their keys as they are written
   */
  record Attributes(Name function, List<String> added, List<String> removed) implements Tuning {}

  /** Gives a parameter one more attribute. */
  record ParameterAttribute(Name function, Name parameter, String attribute) implements Tuning {}

  /** New dimensions for OpenCL's {@code reqd_work_group_size}. */
  record RequiredSize(Name function, List<Integer> sizes) implements Tuning {}

  /** Lets passes make so many copies of the body of a loop. */
  record Unroll(Name function, Name header, int count) implements Tuning {}
}
