package dev.irlens.server.analysis;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Ordering;
import dev.irlens.codegen.backend.Resources;
import dev.irlens.codegen.backend.Spill;
import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Severity;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Edit;
import dev.irlens.model.document.Part;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.coro.Frame;
import dev.irlens.passes.lit.RunResult;
import dev.irlens.passes.source.Annotated;
import dev.irlens.passes.tool.Toolchain;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What LLVM said of a text. Only diagnostics and RUN lines hold offsets; the rest goes by names.
 *
 * @param toolchain none if none ran
 * @param expectsErrors whether the file is a passing test of input that LLVM rejects
 */
public record Report(
    @Nullable Toolchain toolchain,
    List<Diagnostic> diagnostics,
    List<Resources> resources,
    List<Frame> frames,
    List<Spill> spills,
    List<RunResult> runLines,
    boolean expectsErrors) {

  public static final Report NONE = of(null, List.of());

  private static final Set<Code> REJECTIONS =
      EnumSet.of(
          Code.SYNTAX,
          Code.UNDEFINED,
          Code.REDEFINED,
          Code.TYPE,
          Code.SSA,
          Code.VERIFIER,
          Code.COROUTINE);

  public static Report of(@Nullable Toolchain toolchain, List<Diagnostic> diagnostics) {
    return new Report(toolchain, diagnostics, List.of(), List.of(), List.of(), List.of(), false);
  }

  /** All that the user sees: the model's findings and these, in the order of the text. */
  public List<Diagnostic> with(List<Diagnostic> model) {
    return shown(Stream.concat(model.stream(), diagnostics.stream()));
  }

  /**
   * So many of those findings: errors, then warnings, then the others, each the nearest to an
   * offset first.
   */
  public List<Diagnostic> nearest(List<Diagnostic> model, int offset, int most) {
    var order =
        Comparator.comparingLong(
            (Diagnostic each) ->
                ((long) Math.min(each.severity().ordinal(), Severity.INFORMATION.ordinal())
                        << Integer.SIZE)
                    + Math.abs(each.span().start() - offset));
    return shown(Ordering.from(order).leastOf(Iterables.concat(model, diagnostics), most).stream());
  }

  public Optional<Frame> frameOf(@Nullable Name function) {
    return frames.stream().filter(frame -> frame.function().equals(function)).findFirst();
  }

  /** The same findings in the text after an edit. */
  public Report move(Edit edit) {
    var moved =
        diagnostics.stream()
            .map(
                each ->
                    each.movedTo(
                        edit.move(each.span()),
                        each.related().stream()
                            .map(
                                other ->
                                    new Diagnostic.Related(
                                        other.message(), edit.move(other.span())))
                            .toList()))
            .toList();
    return new Report(
        toolchain,
        moved,
        resources,
        frames,
        spills,
        runLines.stream().map(line -> line.at(edit.move(line.span()))).toList(),
        expectsErrors);
  }

  /** Without what lies in a span, and what is said of some functions. */
  public Report without(Span span, Set<Name> functions) {
    Predicate<Span> outside =
        place ->
            place.start() < span.start()
                || place.start() > span.end()
                || (place.start() == span.end() && place.length() > 0);
    return new Report(
        toolchain,
        diagnostics.stream().filter(each -> outside.test(each.span())).toList(),
        resources.stream()
            .filter(each -> each.function() == null || !functions.contains(each.function()))
            .toList(),
        frames.stream().filter(each -> !functions.contains(each.function())).toList(),
        spills.stream()
            .filter(
                each ->
                    !functions.contains(each.function())
                        && Stream.concat(
                                each.values().stream().map(Annotated.Origin::site),
                                each.reloads().stream())
                            .noneMatch(site -> functions.contains(site.function())))
            .toList(),
        runLines.stream().filter(line -> outside.test(line.span())).toList(),
        expectsErrors);
  }

  /** With what a slice has shown of one function in place of what was known of it. */
  public Report refreshed(Part function, Report slice) {
    var name = requireNonNull(function.name());
    var rest = without(function.span(), Set.of(name));
    return new Report(
        toolchain,
        join(
            rest.diagnostics,
            slice.diagnostics,
            each -> function.span().contains(each.span()) && each.code() != Code.TOOLCHAIN),
        join(rest.resources, slice.resources, each -> name.equals(each.function())),
        join(rest.frames, slice.frames, each -> name.equals(each.function())),
        join(rest.spills, slice.spills, each -> name.equals(each.function())),
        rest.runLines,
        expectsErrors);
  }

  /**
   * This report, but where it got no further than errors in the text, with what an older one knows
   * of the unchanged functions.
   */
  public Report keeping(Report older, List<Diagnostic> model) {
    boolean unverified = Diagnostic.anyError(model);
    if (!unverified
        && diagnostics.stream().noneMatch(each -> each.isError() && each.code() == Code.VERIFIER)) {
      return this;
    }
    var renewed =
        EnumSet.of(
            Code.TOOLCHAIN, Code.FILECHECK, Code.RUN_LINE, unverified ? Code.LIMIT : Code.VERIFIER);
    return new Report(
        older.toolchain != null ? older.toolchain : toolchain,
        join(
            diagnostics,
            older.diagnostics,
            each ->
                !renewed.contains(each.code())
                    && diagnostics.stream()
                        .noneMatch(
                            own -> own.span().equals(each.span()) && own.code() == each.code())),
        older.resources,
        older.frames,
        older.spills,
        runLines,
        expectsErrors);
  }

  private List<Diagnostic> shown(Stream<Diagnostic> found) {
    return found
        .map(
            each ->
                expectsErrors && each.isError() && REJECTIONS.contains(each.code())
                    ? each.excused("The RUN lines expect this.")
                    : each)
        .sorted(Diagnostic.IN_TEXT_ORDER)
        .toList();
  }

  private static <T> List<T> join(List<T> kept, List<T> fresh, Predicate<T> wanted) {
    return Stream.concat(kept.stream(), fresh.stream().filter(wanted)).toList();
  }
}
