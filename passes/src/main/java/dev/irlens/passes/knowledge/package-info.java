/** Asks LLVM for its remarks and analyses, and ties the answers to the user's text. */
@NullMarked
package dev.irlens.passes.knowledge;

import org.jspecify.annotations.NullMarked;
