/**
 * A bundle that uses the installed plugin from within a real workbench. It sends real keys and
 * pointer moves, and sees only what Eclipse shows, never the plugin's classes.
 */
@NullMarked
package dev.irlens.eclipse.driver;

import org.jspecify.annotations.NullMarked;
