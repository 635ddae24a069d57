package dev.irlens.codegen;

import static java.util.Objects.requireNonNullElse;

import dev.irlens.codegen.backend.Job;
import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Severity;
import dev.irlens.model.ir.Name;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads what {@code llc} warns of while it goes on compiling. */
final class Warnings {
  private static final int MOST = 100;
  private static final Pattern UNKNOWN_CPU =
      Pattern.compile("(?m)^'([^'\\n]*)' is not a recognized processor");
  private static final Pattern WARNING =
      Pattern.compile("(?m)^(?:\\S+: )?warning: (?:\\S+:\\d+:\\d+: )?(.+)");
  private static final Pattern SYMBOL =
      Pattern.compile("in (?:function )?'([^']+)'|in function (\\S+)");

  private Warnings() {}

  static List<Diagnostic> read(String log, Job job) {
    var extract = job.extract();
    var cpus =
        UNKNOWN_CPU
            .matcher(log)
            .results()
            .map(found -> found.group(1))
            .distinct()
            .map(
                cpu ->
                    Diagnostic.of(
                        Code.TOOLCHAIN,
                        Severity.WARNING,
                        extract.spanOf(null),
                        job.llvm().toolchain()
                            + " does not know the CPU "
                            + cpu
                            + ", and compiles for a generic one. Correct the name, or choose a later LLVM."));
    var others =
        WARNING
            .matcher(log)
            .results()
            .map(found -> found.group(1).strip())
            .distinct()
            .limit(MOST)
            .map(
                text ->
                    Diagnostic.of(
                        Code.CODEGEN_WARNING,
                        Severity.WARNING,
                        extract.spanOf(function(text, job).orElse(null)),
                        "On " + job.target().label() + ": " + text));
    return Stream.concat(cpus, others).toList();
  }

  private static Optional<Name> function(String warning, Job job) {
    return SYMBOL
        .matcher(warning)
        .results()
        .flatMap(found -> job.sourceOf(requireNonNullElse(found.group(1), found.group(2))).stream())
        .findFirst();
  }
}
