package dev.irlens.server.analysis;

import dev.irlens.model.check.Checks;
import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Severity;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Snapshot;
import dev.irlens.passes.checks.DeadChecks;
import dev.irlens.passes.dead.DeadCodeCheck;
import dev.irlens.passes.fragment.Fragments;
import dev.irlens.passes.lit.Template;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The first stage, which needs no tool. */
public final class ModelStage {
  /** In characters. The model of a larger text outgrows a usual heap. */
  public static final int LARGEST_TEXT = 256 << 20;

  private ModelStage() {}

  public static List<Diagnostic> run(Snapshot snapshot) {
    return Template.of(snapshot).map(ModelStage::ofTemplate).orElseGet(() -> ofModule(snapshot));
  }

  public static List<Diagnostic> ofTemplate(Template template) {
    return template.placed(
        template.modules().stream().map(module -> ofModule(module.snapshot())).toList());
  }

  /** Takes the text for one module, whatever its RUN lines make of it. */
  public static List<Diagnostic> ofModule(Snapshot snapshot) {
    var text = snapshot.text();
    var start = new Span(0, Math.min(text.line(0).end(), 80));
    if (text.length() > LARGEST_TEXT) {
      return List.of(tooLarge());
    } else if (text.length() < OtherFormat.HEAD
        && text.toString().replace('\uFEFF', ' ').isBlank()) {
      return List.of(
          Diagnostic.of(
              Code.TOOLCHAIN,
              Severity.INFORMATION,
              start,
              "The file is empty, so LLVM has nothing to do. Start with a function: define void"
                  + " @f() { ret void }"));
    }
    var errors = Checks.run(snapshot);
    var other = errors.isEmpty() ? Optional.<OtherFormat>empty() : OtherFormat.of(text);
    // One dump under its heading, which is a comment, is a module or a fragment like any other.
    boolean oneDump =
        other.equals(Optional.of(OtherFormat.DUMP_LOG))
            && (OtherFormat.isOneDump(text.toString())
                || errors.stream()
                    .noneMatch(
                        each -> each.code() == Code.SYNTAX || each.code() == Code.REDEFINED));
    if (other.isPresent() && !oneDump) {
      return List.of(Diagnostic.error(Code.SYNTAX, start, other.get().message()));
    }
    return Stream.of(
            Fragments.fold(snapshot, errors), DeadCodeCheck.run(snapshot), DeadChecks.in(snapshot))
        .flatMap(List::stream)
        .toList();
  }

  /**
   * The findings on a module that LLVM accepts. The checks report only what LLVM rejects, so they
   * are spared, and with them the parse of the metadata.
   */
  public static List<Diagnostic> ofAccepted(Snapshot snapshot) {
    if (snapshot.functions().stream().anyMatch(part -> part.section().isBroken())) {
      return ofModule(snapshot);
    }
    return Stream.concat(DeadCodeCheck.run(snapshot).stream(), DeadChecks.in(snapshot).stream())
        .toList();
  }

  public static Diagnostic outOfMemory() {
    return Diagnostic.error(
        Code.LIMIT,
        new Span(0, 0),
        "The file needs more than the "
            + (Runtime.getRuntime().maxMemory() >> 20)
            + " MB of memory that irlens has. Raise that with IRLENS_JAVA_OPTS=-Xmx8g.");
  }

  /** Says that irlens itself failed, so that silence is not taken for a clean result. */
  public static Diagnostic failure(Throwable fault) {
    return fault instanceof OutOfMemoryError
        ? outOfMemory()
        : Diagnostic.error(
            Code.LIMIT,
            new Span(0, 0),
            "irlens failed on this text, so its findings are incomplete. The log has the details: "
                + fault);
  }

  public static Diagnostic tooLarge() {
    return Diagnostic.error(
        Code.LIMIT,
        new Span(0, 0),
        "The file is larger than "
            + (LARGEST_TEXT >> 20)
            + " MB, which irlens does not read. Cut it down with llvm-extract.");
  }
}
