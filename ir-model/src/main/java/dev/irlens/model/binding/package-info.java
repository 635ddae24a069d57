/**
 * Which definition each use of a local means, where edits have left two definitions with one name
 * or have moved the numbers that are not written.
 */
@NullMarked
package dev.irlens.model.binding;

import org.jspecify.annotations.NullMarked;
