/** Compares two texts of a function, whatever numbers their values and labels have. */
@NullMarked
package dev.irlens.passes.diff;

import org.jspecify.annotations.NullMarked;
