/** What the user's source calls the values and functions of a module. */
@NullMarked
package dev.irlens.passes.names;

import org.jspecify.annotations.NullMarked;
