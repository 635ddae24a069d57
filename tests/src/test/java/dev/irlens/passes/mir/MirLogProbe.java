package dev.irlens.passes.mir;

import dev.irlens.model.document.Snapshot;
import dev.irlens.passes.tool.Toolchain;

/** Lets the fuzzer reach the readers of what {@code llc} says of machine IR. */
public final class MirLogProbe {
  private MirLogProbe() {}

  public static void read(Snapshot snapshot, String log, Toolchain toolchain) {
    ParserError.in(log, snapshot, toolchain);
    snapshot.mir().functions().forEach(new VerifierLog(log)::findings);
  }
}
