/**
 * Coroutines: the frames that CoroSplit really builds, under the user's names, and the mistakes
 * that crash it. No layout is computed here that LLVM did not print.
 */
@NullMarked
package dev.irlens.passes.coro;

import org.jspecify.annotations.NullMarked;
