package dev.irlens.passes.verify;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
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
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Has LLVM parse and verify a module. */
public final class Verifier {
  private static final Pattern LOCATED =
      Pattern.compile("(?m)<stdin>:(\\d{1,9}):(\\d{1,9}): (error|warning): (.*)$");

  /** Without this LLVM drops invalid debug information before the verifier can number it. */
  static final List<String> KEEP_DEBUG_INFO = List.of("-disable-auto-upgrade-debug-info");

  private Verifier() {}

  public static List<Diagnostic> run(Snapshot snapshot, Llvm llvm) {
    var whole = Extract.whole(snapshot);
    var outcome = verify(whole.bytes(), List.of(), llvm);
    var found = new ArrayList<Diagnostic>();
    LOCATED
        .matcher(outcome.errors())
        .results()
        .forEach(message -> found.add(located(snapshot, message)));
    if (outcome.ending() != Outcome.Ending.EXITED) {
      return List.of(
          Failure.read("llvm-as", outcome).diagnostic(Code.VERIFIER, whole.spanOf(null), null));
    } else if (Diagnostic.anyError(found) || outcome.errors().isBlank()) {
      return outcome.succeeded() || !found.isEmpty()
          ? found
          : List.of(
              Failure.read("llvm-as", outcome).diagnostic(Code.VERIFIER, whole.spanOf(null), null));
    }
    var complaints = Complaint.readAll(outcome.errors());
    if (!complaints.isEmpty()) {
      found.addAll(
          new Locator(snapshot, llvm)
              .locate(complaints, outcome.succeeded() ? Severity.WARNING : Severity.ERROR));
    }
    if (!outcome.succeeded() && !Diagnostic.anyError(found)) {
      found.add(
          Failure.read("llvm-as", outcome).diagnostic(Code.VERIFIER, whole.spanOf(null), null));
    }
    return found;
  }

  /**
   * What LLVM's parser rejects in a statement before the first that the model does. The parser
   * stops there, so it repeats none of the model's errors.
   */
  public static Optional<Diagnostic> rejectionBefore(
      Diagnostic first, Snapshot snapshot, Llvm llvm) {
    int limit =
        snapshot.statementAt(first.span().start()).map(placed -> placed.span().start()).orElse(0);
    return LOCATED
        .matcher(verify(Extract.whole(snapshot).bytes(), List.of(), llvm).errors())
        .results()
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
    return LOCATED
        .matcher(verify(extract.bytes(), List.of(), llvm).errors())
        .results()
        .noneMatch(message -> message.group(3).equals("error"));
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

  private static Diagnostic located(Snapshot snapshot, MatchResult message) {
    var text = snapshot.text();
    var line = text.line(Math.min(Integer.parseInt(message.group(1)), text.lineCount()) - 1);
    var bytes = Extract.bytes(text.slice(line));
    int offset =
        line.start()
            + new String(
                    bytes,
                    0,
                    Math.max(0, Math.min(bytes.length, Integer.parseInt(message.group(2)) - 1)),
                    UTF_8)
                .length();
    var span =
        text.tokens(new Span(Math.min(offset, line.end()), line.end())).stream()
            .findFirst()
            .map(Token::span)
            .orElse(line);
    return Diagnostic.of(
        Code.VERIFIER,
        message.group(3).equals("error") ? Severity.ERROR : Severity.WARNING,
        span,
        message.group(4).strip());
  }
}
