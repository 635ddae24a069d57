/**
 * Hovers, drawn from the server's Markdown in a styled text. No browser is involved, so they need
 * no WebKit and nothing in a file is ever read as HTML.
 */
@NullMarked
package dev.irlens.eclipse.hover;

import org.jspecify.annotations.NullMarked;
