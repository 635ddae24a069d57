package dev.irlens.model.check;

import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.document.Section;
import dev.irlens.model.flow.Body;
import dev.irlens.model.types.Types;
import java.util.function.Consumer;

/**
 * A check that looks at one function. Its offsets count from the start of the function's section.
 */
interface FunctionCheck {
  /** The function, and what the check may know of the module. */
  record Subject(Section section, Body body, Types types) {}

  void check(Subject function, Consumer<Diagnostic> report);
}
