/** What {@code llc} says of machine IR, put back on the text. */
@NullMarked
package dev.irlens.passes.mir;

import org.jspecify.annotations.NullMarked;
