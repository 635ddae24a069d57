/**
 * The verify stage: LLVM's parser and verifier judge the user's very text, and each complaint is
 * put on what it concerns.
 */
@NullMarked
package dev.irlens.passes.verify;

import org.jspecify.annotations.NullMarked;
