package dev.irlens.passes.knowledge;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.flow.Body;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.names.Demangling;
import dev.irlens.passes.source.Site;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One of LLVM's optimisation remarks.
 *
 * @param function the one that was being optimised, or that a pass made that one from
 * @param site its instruction there; for code that was inlined, the call; none if that is not known
 * @param inlined the instruction of another function that it is really about
 * @param loop the header of the loop that it is about, if that is certain
 * @param name LLVM's id for this kind of remark within the pass; empty with the bundled LLVM
 * @param ofCodegen whether {@code llc} made it
 */
public record Remark(
    Name function,
    @Nullable Site site,
    @Nullable Site inlined,
    @Nullable Name loop,
    String pass,
    String name,
    Kind kind,
    String message,
    List<Mention> mentions,
    boolean ofCodegen) {
  /** Whether the pass did something, did not, or only tells why. */
  public enum Kind {
    PASSED,
    MISSED,
    ANALYSIS;

    public String id() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /**
   * Another instruction that the message speaks of.
   *
   * @param role in LLVM's words, such as "clobbered by"
   */
  public record Mention(String role, Site site) {}

  /** The header of its loop, else its instruction, else the name of its function. */
  public Span span(Snapshot snapshot, Site.Finder places) {
    var part = snapshot.function(function).orElseThrow();
    var own = site == null ? Optional.<Span>empty() : places.span(site);
    var header =
        loop == null || (site != null && site.value() != null && kind == Kind.ANALYSIS)
            ? null
            : Body.of(part).local(loop);
    return header != null ? header.span().shift(part.start()) : own.orElse(part.nameSpan());
  }

  /** The message with the source's names, and where its code comes from. */
  public String inSourceTerms(Demangling names) {
    var origin = inlined == null ? "" : "In code inlined from " + inlined.function() + ": ";
    return names.in(origin + message).replace("'`", "'").replace("`'", "'");
  }
}
