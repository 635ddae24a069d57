/**
 * What it means when a tool fails: its dying words as data, and the function that causes them, so
 * that all others can still be compiled.
 */
@NullMarked
package dev.irlens.passes.failure;

import org.jspecify.annotations.NullMarked;
