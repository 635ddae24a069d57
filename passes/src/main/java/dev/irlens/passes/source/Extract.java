package dev.irlens.passes.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Part;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.document.UseGraph;
import dev.irlens.model.ir.Name;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The part of a module that LLVM is given.
 *
 * @param roots the functions of a slice, which takes in all they use; none for the whole module
 * @param omitted functions that are only declared
 * @param debugInfo whether the module's own debug information stays
 */
public record Extract(
    Snapshot snapshot,
    @Nullable Set<Name> roots,
    Set<Name> omitted,
    boolean debugInfo,
    @Nullable Adaptation adaptation) {
  public static Extract whole(Snapshot snapshot) {
    return new Extract(snapshot, null, Set.of(), true, null);
  }

  /** A slice without debug information, which would draw in most of a module. */
  public Extract slice(Collection<Name> functions) {
    return new Extract(snapshot, new LinkedHashSet<>(functions), omitted, false, adaptation);
  }

  /** A slice that keeps debug information if this extract does, since a crash may depend on it. */
  public Extract faithfulSlice(Collection<Name> functions) {
    return new Extract(snapshot, new LinkedHashSet<>(functions), omitted, debugInfo, adaptation);
  }

  /** The slice of a function with all that passes fit it to, such as an internal one's callers. */
  public Extract around(Name function) {
    var company = new LinkedHashSet<>(UseGraph.of(snapshot).companyOf(function).roots());
    if (!slice(company).functions().contains(function)) {
      company.add(function);
    }
    return slice(company);
  }

  public Extract without(Collection<Name> functions) {
    var more = new HashSet<>(omitted);
    more.addAll(functions);
    return new Extract(snapshot, roots, more, debugInfo, adaptation);
  }

  /** The same choice of functions from another version of the text. */
  public Extract in(Snapshot other) {
    return new Extract(other, roots, omitted, debugInfo, adaptation);
  }

  public Extract adapted(@Nullable Adaptation change) {
    return new Extract(snapshot, roots, omitted, debugInfo, change);
  }

  /** Whether LLVM gets the user's very text. */
  public boolean isVerbatim() {
    return roots == null && omitted.isEmpty() && adaptation == null;
  }

  public byte[] bytes() {
    return bytes(isVerbatim() ? snapshot.text().toString() : new ModuleWriter(this, null).text());
  }

  /** Text as LLVM reads it, which knows no byte-order mark. */
  public static byte[] bytes(String text) {
    return (text.startsWith("\uFEFF") ? " " + text.substring(1) : text).getBytes(UTF_8);
  }

  public Annotated annotate() {
    return annotate(new Annotator(snapshot, Annotator.Extra.NOTHING));
  }

  /** Also gives each parameter a debug value, as no instruction defines it. */
  public Annotated annotateWithParameters() {
    return annotate(new Annotator(snapshot, Annotator.Extra.PARAMETERS));
  }

  /** Also locates each loop at the start of its header, which LLVM would otherwise guess. */
  public Annotated annotateWithLoops() {
    return annotate(new Annotator(snapshot, Annotator.Extra.LOOPS));
  }

  private Annotated annotate(Annotator annotator) {
    var text =
        new ModuleWriter(new Extract(snapshot, roots, omitted, false, adaptation), annotator)
            .text();
    return new Annotated(bytes(text + annotator.metadata()), annotator.sites());
  }

  /** The functions whose bodies it has, in the order of the text. */
  public List<Name> functions() {
    return roots != null
        ? new ModuleWriter(this, null).bodies()
        : snapshot.functions().stream()
            .map(Part::name)
            .filter(name -> name != null && !omitted.contains(name))
            .toList();
  }

  /**
   * The function of the text that one in LLVM's output is, or was cloned from, as {@code f.resume}
   * is.
   */
  public Optional<Name> sourceOf(String symbol) {
    for (var stem = symbol; ; stem = stem.substring(0, stem.lastIndexOf('.'))) {
      var name = Name.plain(Name.Space.GLOBAL, stem);
      if (snapshot.function(name).isPresent()) {
        return Optional.of(name);
      } else if (!stem.contains(".")) {
        return Optional.empty();
      }
    }
  }

  /** The name of a function, or the start of the file for none. */
  public Span spanOf(@Nullable Name function) {
    return Optional.ofNullable(function)
        .flatMap(snapshot::function)
        .map(Part::nameSpan)
        .orElseGet(() -> snapshot.text().line(0));
  }
}
