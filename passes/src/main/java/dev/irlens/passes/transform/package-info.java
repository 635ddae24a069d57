/**
 * The transform stage: an opt pipeline on a module or a slice, what it crashes on and leaves dead,
 * and what each of its passes does.
 */
@NullMarked
package dev.irlens.passes.transform;

import org.jspecify.annotations.NullMarked;
