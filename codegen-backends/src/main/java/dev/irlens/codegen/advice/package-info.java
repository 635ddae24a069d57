/** What to change in a GPU kernel. It takes further runs, and so comes after the figures. */
@NullMarked
package dev.irlens.codegen.advice;

import org.jspecify.annotations.NullMarked;
