/**
 * What a family of targets must provide, and the data it gets and gives. It knows none of the
 * families.
 */
@NullMarked
package dev.irlens.codegen.backend;

import org.jspecify.annotations.NullMarked;
