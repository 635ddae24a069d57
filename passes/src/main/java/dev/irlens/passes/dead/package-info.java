/**
 * Finds allocas and instructions whose removal would change nothing. It reads the model alone, so
 * it serves the user's text and LLVM's output alike.
 */
@NullMarked
package dev.irlens.passes.dead;

import org.jspecify.annotations.NullMarked;
