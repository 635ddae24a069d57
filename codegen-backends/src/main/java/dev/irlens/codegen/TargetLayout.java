package dev.irlens.codegen;

import dev.irlens.codegen.backend.Job;
import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Fix;
import dev.irlens.model.diagnostic.Severity;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.ir.Quoted;
import dev.irlens.model.ir.Type;
import dev.irlens.model.types.DataLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * Compares a module's data layout with its target's. Passes go by the first and {@code llc} by the
 * second, so where they differ the code is wrong.
 */
public final class TargetLayout {
  private static final Pattern PRINTED = Pattern.compile("target datalayout = \"([^\"]*)\"");
  private static final Pattern POINTER = Pattern.compile("(?:^|-)p[ue]*(\\d{1,8}):");
  private static final String SHORT_POINTERS = "-nvptx-short-ptr";
  private static final List<Type> SCALARS =
      List.of(
          new Type.Int(16),
          new Type.Int(32),
          new Type.Int(64),
          new Type.Simple("float"),
          new Type.Simple("double"));

  private TargetLayout() {}

  public static Optional<Diagnostic> check(Job job) {
    var snapshot = job.snapshot();
    if (job.target().adaptation() instanceof Retargeting to && to.family() != null) {
      return Optional.empty();
    }
    var own = snapshot.setting("datalayout").orElse(null);
    if (own == null) {
      return ofOptWithoutATarget(job);
    }
    var wanted = layoutOf(job, List.of()).orElse(own);
    var text = snapshot.text().toString();
    var differences = wanted.equals(own) ? List.<String>of() : differences(own, wanted, text);
    if (differences.isEmpty()) {
      return Optional.empty();
    }
    var message =
        "This layout contradicts that of %s: %s. Passes go by this one and llc by the target's, so the code can be wrong."
            .formatted(job.target().name(), String.join("; ", differences));
    boolean curedByShortPointers =
        job.target().triple().startsWith("nvptx")
            && layoutOf(job, List.of(SHORT_POINTERS))
                .filter(other -> differences(own, other, text).isEmpty())
                .isPresent();
    if (curedByShortPointers) {
      message += " With the llc flag " + SHORT_POINTERS + " they agree.";
    }
    return Optional.of(
        Diagnostic.of(Code.DATA_LAYOUT, Severity.WARNING, placeOf(snapshot), message)
            .withFix(new Fix.UseLayout(wanted)));
  }

  /**
   * A RUN line may name a triple for {@code llc} alone, and its {@code opt} then folds offsets
   * blindly.
   */
  private static Optional<Diagnostic> ofOptWithoutATarget(Job job) {
    var snapshot = job.snapshot();
    if (job.pipeline().isNone()
        || snapshot.setting("triple").isPresent()
        || job.pipeline().allFlags().stream()
            .anyMatch(flag -> flag.matches("--?(mtriple|data-layout)=.*"))) {
      return Optional.empty();
    }
    var text = snapshot.text().toString();
    if (!text.contains("getelementptr")) {
      return Optional.empty();
    }
    var differences =
        layoutOf(job, List.of()).map(wanted -> differences("", wanted, text)).orElse(List.of());
    if (differences.isEmpty()) {
      return Optional.empty();
    }
    var message =
        "opt is given no target, and its default layout contradicts that of %s: %s. So the code can be wrong. Give opt the -mtriple of llc."
            .formatted(job.target().name(), String.join("; ", differences));
    return Optional.of(
        Diagnostic.of(Code.DATA_LAYOUT, Severity.WARNING, snapshot.text().line(0), message));
  }

  /** The one that {@code llc} gives a module for the job's target. */
  private static Optional<String> layoutOf(Job job, List<String> moreFlags) {
    var flags =
        new ArrayList<>(List.of("-mtriple=" + job.target().triple(), "-stop-after=finalize-isel"));
    flags.addAll(job.target().machineFlags());
    // The ABI can decide the size of a pointer.
    job.target().llcFlags().stream()
        .filter(flag -> flag.matches("--?(target-abi|nvptx-short-ptr)\\b.*"))
        .forEach(flags::add);
    flags.addAll(moreFlags);
    return PRINTED
        .matcher(job.llvm().ask("llc", flags).text())
        .results()
        .map(found -> found.group(1))
        .findFirst();
  }

  /** Only those that bear on something that the text has. */
  static List<String> differences(String own, String wanted, String text) {
    var found = new ArrayList<String>();
    if (isBigEndian(own) != isBigEndian(wanted)) {
      found.add("the target is " + (isBigEndian(wanted) ? "big" : "little") + "-endian");
    }
    var here = layout(own);
    var there = layout(wanted);
    var spaces = new TreeSet<>(List.of(0));
    POINTER
        .matcher(own + "-" + wanted)
        .results()
        .forEach(entry -> spaces.add(Integer.parseInt(entry.group(1))));
    for (int space : spaces) {
      var pointer = new Type.Pointer(space);
      long bits = here.of(pointer).orElseThrow().size() * Byte.SIZE;
      long wantedBits = there.of(pointer).orElseThrow().size() * Byte.SIZE;
      if (bits != wantedBits && !isAddedByLlvm(space, own) && mentions(text, pointer)) {
        found.add("%s has %d bits here and %d there".formatted(pointer, bits, wantedBits));
      }
    }
    for (var scalar : SCALARS) {
      long align = here.of(scalar).orElseThrow().align();
      long wantedAlign = there.of(scalar).orElseThrow().align();
      if (align != wantedAlign && mentions(text, scalar)) {
        found.add(
            "%s is aligned to %d bytes here and %d there".formatted(scalar, align, wantedAlign));
      }
    }
    return found;
  }

  /** LLVM completes an older layout with the address spaces that its target has gained since. */
  private static boolean isAddedByLlvm(int space, String own) {
    return space >= 7 && !("-" + own).contains("-p" + space + ":");
  }

  private static boolean mentions(String text, Type type) {
    return Pattern.compile("[\\s(\\[{<,]" + Pattern.quote(type.toString()) + "(?!\\w)")
        .matcher(text)
        .find();
  }

  private static boolean isBigEndian(String layout) {
    return List.of(layout.split("-")).contains("E");
  }

  private static DataLayout layout(String text) {
    return new DataLayout(Snapshot.of("target datalayout = " + Quoted.of(text)));
  }

  private static Span placeOf(Snapshot snapshot) {
    return snapshot.settingSpan("datalayout").orElseThrow();
  }
}
