/**
 * The codegen stage: llc for one target, its errors on their instructions, and its figures. What
 * differs between targets lies behind the interface Backend. Nothing here knows LSP.
 */
@NullMarked
package dev.irlens.codegen;

import org.jspecify.annotations.NullMarked;
