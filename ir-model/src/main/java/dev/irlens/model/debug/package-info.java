/**
 * Reads a module's debug information, as far as it is asked about. It opens no file that this
 * names.
 */
@NullMarked
package dev.irlens.model.debug;

import org.jspecify.annotations.NullMarked;
