package dev.irlens.passes.lit;

import java.util.List;

/** What the flags of {@code llc} say of the machine verifier. */
public enum MachineVerifier {
  /** Nothing, so it runs for the targets that are meant to pass it. */
  USUAL,
  ON,
  OFF;

  public static final String FLAG = "-verify-machineinstrs";

  public static MachineVerifier in(List<String> flags) {
    var said = USUAL;
    for (var flag : flags) {
      if (flag.matches("-?" + FLAG + "(=.*)?")) {
        said = flag.matches("(?i).*=(0|false)") ? OFF : ON;
      }
    }
    return said;
  }
}
