package dev.irlens.codegen.backend;

import dev.irlens.model.ir.Name;
import java.util.ArrayList;
import java.util.List;

/**
 * What a kernel's shared memory holds.
 *
 * @param bytes the total that the tools give
 * @param globals those that the kernel and its callees use, the largest first
 */
public record SharedMemory(long bytes, List<Global> globals) {
  /**
   * One global in shared memory.
   *
   * @param user the kernel, or else the callee that names it
   */
  public record Global(Name name, long bytes, long align, Name user) {}

  /** The bytes that no global of the kernel takes. */
  public long rest() {
    return bytes - globals.stream().mapToLong(Global::bytes).sum();
  }

  /**
   * Whether alignment can explain the rest. AMDGPU also moves allocas there, and gives kernels with
   * a common callee a common layout.
   */
  public boolean restIsPadding() {
    // AMDGPU raises the alignment of a global to suit its widest loads.
    long widestLoad = 16;
    return rest() < globals.stream().mapToLong(each -> Math.max(widestLoad, each.align)).sum();
  }

  /** "@tile takes 81,920 bytes, @flag 4 (in @callee), padding 12" */
  public String describe(Name kernel) {
    int mostNamed = 6;
    var parts = new ArrayList<String>();
    for (var global : globals.subList(0, Math.min(mostNamed, globals.size()))) {
      var size = Occupancy.number(global.bytes);
      parts.add(
          global.name
              + (parts.isEmpty() ? " takes " + size + " bytes" : " " + size)
              + (global.user.equals(kernel) ? "" : " (in " + global.user + ")"));
    }
    if (globals.size() > mostNamed) {
      long others = globals.stream().skip(mostNamed).mapToLong(Global::bytes).sum();
      parts.add((globals.size() - mostNamed) + " more globals " + Occupancy.number(others));
    }
    if (rest() > 0) {
      var what = restIsPadding() ? "padding " : "what the back end adds ";
      var size = Occupancy.number(rest());
      parts.add(parts.isEmpty() ? "The back end puts " + size + " bytes there" : what + size);
    }
    return String.join(", ", parts);
  }
}
