/**
 * The inside of one function: its values with their uses, its blocks, and what dominates and
 * outlives what. Offsets count from the start of the function's section. Nothing here looks outside
 * the function.
 */
@NullMarked
package dev.irlens.model.flow;

import org.jspecify.annotations.NullMarked;
