package dev.irlens.passes.verify;

import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Severity;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Placed;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Statement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Explains why LLVM drops the debug information of a module for its version, and what to write. */
final class DebugVersion {
  private static final String KEY = "\"Debug Info Version\"";
  private static final String FLAG = "!{i32 2, !" + KEY + ", i32 3}";
  private static final String DROPS = "LLVM drops all debug information, as ";
  private static final Name FLAGS = Name.plain(Name.Space.METADATA, "llvm.module.flags");
  private static final Name UNITS = Name.plain(Name.Space.METADATA, "llvm.dbg.cu");

  private DebugVersion() {}

  static Diagnostic explain(long version, Snapshot snapshot) {
    var flags = snapshot.definitions(FLAGS);
    var nodes = snapshot.statements().filter(each -> isVersion(each, snapshot)).toList();
    for (var node : nodes) {
      if (lists(flags, nameOf(node))) {
        return warning(
            node.span(), "its version is " + version + " and not 3. Write " + FLAG + ".");
      }
    }
    if (!nodes.isEmpty()) {
      var name = nameOf(nodes.get(0));
      return warning(
          nodes.get(0).span(), name + " is not among the module's flags. " + listing(name, flags));
    }
    var free = Name.numbered(Name.Space.METADATA, lastNumber(snapshot) + 1);
    return warning(
        firstDebugInfo(snapshot),
        "the module has no %s flag. Add %s = %s. %s"
            .formatted(KEY, free, FLAG, listing(free, flags)));
  }

  private static String listing(@Nullable Name node, List<Placed> flags) {
    return flags.isEmpty()
        ? "List it with " + FLAGS + " = !{" + node + "}."
        : "List " + node + " in " + FLAGS + ".";
  }

  private static boolean isVersion(Placed placed, Snapshot snapshot) {
    return placed.statement() instanceof Statement.Other
        && snapshot.text().slice(placed.span()).contains("!" + KEY);
  }

  private static boolean lists(List<Placed> flags, @Nullable Name node) {
    return flags.stream()
        .flatMap(list -> list.statement().refs().stream())
        .anyMatch(ref -> ref.name().equals(node));
  }

  private static @Nullable Name nameOf(Placed node) {
    var definition = node.statement().definition();
    return definition == null ? null : definition.name();
  }

  private static long lastNumber(Snapshot snapshot) {
    var numbered = snapshot.symbols().names(Name.Space.METADATA).filter(Name::isNumbered);
    return numbered.mapToLong(Name::number).max().orElse(-1);
  }

  private static Span firstDebugInfo(Snapshot snapshot) {
    var units = snapshot.definition(UNITS);
    if (units.isPresent()) {
      return units.get().span();
    }
    for (var placed : snapshot.statements().toList()) {
      for (var token : snapshot.text().tokens(placed.span())) {
        if (token.text().matches("!dbg|#dbg_\\w+|[!@]llvm\\.dbg\\..*|!llvm\\.gcov|!DI\\w+")) {
          return token.span();
        }
      }
    }
    return snapshot.text().line(0);
  }

  private static Diagnostic warning(Span span, String cause) {
    return Diagnostic.of(Code.VERIFIER, Severity.WARNING, span, DROPS + cause);
  }
}
