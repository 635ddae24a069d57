/** The findings on how many waves of a kernel run at once, and on its shared memory. */
@NullMarked
package dev.irlens.codegen.occupancy;

import org.jspecify.annotations.NullMarked;
