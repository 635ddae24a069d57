package dev.irlens.passes.parts;

import java.util.Set;

/**
 * A module that holds some of another's definitions.
 *
 * @param module text or bitcode
 * @param hollow the symbols of the functions that belong to other parts, and here do nothing
 * @param makesCalls whether a function of its own did when the module was cut
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
public record ModulePart(byte[] module, Set<String> hollow, boolean makesCalls) {
  /** The same part after a tool. */
  public ModulePart with(byte[] output) {
    return new ModulePart(output, hollow, makesCalls);
  }
}
