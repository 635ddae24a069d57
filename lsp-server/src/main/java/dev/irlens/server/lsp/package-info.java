/**
 * The only package that knows LSP: it turns messages into calls of the scheduler and the features,
 * and their plain data into messages.
 */
@NullMarked
package dev.irlens.server.lsp;

import org.jspecify.annotations.NullMarked;
