/** Turns bitcode into text. */
@NullMarked
package dev.irlens.passes.bitcode;

import org.jspecify.annotations.NullMarked;
