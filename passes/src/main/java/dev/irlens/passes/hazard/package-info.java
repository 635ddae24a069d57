/** What the verifier accepts and then goes wrong. Every check stays silent when in doubt. */
@NullMarked
package dev.irlens.passes.hazard;

import org.jspecify.annotations.NullMarked;
