package dev.irlens.passes.verify;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Fix;
import dev.irlens.model.diagnostic.Severity;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.syntax.Token;
import dev.irlens.passes.failure.Failure;
import dev.irlens.passes.source.Extract;
import dev.irlens.passes.tool.Llvm;
import dev.irlens.passes.tool.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Has LLVM parse and verify a module. */
public final class Verifier {
  /** Without this LLVM drops invalid debug information before the verifier can number it. */
  private static final String KEEP_DEBUG_INFO = "-disable-auto-upgrade-debug-info";

  /** For a tool whose input another run verifies. Reading debug information would verify it too. */
  public static final List<String> SPARED = List.of("-disable-verify", KEEP_DEBUG_INFO);

  private Verifier() {}

  public static List<Diagnostic> run(Snapshot snapshot, Llvm llvm) {
    var whole = Extract.whole(snapshot);
    var outcome = verify(whole.bytes(), List.of(), llvm);
    if (outcome.ending() != Outcome.Ending.EXITED) {
      return List.of(failure(outcome, whole));
    }
    var transcript = new Transcript(outcome.errors());
    var found = new ArrayList<Diagnostic>();
    transcript.located().forEach(message -> found.add(located(snapshot, message)));
    transcript
        .debugVersion()
        .ifPresent(version -> found.add(DebugVersion.explain(version, snapshot)));
    var complaints = transcript.complaints();
    if (!complaints.isEmpty()) {
      var severity = outcome.succeeded() ? Severity.WARNING : Severity.ERROR;
      found.addAll(new Locator(snapshot, llvm).locate(complaints, severity));
    }
    var unread = new ArrayList<>(transcript.unread());
    if (!outcome.succeeded() && (transcript.crashes() || !Diagnostic.anyError(found))) {
      var reason = Failure.read("llvm-as", outcome).reason();
      unread.removeIf(line -> line.contains(reason) || reason.contains(line));
      var failure = failure(outcome, whole);
      var cause =
          transcript.crashes() ? Search.causeOfCrash(snapshot, llvm) : Optional.<Span>empty();
      found.add(failure.movedTo(cause.orElse(failure.span()), List.of()));
    }
    if (!unread.isEmpty()) {
      var message = "llvm-as printed: " + String.join("\n", unread);
      found.add(Diagnostic.of(Code.VERIFIER, Severity.WARNING, snapshot.text().line(0), message));
    }
    return found;
  }

  private static Diagnostic failure(Outcome outcome, Extract whole) {
    return Failure.read("llvm-as", outcome).diagnostic(Code.VERIFIER, whole.spanOf(null), null);
  }

  /**
   * What LLVM's parser rejects in a statement before the first that the model does. The parser
   * stops there, so it repeats none of the model's errors.
   */
  public static Optional<Diagnostic> rejectionBefore(
      Diagnostic first, Snapshot snapshot, Llvm llvm) {
    int limit =
        snapshot.statementAt(first.span().start()).map(placed -> placed.span().start()).orElse(0);
    return parse(Extract.whole(snapshot), llvm).stream()
        .map(message -> located(snapshot, message))
        .filter(
            error ->
                error.isError()
                    && error.span().end() <= limit
                    && !error.message().contains("undefined"))
        .findFirst();
  }

  /** Whether LLVM gets as far as verifying. */
  public static boolean parses(Extract extract, Llvm llvm) {
    return parse(extract, llvm).stream().noneMatch(Transcript.Located::isError);
  }

  private static List<Transcript.Located> parse(Extract extract, Llvm llvm) {
    return new Transcript(verify(extract.bytes(), List.of(), llvm).errors()).located();
  }

  /** What the verifier says of a copy, with its debug information still in place. */
  static List<Complaint> complaints(byte[] copy, Llvm llvm) {
    var transcript = new Transcript(verify(copy, List.of(KEEP_DEBUG_INFO), llvm).errors());
    var all = new ArrayList<>(transcript.complaints());
    if (transcript.crashes()) {
      all.add(Complaint.CRASH);
    }
    return all;
  }

  public static boolean accepts(Extract extract, Llvm llvm) {
    return verify(extract.bytes(), List.of(), llvm).succeeded();
  }

  static Outcome verify(byte[] text, List<String> flags, Llvm llvm) {
    var arguments = new ArrayList<>(flags);
    arguments.add("-disable-output");
    var tool = llvm.toolchain().verifier();
    var outcome = llvm.run(tool, arguments, text);
    return tool.equals("opt") ? OptVerdict.of(outcome) : outcome;
  }

  private static Diagnostic located(Snapshot snapshot, Transcript.Located message) {
    var text = snapshot.text();
    var line = text.line(Math.min(message.line(), text.lineCount()) - 1);
    var bytes = Extract.bytes(text.slice(line));
    int offset =
        line.start()
            + new String(bytes, 0, Math.max(0, Math.min(bytes.length, message.column() - 1)), UTF_8)
                .length();
    var first = new Span(Math.min(offset, line.end()), Math.min(offset + 1, line.end()));
    if (message.isError() && text.slice(first).equals("\uFEFF")) {
      return Diagnostic.error(
              Code.VERIFIER,
              first,
              "LLVM does not read past the invisible byte-order mark (U+FEFF) here. It comes of"
                  + " joining files.")
          .withFix(new Fix.Reword("Remove the byte-order mark", ""));
    }
    var span =
        text.tokens(new Span(Math.min(offset, line.end()), line.end())).stream()
            .findFirst()
            .map(Token::span)
            .orElse(line);
    return Diagnostic.of(
        Code.VERIFIER, message.isError() ? Severity.ERROR : Severity.WARNING, span, message.text());
  }
}
