package dev.irlens.passes.tool;

/** Tells the tests whether the kernel confines tools here. */
public final class LandlockProbe {
  private LandlockProbe() {}

  public static boolean isThere() {
    return Landlock.find() != null;
  }
}
