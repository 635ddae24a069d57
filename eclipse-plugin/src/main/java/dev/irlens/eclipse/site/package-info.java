/**
 * Publishes the update site during the build, by running Eclipse's own p2 tools from the jars that
 * Maven resolved. It is not part of the plugin.
 */
@NullMarked
package dev.irlens.eclipse.site;

import org.jspecify.annotations.NullMarked;
