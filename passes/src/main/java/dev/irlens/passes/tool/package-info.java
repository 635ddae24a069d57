/**
 * Finds LLVM toolchains and runs their tools as child processes, within limits and never past the
 * life of this one. It knows nothing of what the tools print.
 */
@NullMarked
package dev.irlens.passes.tool;

import org.jspecify.annotations.NullMarked;
