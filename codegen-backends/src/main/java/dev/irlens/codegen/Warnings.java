package dev.irlens.codegen;

import static java.util.Objects.requireNonNullElse;

import dev.irlens.codegen.backend.Job;
import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Severity;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.failure.Failure;
import dev.irlens.passes.failure.Printed;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads what {@code llc} prints while it goes on compiling. */
final class Warnings {
  private static final Pattern UNKNOWN =
      Pattern.compile("(?m)^'([^'\\n]*)' is not a recognized (processor|feature).*");
  private static final Pattern REMARK = Pattern.compile("(?m)^remark: .*");
  private static final Pattern SYMBOL =
      Pattern.compile("in (?:function )?'([^']+)'|in function (\\S+)");

  private Warnings() {}

  /** The warnings, and whatever else was printed. */
  static List<Diagnostic> of(String log, Job job) {
    var found = read(log, job);
    printed(log).unread("llc", job.extract().spanOf(null)).ifPresent(found::add);
    return found;
  }

  /** The warnings that came before a failure, whose own report is the rest of the log. */
  static List<Diagnostic> before(Failure failure, Job job) {
    return read(failure.log(), job);
  }

  private static List<Diagnostic> read(String log, Job job) {
    var found = new ArrayList<Diagnostic>();
    for (var unknown : UNKNOWN.matcher(log).results().toList()) {
      var what =
          unknown.group(2).equals("processor")
              ? "CPU " + unknown.group(1) + ", and compiles for a generic one."
              : "feature " + unknown.group(1) + ", and compiles without it.";
      found.add(
          Diagnostic.of(
              Code.TOOLCHAIN,
              Severity.WARNING,
              job.extract().spanOf(null),
              job.llvm().toolchain()
                  + " does not know the "
                  + what
                  + " Correct the name, or choose another LLVM."));
    }
    for (var warning : printed(log).warnings()) {
      found.add(
          Diagnostic.of(
              Code.CODEGEN_WARNING,
              Severity.WARNING,
              job.extract().spanOf(function(warning, job).orElse(null)),
              "On " + job.target().label() + ": " + warning));
    }
    return found;
  }

  private static Printed printed(String log) {
    return Printed.read(REMARK.matcher(UNKNOWN.matcher(log).replaceAll("")).replaceAll(""));
  }

  private static Optional<Name> function(String warning, Job job) {
    return SYMBOL
        .matcher(warning)
        .results()
        .flatMap(found -> job.sourceOf(requireNonNullElse(found.group(1), found.group(2))).stream())
        .findFirst();
  }
}
