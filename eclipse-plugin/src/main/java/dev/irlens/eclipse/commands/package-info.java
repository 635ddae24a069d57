/**
 * What the user asks for by key, menu, lens or quick fix. Each command sends its request and
 * returns at once, and acts when the answer comes.
 */
@NullMarked
package dev.irlens.eclipse.commands;

import org.jspecify.annotations.NullMarked;
