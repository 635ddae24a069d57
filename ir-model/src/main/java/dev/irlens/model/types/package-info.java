/**
 * What named types stand for, which type an instruction yields, and how large a type is under a
 * data layout. Where the text does not settle a question, the answer is "unknown" and never a
 * guess.
 */
@NullMarked
package dev.irlens.model.types;

import org.jspecify.annotations.NullMarked;
