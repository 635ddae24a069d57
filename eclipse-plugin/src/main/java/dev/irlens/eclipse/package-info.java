/**
 * The Eclipse plugin, a small LSP client in the generic editor. It knows LSP and Eclipse, and
 * leaves all knowledge of IR to the server.
 */
@NullMarked
package dev.irlens.eclipse;

import org.jspecify.annotations.NullMarked;
