/**
 * Where settings come from, and which source wins. It decides what an untrusted file may choose,
 * and runs nothing.
 */
@NullMarked
package dev.irlens.server.settings;

import org.jspecify.annotations.NullMarked;
