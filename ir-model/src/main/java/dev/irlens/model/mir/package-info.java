/**
 * Machine IR as it is written: its YAML documents, and the blocks, instructions and names in them.
 * It knows no target and finds no fault, as only {@code llc} can.
 */
@NullMarked
package dev.irlens.model.mir;

import org.jspecify.annotations.NullMarked;
