/**
 * The checks that run on every keystroke, one to a file. They report only what LLVM rejects too,
 * and leave all else to it. Nothing here runs a tool.
 */
@NullMarked
package dev.irlens.model.check;

import org.jspecify.annotations.NullMarked;
