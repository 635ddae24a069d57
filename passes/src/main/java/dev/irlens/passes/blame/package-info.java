/** Finds the pass behind a result, by running without it. */
@NullMarked
package dev.irlens.passes.blame;

import org.jspecify.annotations.NullMarked;
