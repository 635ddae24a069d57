package dev.irlens.model.diagnostic;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One finding.
 *
 * @param target the target it holds for, if it does not hold for all
 * @param run the id of the run that found it, if one did
 * @param fix what would mend it, where its producer knows
 * @param source what the module's debug information gives for its place
 * @param quiet whether it is left out of lists unless all findings are asked for
 * @param stack that of the tool, if it crashed
 */
public record Diagnostic(
    Code code,
    Severity severity,
    String message,
    Span span,
    List<Related> related,
    @Nullable String target,
    @Nullable String run,
    @Nullable Fix fix,
    @Nullable SourceLine source,
    boolean quiet,
    CallStack stack) {

  /** Another place that explains the finding. */
  public record Related(String message, Span span) {}

  /** The order of the text, with ties broken so that reports are stable. */
  public static final Comparator<Diagnostic> IN_TEXT_ORDER =
      Comparator.comparingInt((Diagnostic each) -> each.span.start())
          .thenComparing(Diagnostic::severity)
          .thenComparing(Diagnostic::code)
          .thenComparing(Diagnostic::message);

  public static Diagnostic of(Code code, Severity severity, Span span, String message) {
    return new Diagnostic(
        code, severity, message, span, List.of(), null, null, null, null, false, CallStack.NONE);
  }

  public static Diagnostic error(Code code, Span span, String message) {
    return of(code, Severity.ERROR, span, message);
  }

  public static boolean anyError(Collection<Diagnostic> diagnostics) {
    return diagnostics.stream().anyMatch(Diagnostic::isError);
  }

  public boolean isError() {
    return severity == Severity.ERROR;
  }

  public Diagnostic withCode(Code other) {
    return new Diagnostic(
        other, severity, message, span, related, target, run, fix, source, quiet, stack);
  }

  public Diagnostic withSeverity(Severity other) {
    return new Diagnostic(
        code, other, message, span, related, target, run, fix, source, quiet, stack);
  }

  public Diagnostic withMessage(String other) {
    return new Diagnostic(
        code, severity, other, span, related, target, run, fix, source, quiet, stack);
  }

  public Diagnostic withFix(@Nullable Fix other) {
    return new Diagnostic(
        code, severity, message, span, related, target, run, other, source, quiet, stack);
  }

  public Diagnostic withRelated(Span where, String what) {
    return withRelated(List.of(new Related(what, where)));
  }

  public Diagnostic withRelated(List<Related> more) {
    var all = Stream.concat(related.stream(), more.stream()).toList();
    return new Diagnostic(
        code, severity, message, span, all, target, run, fix, source, quiet, stack);
  }

  public Diagnostic withTarget(String name) {
    return new Diagnostic(
        code, severity, message, span, related, name, run, fix, source, quiet, stack);
  }

  public Diagnostic withRun(String id) {
    return new Diagnostic(
        code, severity, message, span, related, target, id, fix, source, quiet, stack);
  }

  public Diagnostic withSource(SourceLine other) {
    return new Diagnostic(
        code, severity, message, span, related, target, run, fix, other, quiet, stack);
  }

  public Diagnostic withStack(CallStack other) {
    return new Diagnostic(
        code, severity, message, span, related, target, run, fix, source, quiet, other);
  }

  public Diagnostic quieted() {
    return quiet
        ? this
        : new Diagnostic(
            code, severity, message, span, related, target, run, fix, source, true, stack);
  }

  /** Adds "Did you mean ...?" to the message, and keeps the text for a quick fix. */
  public Diagnostic withSuggestion(String text) {
    return withMessage(message + " Did you mean " + text + "?").withFix(new Fix.Replace(text));
  }

  /** As information, with the reason why it is no fault. */
  public Diagnostic excused(String reason) {
    return withSeverity(Severity.INFORMATION).withMessage(message + " (" + reason + ")");
  }

  /** The same finding at another place, with other related places. */
  public Diagnostic movedTo(Span place, List<Related> others) {
    return new Diagnostic(
        code, severity, message, place, others, target, run, fix, source, quiet, stack);
  }

  public Diagnostic shift(int delta) {
    return movedTo(
        span.shift(delta),
        related.isEmpty()
            ? related
            : related.stream()
                .map(each -> new Related(each.message, each.span.shift(delta)))
                .toList());
  }
}
