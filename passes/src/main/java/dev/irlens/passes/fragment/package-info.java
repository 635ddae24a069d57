/** Completes a piece of IR to a module. */
@NullMarked
package dev.irlens.passes.fragment;

import org.jspecify.annotations.NullMarked;
