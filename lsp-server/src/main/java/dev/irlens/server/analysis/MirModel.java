package dev.irlens.server.analysis;

import static java.util.Objects.requireNonNull;

import dev.irlens.model.check.Checks;
import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Severity;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Part;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.mir.Mention;
import dev.irlens.passes.checks.DeadChecks;
import dev.irlens.passes.dead.DeadCodeCheck;
import dev.irlens.passes.lit.Script;
import dev.irlens.passes.lit.Template;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The first stage for machine IR. Its functions are left to {@code llc}, which knows the target.
 */
public final class MirModel {
  /** In characters. Each keystroke goes over the whole text once. */
  public static final int LARGEST_TEXT = 32 << 20;

  private static final Pattern OF_RUST =
      Pattern.compile("// (WARNING: This output format|MIR for)");

  private MirModel() {}

  /** Why {@code llc} is not given the file, if it is not. */
  public static Optional<Diagnostic> refusal(Snapshot snapshot) {
    var file = requireNonNull(snapshot.mir());
    var text = file.text();
    var start = new Span(0, Math.min(snapshot.text().line(0).end(), 80));
    var head = text.substring(0, Math.min(text.length(), OtherFormat.HEAD));
    var other = OtherFormat.of(head).filter(OtherFormat::hidesContent);
    if (text.length() > LARGEST_TEXT) {
      return Optional.of(tooLarge());
    } else if (other.isPresent()) {
      return Optional.of(Diagnostic.error(Code.SYNTAX, start, other.get().message()));
    } else if (OF_RUST.matcher(head).lookingAt()) {
      return note(
          start,
          "This is the MIR of Rust, not LLVM's machine IR. rustc --emit=llvm-ir gives a file that irlens reads.");
    } else if (file.functions().isEmpty() && file.module().isEmpty()) {
      return note(
          start,
          "The file has no function, so LLVM has nothing to do. llc -stop-after=finalize-isel makes machine IR of a .ll file.");
    }
    return Optional.empty();
  }

  public static Diagnostic tooLarge() {
    return Diagnostic.error(
        Code.LIMIT,
        new Span(0, 0),
        "The file is larger than %d MB, which irlens does not read as machine IR. Cut its .ll file down with llvm-extract."
            .formatted(LARGEST_TEXT >> 20));
  }

  public static List<Diagnostic> of(Snapshot snapshot) {
    var refusal = refusal(snapshot);
    if (refusal.isPresent()) {
      return List.of(refusal.get());
    } else if (Template.isOne(Script.read(snapshot))) {
      return List.of();
    }
    var found = new ArrayList<>(Checks.run(snapshot));
    DeadCodeCheck.run(snapshot).stream()
        .filter(each -> !mayBeNamed(each, snapshot))
        .forEach(found::add);
    found.addAll(DeadChecks.in(snapshot));
    return found;
  }

  /** A value that the IR never uses may be there for the machine function to name. */
  private static boolean mayBeNamed(Diagnostic dead, Snapshot snapshot) {
    var file = requireNonNull(snapshot.mir());
    return snapshot
        .functionAt(dead.span().start())
        .map(Part::name)
        .flatMap(name -> file.function(name.plain()))
        .filter(
            function ->
                function.mentions().stream().anyMatch(each -> each.kind() == Mention.Kind.IR_VALUE))
        .isPresent();
  }

  private static Optional<Diagnostic> note(Span place, String message) {
    return Optional.of(Diagnostic.of(Code.TOOLCHAIN, Severity.INFORMATION, place, message));
  }
}
