package dev.irlens.passes.lit;

import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Snapshot;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A test that is no module itself: its RUN lines make modules of it with {@code split-file} or
 * {@code sed}. Working them out starts no program and opens no file, so it needs no trust.
 */
public record Template(List<Made> modules) {
  public static final String REJECTION_EXPECTED = "The RUN lines expect this.";

  static final String CHANGED_FIRST = "The RUN lines change this text before LLVM reads it.";

  private static final Pattern MAKES_MODULES = Pattern.compile("\\b(sed|grep|split-file) ");
  private static final Pattern SEPARATOR = Pattern.compile("(?m)^(//|.)--- (.*)");
  private static final Pattern FUNCTION = Pattern.compile("(?m)^(define|declare) ");

  /**
   * One of the modules.
   *
   * @param placed puts a finding of it into the test's own text, or leaves it out
   * @param excuse why its errors are no fault, if they are none
   */
  public record Made(
      Snapshot snapshot,
      Function<Diagnostic, Optional<Diagnostic>> placed,
      @Nullable String excuse) {}

  /** None for a file that is a module as it stands. */
  public static Optional<Template> of(Snapshot snapshot) {
    var script = Script.read(snapshot);
    if (!isOne(script)) {
      return Optional.empty();
    }
    var readers = new Readers(script);
    var modules = splits(readers) ? parts(snapshot, readers) : SedModules.of(snapshot, readers);
    return Optional.of(new Template(modules));
  }

  public static boolean isOne(Script script) {
    if (script.lines().stream().noneMatch(line -> MAKES_MODULES.matcher(line.command()).find())) {
      return false;
    }
    var readers = new Readers(script);
    return splits(readers) || readers.useOf("%s") == Readers.Use.AS_TEXT;
  }

  /**
   * The findings of each module in turn, in the test's own text. What several share is told once.
   */
  public List<Diagnostic> placed(List<List<Diagnostic>> ofModules) {
    record Fault(Code code, Span span) {}
    var all = new ArrayList<Diagnostic>();
    var told = new HashSet<Fault>();
    for (int i = 0; i < modules.size(); i++) {
      var module = modules.get(i);
      var own =
          ofModules.get(i).stream()
              .flatMap(each -> module.placed.apply(each).stream())
              .filter(each -> !told.contains(new Fault(each.code(), each.span())))
              .toList();
      for (var each : own) {
        told.add(new Fault(each.code(), each.span()));
        boolean ofTheText = each.isError() && each.code() != Code.LIMIT;
        all.add(module.excuse != null && ofTheText ? each.excused(module.excuse) : each);
      }
    }
    return all;
  }

  private static boolean splits(Readers readers) {
    return readers.of("%s").stream().anyMatch(each -> each.step().program().equals("split-file"));
  }

  /**
   * Each starts with its separator, as a comment, so that what is about all of it is shown there.
   */
  private static List<Made> parts(Snapshot snapshot, Readers readers) {
    var text = snapshot.text().toString();
    var separators = SEPARATOR.matcher(text).results().toList();
    var parts = new ArrayList<Made>();
    for (int i = 0; i < separators.size(); i++) {
      int start = separators.get(i).start();
      int end = i + 1 < separators.size() ? separators.get(i + 1).start() : text.length();
      var name = separators.get(i).group(2).strip();
      var content = ";" + text.substring(start + 1, end);
      var use = readers.useOf(name);
      boolean isIr =
          name.endsWith(".ll")
              || (!name.contains(".")
                  && use != Readers.Use.NONE
                  && FUNCTION.matcher(content).find());
      if (isIr) {
        parts.add(
            new Made(Snapshot.of(content), each -> Optional.of(each.shift(start)), excuse(use)));
      }
    }
    return parts;
  }

  private static @Nullable String excuse(Readers.Use use) {
    return switch (use) {
      case TO_REJECT -> REJECTION_EXPECTED;
      case AS_TEXT -> CHANGED_FIRST;
      case AS_MODULE, NONE -> null;
    };
  }
}
