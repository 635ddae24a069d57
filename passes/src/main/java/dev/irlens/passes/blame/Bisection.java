package dev.irlens.passes.blame;

import static java.util.stream.Collectors.joining;

import java.util.List;

/**
 * The pass executions that bring a failure about, one for each tool that has such a one.
 *
 * @param failure a line on what fails
 * @param whyNone what was seen, if there is none
 */
public record Bisection(String failure, List<Execution> executions, String whyNone) {
  public String text() {
    var found = executions.stream().map(Execution::sentence).collect(joining("\n"));
    return failure + "\n" + (executions.isEmpty() ? whyNone : found) + "\n";
  }
}
