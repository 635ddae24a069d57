package dev.irlens.passes.hazard;

import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.flow.Inst;
import org.jspecify.annotations.Nullable;

/** One kind of hazard, looked for in one function. */
interface Check {
  @Nullable Diagnostic on(Inst inst);
}
