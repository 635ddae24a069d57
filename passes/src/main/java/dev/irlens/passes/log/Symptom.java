package dev.irlens.passes.log;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What a tool's output says of its failure.
 *
 * @param detail the CHECK line that failed, or the instruction that the machine verifier names
 * @param checkLine where that CHECK line is in the test, from 1
 * @param frames the innermost ones of a crash
 */
public record Symptom(
    @Nullable Kind kind,
    @Nullable String tool,
    @Nullable String pass,
    @Nullable String function,
    @Nullable String message,
    @Nullable String detail,
    @Nullable Integer checkLine,
    List<String> frames) {
  public enum Kind {
    CRASH,
    MACHINE_VERIFIER,
    INVALID_IR,
    FILECHECK,
    ERROR,
    /** The tool was run under {@code not}, and did not fail. */
    NO_FAILURE,
    TIMEOUT,
    UNEXPECTED_PASS;

    public String id() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  static Symptom of(@Nullable Kind kind, @Nullable String tool, @Nullable String message) {
    return new Symptom(kind, tool, null, null, message, null, null, List.of());
  }

  /** Of the output of a command that has failed. */
  public static Symptom in(String output) {
    var reader = new SymptomReader();
    output.lines().forEach(reader::read);
    return reader.symptom(true);
  }

  /** Whether nothing that both say differs, but for numbers. */
  public boolean resembles(Symptom other) {
    return kind != null
        && kind == other.kind
        && agree(function, other.function)
        && agree(withoutNumbers(message), withoutNumbers(other.message))
        && (kind != Kind.FILECHECK || agree(detail, other.detail));
  }

  private static boolean agree(@Nullable String one, @Nullable String other) {
    return one == null || other == null || one.equals(other);
  }

  private static @Nullable String withoutNumbers(@Nullable String text) {
    return text == null ? null : text.replaceAll("0x\\p{XDigit}+|\\d+", "");
  }
}
