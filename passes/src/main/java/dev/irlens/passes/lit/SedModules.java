package dev.irlens.passes.lit;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Strings;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.document.Text;
import dev.irlens.passes.tool.Cancellation;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The modules that a test's {@code sed} commands make of it for tools that are to accept them. */
final class SedModules {
  /** This is done at every edit, so the modules together get only so many characters and steps. */
  private static final int MOST_TEXT = 4 << 20;

  private static final long MOST_STEPS = 1L << 26;

  /**
   * Some {@code sed} commands in a row.
   *
   * @param use what becomes of their output
   */
  private record Chain(Span line, List<List<String>> arguments, Readers.Use use) {}

  private SedModules() {}

  /** Where there are none, the text as it stands, with an excuse for its errors. */
  static List<Template.Made> of(Snapshot snapshot, Readers readers) {
    var chains = readers.of("%s").stream().map(first -> chain(first, readers)).toList();
    var budget = new Budget(new Cancellation(), MOST_STEPS);
    var modules = new ArrayList<Template.Made>();
    var done = new HashSet<List<List<String>>>();
    for (var chain : chains) {
      boolean fits = (modules.size() + 1L) * snapshot.text().length() <= MOST_TEXT;
      if (chain.use == Readers.Use.AS_MODULE && fits && done.add(chain.arguments)) {
        try {
          modules.add(made(snapshot.text(), chain, budget));
        } catch (Shell.Unsupported e) {
          // Its lens says why.
        }
      }
    }
    return modules.isEmpty()
        ? List.of(new Template.Made(snapshot, Optional::of, Template.CHANGED_FIRST))
        : modules;
  }

  private static Chain chain(Readers.Reader first, Readers readers) {
    var arguments = new ArrayList<List<String>>();
    var reader = first;
    if (reader.command().words().equals(List.of("cat", "%s")) && !reader.rest().isEmpty()) {
      reader = reader.next();
    }
    for (; reader.step().program().equals("sed"); reader = reader.next()) {
      arguments.add(reader.step().arguments().stream().filter(word -> !word.equals("%s")).toList());
      if (reader.rest().isEmpty()) {
        var saved =
            reader.command().redirections().stream().filter(each -> each.operator().equals(">"));
        var use = saved.findFirst().map(each -> readers.useOf(each.file()));
        return new Chain(first.line(), arguments, use.orElse(Readers.Use.NONE));
      }
    }
    return new Chain(first.line(), arguments, reader.use());
  }

  private static Template.Made made(Text original, Chain chain, Budget budget) {
    var lines = Call.lines(Call.bytesOf(original.toString()));
    var origins = IntStream.range(0, lines.size()).boxed().toList();
    for (var arguments : chain.arguments) {
      var sed = new Sed(arguments.stream().map(Substitutions::withoutPaths).toList());
      if (!sed.files().isEmpty()) {
        throw new Shell.Unsupported("it reads other files");
      }
      var rows = sed.apply(lines, budget);
      var before = origins;
      lines = new ArrayList<>();
      origins = new ArrayList<>();
      for (var row : rows) {
        for (var line : row.bytes().split("\n", -1)) {
          lines.add(line);
          origins.add(before.get(row.origin()));
        }
      }
    }
    var content = lines.stream().map(line -> line + "\n").collect(joining());
    if (lines.isEmpty() || content.length() > MOST_TEXT) {
      throw new Shell.Unsupported("it leaves nothing, or too much");
    }
    var snapshot = Snapshot.of(Call.textOf(content));
    var places = new Places(snapshot.text(), original, origins, chain.line);
    return new Template.Made(snapshot, places::placed, null);
  }

  /**
   * The way back from what {@code sed} printed.
   *
   * @param origins for each line of that, the line of the original
   */
  private record Places(Text made, Text original, List<Integer> origins, Span runLine) {
    /** Advice on one of the modules need not hold for the template. */
    Optional<Diagnostic> placed(Diagnostic finding) {
      if (!finding.isError()) {
        return Optional.empty();
      }
      var related =
          finding.related().stream()
              .map(each -> new Diagnostic.Related(each.message(), place(each.span())))
              .toList();
      var span = place(finding.span());
      boolean asWritten = original.slice(span).equals(made.slice(finding.span()));
      return Optional.of(
          finding
              .movedTo(span, related)
              .withFix(asWritten ? finding.fix() : null)
              .withRelated(runLine, "In what this line's sed makes of the file."));
    }

    private Span place(Span span) {
      int start = place(span.start()).start();
      return new Span(start, Math.max(start, place(span.end()).end()));
    }

    /**
     * An empty span where the line is unchanged up to or from the offset, and else what changed.
     */
    private Span place(int offset) {
      var position = made.position(offset);
      var line = original.line(origins.get(Math.min(position.line(), origins.size() - 1)));
      var before = original.slice(line);
      var after = made.slice(made.line(position.line()));
      int head = Strings.commonPrefix(before, after).length();
      int tail = Strings.commonSuffix(before.substring(head), after.substring(head)).length();
      int fromEnd = Math.max(0, after.length() - position.column());
      if (position.column() <= head || fromEnd <= tail) {
        int exact =
            position.column() <= head ? line.start() + position.column() : line.end() - fromEnd;
        return new Span(exact, exact);
      }
      return new Span(line.start() + head, line.end() - tail);
    }
  }
}
