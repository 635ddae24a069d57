package dev.irlens.codegen;

import static java.util.stream.Collectors.joining;

import dev.irlens.codegen.backend.Job;
import dev.irlens.passes.failure.Attempt;
import dev.irlens.passes.source.Site;
import dev.irlens.passes.tool.Outcome;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.text.diff.CommandVisitor;
import org.apache.commons.text.diff.StringsComparator;

/**
 * The assembly of the plain tools.
 *
 * @param commands those that give it, or none where the module had to be fitted to the target first
 * @param sources for each line, the instruction that it was made for
 */
public record Listing(
    String text, String language, List<List<String>> commands, List<Optional<Site>> sources) {
  private static final Pattern LOCATION = Pattern.compile("\\s*\\.loc\\s+\\d+\\s+(\\d{1,9})\\b.*");
  private static final Pattern COMMENT = Pattern.compile("\\s*(?:;|//|#\\s|##).*");

  /**
   * With {@code located} it compiles the annotated copy too, to learn where each line comes from.
   */
  public static Attempt<Listing> of(Job wanted, boolean located) {
    var job =
        new Job(
            wanted.extract(),
            wanted.pipeline(),
            wanted.target().forAssembler(),
            wanted.llvm(),
            wanted.vendorTools());
    var llvm = job.llvm();
    var commands = new ArrayList<List<String>>();
    if (job.extract().isVerbatim()) {
      job.pipeline().steps(job.snapshot()).forEach(step -> commands.add(llvm.command("opt", step)));
      commands.add(llvm.command("llc", job.target().arguments(List.of())));
    }
    return job.compile(job.extract().bytes(), List.of())
        .then(
            outcome ->
                new Attempt.Done<>(
                    new Listing(
                        outcome.text(),
                        job.target().backend().language(),
                        commands,
                        located ? sources(outcome.text().lines().toList(), job) : List.of())));
  }

  /** Only an instruction that both listings have gets a source. */
  private static List<Optional<Site>> sources(List<String> plain, Job job) {
    var annotated = job.extract().annotate();
    var twin = new ArrayList<String>();
    var twinSources = new ArrayList<Optional<Site>>();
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
        twin.add(instruction(line));
        twinSources.add(current);
      }
    }
    var indices =
        IntStream.range(0, plain.size())
            .filter(i -> !instruction(plain.get(i)).isEmpty())
            .boxed()
            .toList();
    var sources = new ArrayList<>(Collections.nCopies(plain.size(), Optional.<Site>empty()));
    align(
        indices.stream().map(i -> instruction(plain.get(i))).toList(),
        twin,
        (own, other) -> sources.set(indices.get(own), twinSources.get(other)));
    return sources;
  }

  /** The line without its comment, or nothing for a label or a directive. */
  private static String instruction(String line) {
    var code = COMMENT.matcher(line).replaceFirst("").strip();
    return line.startsWith("\t") && !code.startsWith(".") && !code.endsWith(":")
        ? code.replaceAll("tmp\\d+", "tmp")
        : "";
  }

  /** The library compares characters, so each distinct line becomes one. */
  private static void align(
      List<String> left, List<String> right, BiConsumer<Integer, Integer> same) {
    var letters = new HashMap<String, String>();
    Function<List<String>, String> spell =
        lines ->
            lines.stream()
                .map(
                    line ->
                        letters.computeIfAbsent(
                            line, none -> String.valueOf((char) letters.size())))
                .collect(joining());
    new StringsComparator(spell.apply(left), spell.apply(right))
        .getScript()
        .visit(
            new CommandVisitor<>() {
              private int own;
              private int other;

              @Override
              public void visitKeepCommand(Character letter) {
                if (left.get(own).equals(right.get(other))) {
                  same.accept(own, other);
                }
                own++;
                other++;
              }

              @Override
              public void visitDeleteCommand(Character letter) {
                own++;
              }

              @Override
              public void visitInsertCommand(Character letter) {
                other++;
              }
            });
  }
}
