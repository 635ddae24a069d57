/**
 * Keeps the open documents, and decides when each stage runs for them and what is shown meanwhile.
 * It speaks to a listener and knows no LSP.
 */
@NullMarked
package dev.irlens.server.schedule;

import org.jspecify.annotations.NullMarked;
