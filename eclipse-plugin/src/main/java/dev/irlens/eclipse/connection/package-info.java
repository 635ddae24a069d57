/**
 * The server's process and the documents that it holds. Messages are written on a thread of their
 * own and answers are handed to the UI thread, which therefore never waits. Nothing here knows how
 * an answer is shown.
 */
@NullMarked
package dev.irlens.eclipse.connection;

import org.jspecify.annotations.NullMarked;
