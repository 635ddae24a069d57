/** The one queue through which all work with LLVM goes. It knows nothing of what the work is. */
@NullMarked
package dev.irlens.server.work;

import org.jspecify.annotations.NullMarked;
