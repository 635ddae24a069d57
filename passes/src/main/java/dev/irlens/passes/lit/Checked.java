package dev.irlens.passes.lit;

import dev.irlens.model.diagnostic.Span;
import java.util.List;

/**
 * One run of FileCheck.
 *
 * @param line the RUN line, as {@link Script.Line#span} has it
 * @param arguments after substitution, without the program. The test itself is named {@code %s},
 *     here and in the messages, as its copy is gone by now.
 * @param input what it read, from the pipe, a redirection or {@code --input-file}
 * @param status its own exit status, which a {@code not} before it does not change
 */
public record Checked(
    Span line, List<String> arguments, String input, int status, String messages) {
  public boolean passed() {
    return status == 0;
  }
}
