/**
 * What irlens tells its users, as plain data. It knows offsets in a text, and nothing of who found
 * the fault or how it is shown.
 */
@NullMarked
package dev.irlens.model.diagnostic;

import org.jspecify.annotations.NullMarked;
