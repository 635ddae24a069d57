/**
 * The user's settings and each project's trust, with the pages that edit them. Both live in the
 * workspace's metadata and never in a project, so a cloned project brings neither along.
 */
@NullMarked
package dev.irlens.eclipse.settings;

import org.jspecify.annotations.NullMarked;
