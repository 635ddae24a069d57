package dev.irlens.passes.parts;

import java.util.Set;

/**
 * A module that holds some of another's definitions.
 *
 * @param module text or bitcode
 * @param hollow the symbols of the functions that belong to other parts, and here do nothing
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
public record ModulePart(byte[] module, Set<String> hollow) {}
