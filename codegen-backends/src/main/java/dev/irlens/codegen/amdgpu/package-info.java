/**
 * AMD's GPUs from tahiti on: their registers, scratch and occupancy as llc reports them, and the
 * attributes that set the register budget.
 */
@NullMarked
package dev.irlens.codegen.amdgpu;

import org.jspecify.annotations.NullMarked;
