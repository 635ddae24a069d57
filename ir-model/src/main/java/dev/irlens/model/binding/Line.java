package dev.irlens.model.binding;

import dev.irlens.model.flow.Block;
import dev.irlens.model.flow.Local;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A parameter or a statement of a body, as versions of a function are compared by.
 *
 * @param text without white space
 * @param form the opcode, or else what kind of line it is
 * @param defined the parameter, label or result
 * @param block the one that holds an instruction
 */
record Line(
    String text,
    String form,
    @Nullable Local defined,
    @Nullable Block block,
    List<Local.Use> uses) {
  /** The name that it defines, where one is written. */
  String name() {
    return defined != null && defined.isWritten() ? defined.toString() : "";
  }
}
