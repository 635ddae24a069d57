package dev.irlens.passes.coro;

import dev.irlens.model.document.Snapshot;
import dev.irlens.passes.source.Extract;
import java.util.List;

/** Lets the fuzzer at the reader of this package. */
public final class FrameProbe {
  private static final int SIZE = 288;

  private FrameProbe() {}

  public static void read(String source, String split) {
    var snapshot = Snapshot.of(source);
    var bare =
        new Frame(snapshot.functions().get(0).name(), SIZE, 8, List.of(), List.of(), List.of());
    long end = 0;
    var fields =
        new FrameReader(
                bare, snapshot, Snapshot.of(split), Extract.whole(snapshot).annotate(), snapshot)
            .read()
            .fields();
    for (var field : fields) {
      end = field.offset() == end && field.size() >= 0 ? end + field.size() : -1;
    }
    if (!fields.isEmpty() && end != SIZE) {
      throw new AssertionError("The fields do not cover the frame: " + fields);
    }
  }
}
