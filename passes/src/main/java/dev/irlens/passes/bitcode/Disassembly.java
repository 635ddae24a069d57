package dev.irlens.passes.bitcode;

import dev.irlens.passes.failure.Failure;
import dev.irlens.passes.tool.Llvm;
import dev.irlens.passes.tool.Outcome;
import dev.irlens.passes.tool.ToolException;
import dev.irlens.passes.tool.Toolchain;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The text of some bitcode, and the toolchain that has printed it. */
public record Disassembly(String text, Toolchain reader, @Nullable Producer producer) {
  /**
   * By the first toolchain that can read it. Those older than its producer come last.
   *
   * @throws ToolException if none can
   */
  public static Disassembly of(byte[] bitcode, List<Llvm> candidates) {
    var producer = Producer.of(bitcode).orElse(null);
    var ordered = new ArrayList<>(candidates);
    ordered.sort(Comparator.comparing(llvm -> isOlder(llvm.toolchain(), producer)));
    var first = ordered.get(0);
    var outcome = print(bitcode, first);
    if (hasText(outcome)) {
      return new Disassembly(outcome.text(), first.toolchain(), producer);
    }
    // Without a producer to go by, the file may be meant for any of the others.
    if (producer == null && outcome.ending() == Outcome.Ending.EXITED) {
      for (var other : ordered.subList(1, ordered.size())) {
        var again = print(bitcode, other);
        if (hasText(again)) {
          return new Disassembly(again.text(), other.toolchain(), null);
        }
      }
    }
    throw new ToolException(refusal(outcome, first.toolchain(), producer));
  }

  /** What a report on the text has to say of it. */
  public String note() {
    var lines = "Lines refer to the disassembly by " + reader + ".";
    return warning().map(warning -> lines + " " + warning).orElse(lines);
  }

  public Optional<String> warning() {
    if (producer == null || !isOlder(reader, producer)) {
      return Optional.empty();
    }
    return Optional.of(
        "LLVM %s wrote this bitcode, so the older %s may have lost or misread some of it."
            .formatted(producer.version(), reader.version()));
  }

  private static Outcome print(byte[] bitcode, Llvm llvm) {
    return llvm.toolchain().has("llvm-dis")
        ? llvm.run("llvm-dis", List.of(), bitcode)
        : llvm.run("opt", List.of("-S", "-disable-verify"), bitcode);
  }

  private static boolean hasText(Outcome outcome) {
    return outcome.succeeded() && outcome.output().length > 0;
  }

  private static boolean isOlder(Toolchain reader, @Nullable Producer producer) {
    return producer != null && reader.major() < producer.major();
  }

  private static String refusal(Outcome outcome, Toolchain reader, @Nullable Producer producer) {
    if (outcome.succeeded()) {
      return "This bitcode holds several modules, or none. Take one out with llvm-modextract.";
    }
    var reason = Failure.read("llvm-dis", outcome).reason().replaceFirst(" \\(Producer: .*", "");
    if (producer != null && isOlder(reader, producer)) {
      return ("LLVM %s wrote this bitcode, and %s is too old to read it (%s). Install LLVM %d or"
              + " newer, or set llvm to the folder of its tools.")
          .formatted(producer.version(), reader, reason, producer.major());
    }
    var hint = outcome.ending() == Outcome.Ending.EXITED ? " It may be damaged or cut short." : "";
    return "This bitcode cannot be read by " + reader + " (" + reason + ")." + hint;
  }
}
