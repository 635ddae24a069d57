/**
 * A file's RUN lines: read as lit reads them, and run without a shell and with LLVM's own tools
 * only. Whether they may run at all is the caller's to decide.
 */
@NullMarked
package dev.irlens.passes.lit;

import org.jspecify.annotations.NullMarked;
