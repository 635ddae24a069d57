/**
 * The CPUs, whose spills, reloads and frame sizes all come from the same remarks. They differ only
 * in the names of their registers.
 */
@NullMarked
package dev.irlens.codegen.cpu;

import org.jspecify.annotations.NullMarked;
