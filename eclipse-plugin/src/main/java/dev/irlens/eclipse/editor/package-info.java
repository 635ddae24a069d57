/**
 * What the generic editor shows of the server's answers, one class to a feature. An answer is shown
 * only on the text that it was asked about.
 */
@NullMarked
package dev.irlens.eclipse.editor;

import org.jspecify.annotations.NullMarked;
