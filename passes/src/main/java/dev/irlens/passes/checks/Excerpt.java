package dev.irlens.passes.checks;

import dev.irlens.model.ir.Name;
import java.util.List;

/**
 * What a tool printed for one function.
 *
 * @param lead the line before the label that belongs to it, or nothing
 * @param label the line that names the function
 */
record Excerpt(Name function, Dialect dialect, String lead, String label, List<String> body) {
  /** The language of an output. */
  enum Dialect {
    IR,
    MIR,
    ASSEMBLY,
    PTX,
    ANALYSIS
  }
}
