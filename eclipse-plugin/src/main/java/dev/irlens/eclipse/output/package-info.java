/** The editors that irlens opens: the texts of its commands, and source files. */
@NullMarked
package dev.irlens.eclipse.output;

import org.jspecify.annotations.NullMarked;
