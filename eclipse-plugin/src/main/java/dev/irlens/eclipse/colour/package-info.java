/** How tokens look. */
@NullMarked
package dev.irlens.eclipse.colour;

import org.jspecify.annotations.NullMarked;
