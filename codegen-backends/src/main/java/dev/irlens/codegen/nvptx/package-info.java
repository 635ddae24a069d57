/**
 * NVIDIA's GPUs. LLVM gives PTX, which has local memory but no register allocation; registers and
 * spills come from ptxas alone.
 */
@NullMarked
package dev.irlens.codegen.nvptx;

import org.jspecify.annotations.NullMarked;
