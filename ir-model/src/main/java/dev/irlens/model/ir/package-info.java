/**
 * The compact, immutable form in which parsed statements stay in memory. Offsets count from the
 * start of the statement's chunk, so that an edit elsewhere leaves them true. Nothing here knows
 * Xtext, and no name is resolved yet.
 */
@NullMarked
package dev.irlens.model.ir;

import org.jspecify.annotations.NullMarked;
