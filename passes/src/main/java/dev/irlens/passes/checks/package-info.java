/** A test's FileCheck directives: reading them, finding mistakes in them, and writing new ones. */
@NullMarked
package dev.irlens.passes.checks;

import org.jspecify.annotations.NullMarked;
