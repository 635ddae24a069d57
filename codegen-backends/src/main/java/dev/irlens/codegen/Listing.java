package dev.irlens.codegen;

import dev.irlens.codegen.backend.Job;
import dev.irlens.passes.failure.Attempt;
import dev.irlens.passes.source.Site;
import dev.irlens.passes.source.Twins;
import dev.irlens.passes.tool.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A text of the plain tools: assembly, unless its language says otherwise. */
public record Listing(String text, String language) {
  private static final Pattern LOCATION = Pattern.compile("\\s*\\.loc\\s+\\d+\\s+(\\d{1,9})\\b.*");

  /** An AMDGPU clause carries the comment for its instructions, of which it counts all but one. */
  private static final Pattern CLAUSE = Pattern.compile("\\s*s_clause\\s+(0x\\p{XDigit}{1,2})\\b");

  private static final Pattern COMMENT = Pattern.compile("\\s*(?:;|//|#\\s|##).*");

  /** The lines, from 0, that {@code llc} comments as spills. */
  public List<Integer> spillLines() {
    return linesCommented("Spill");
  }

  public List<Integer> reloadLines() {
    return linesCommented("Reload");
  }

  /** The line, from 0, on which a function's assembly starts. */
  public OptionalInt startOf(String symbol) {
    var lines = text.lines().toList();
    return IntStream.range(0, lines.size())
        .filter(i -> lines.get(i).endsWith("-- Begin function " + symbol))
        .findFirst();
  }

  private List<Integer> linesCommented(String what) {
    var comment = Pattern.compile("\\d-byte (Folded )?" + what + "\\b");
    var lines = text.lines().toList();
    var found = new ArrayList<Integer>();
    for (int i = 0; i < lines.size(); i++) {
      if (!comment.matcher(lines.get(i)).find()) {
        continue;
      }
      var clause = CLAUSE.matcher(lines.get(i));
      if (clause.lookingAt()) {
        IntStream.rangeClosed(i + 1, i + 1 + Integer.decode(clause.group(1))).forEach(found::add);
      } else {
        found.add(i);
      }
    }
    return found;
  }

  public static Attempt<Listing> of(Job job, byte[] module) {
    return job.llc(module, List.of())
        .then(
            outcome ->
                new Attempt.Done<>(new Listing(outcome.text(), job.target().backend().language())));
  }

  /** For each line of a job's assembly, the instruction that it was made for. */
  public static List<Optional<Site>> sources(List<String> plain, Job job) {
    var annotated = job.extract().annotate();
    var twins = new Twins();
    var current = Optional.<Site>empty();
    for (var line :
        job.compile(annotated.bytes(), List.of())
            .success()
            .map(Outcome::text)
            .orElse("")
            .lines()
            .toList()) {
      var location = LOCATION.matcher(line);
      if (location.matches()) {
        current = annotated.atLine(Integer.parseInt(location.group(1)));
      } else if (line.contains("-- Begin function")) {
        current = Optional.empty();
      } else if (!instruction(line).isEmpty()) {
        twins.add(instruction(line), current);
      }
    }
    return twins.sourcesOf(plain.stream().map(Listing::instruction).toList());
  }

  /** The line without its comment, or nothing for a label or a directive. */
  static String instruction(String line) {
    var code = COMMENT.matcher(line).replaceFirst("").strip();
    return line.startsWith("\t") && !code.startsWith(".") && !code.endsWith(":")
        ? code.replaceAll("tmp\\d+", "tmp")
        : "";
  }
}
