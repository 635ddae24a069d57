/**
 * A document as a chain of immutable snapshots. An edit scans and parses only the chunks it
 * touches, and the next snapshot shares all the others. Nothing here knows files, processes or LSP.
 */
@NullMarked
package dev.irlens.model.document;

import org.jspecify.annotations.NullMarked;
