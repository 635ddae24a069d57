package dev.irlens.passes.lit;

import java.util.List;
import java.util.Map;

/**
 * What a project's lit configuration would add to LLVM's. It comes from the settings, and never
 * from a test.
 *
 * @param substitutions the text for each name, such as {@code %myopt}
 * @param tools the programs that RUN lines may use besides LLVM's, by name or absolute path
 * @param features those that hold, for REQUIRES and {@code %if}
 */
public record Suite(Map<String, String> substitutions, List<String> tools, List<String> features) {
  public static final Suite NONE = new Suite(Map.of(), List.of(), List.of());
}
