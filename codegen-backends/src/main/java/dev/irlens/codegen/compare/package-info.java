/** Compares what two compilations give, and finds the passes behind a figure. */
@NullMarked
package dev.irlens.codegen.compare;

import org.jspecify.annotations.NullMarked;
