/**
 * The texts that LLVM gets in place of the user's: slices, and annotated copies whose names and
 * debug locations lead back to the line. It runs no tool.
 */
@NullMarked
package dev.irlens.passes.source;

import org.jspecify.annotations.NullMarked;
