/** Cuts a module, as LLVM prints it, into modules that the tools can take one by one. */
@NullMarked
package dev.irlens.passes.parts;

import org.jspecify.annotations.NullMarked;
