/**
 * What an editor asks of a document, each a function from a snapshot and a place to plain data. All
 * of it works in a text that has errors. Nothing here knows LSP or starts a process.
 */
@NullMarked
package dev.irlens.server.features;

import org.jspecify.annotations.NullMarked;
