/** All that can be asked of LLVM about one text, for the command line and the editor alike. */
@NullMarked
package dev.irlens.server.query;

import org.jspecify.annotations.NullMarked;
