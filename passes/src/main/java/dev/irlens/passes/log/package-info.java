/** Reads the logs of lit, of crashes and of IR dumps. */
@NullMarked
package dev.irlens.passes.log;

import org.jspecify.annotations.NullMarked;
