/** The back end's own count of live registers, on the lines of the text. */
@NullMarked
package dev.irlens.codegen.pressure;

import org.jspecify.annotations.NullMarked;
