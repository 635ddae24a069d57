/**
 * Which of the user's values lie in each stack slot, read from the machine IR of an annotated copy,
 * and what to tell the user of it. A slot that cannot be traced is counted and never guessed.
 */
@NullMarked
package dev.irlens.codegen.spill;

import org.jspecify.annotations.NullMarked;
