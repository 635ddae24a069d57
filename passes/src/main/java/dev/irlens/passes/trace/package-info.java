/** Follows a function, or one instruction, through the passes of a run. */
@NullMarked
package dev.irlens.passes.trace;

import org.jspecify.annotations.NullMarked;
