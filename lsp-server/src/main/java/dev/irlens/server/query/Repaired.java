package dev.irlens.server.query;

import dev.irlens.model.check.Checks;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.document.Snapshot;
import dev.irlens.passes.fragment.Repair;
import dev.irlens.passes.tool.ToolException;
import dev.irlens.passes.tool.Toolchain;
import dev.irlens.server.analysis.OtherFormat;
import java.util.List;
import java.util.stream.Stream;

/**
 * A fragment as a module, with what LLVM says of that.
 *
 * @param errors those that are left, placed in the module
 */
public record Repaired(
    Repair repair, Snapshot module, Toolchain toolchain, List<Diagnostic> errors) {
  /** Repairs the text that the queries are about. */
  public static Repaired of(Queries fragment) {
    Language.requireIr(fragment.snapshot());
    var text = fragment.snapshot().text();
    var other = OtherFormat.of(text).filter(OtherFormat::hidesContent);
    if (other.isPresent()) {
      throw new ToolException(other.get().message());
    }
    var repair = Repair.of(text.toString());
    var queries = fragment.about(Snapshot.of(repair.text()));
    var model = Checks.run(queries.snapshot());
    var verdict = queries.ask(Verdict.Of.asPlanned(queries, queries.request().plan(), model));
    var errors =
        Stream.concat(model.stream(), verdict.diagnostics().stream())
            .filter(Diagnostic::isError)
            .sorted(Diagnostic.IN_TEXT_ORDER)
            .toList();
    return new Repaired(repair, queries.snapshot(), verdict.toolchain(), errors);
  }

  public boolean isAccepted() {
    return errors.isEmpty();
  }

  /** The verdict as a sentence. */
  public String summary() {
    if (isAccepted()) {
      var subject =
          repair.assumptions().isEmpty()
              ? "Nothing was missing, and "
              : "The module is complete, and ";
      return subject + toolchain + " accepts it.";
    }
    var first = errors.get(0);
    return "The module still has an error on line %d: %s"
        .formatted(module.text().position(first.span().start()).line() + 1, first.message());
  }
}
