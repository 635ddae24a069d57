package dev.irlens.passes.checks;

import com.google.common.base.Suppliers;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.ir.Name;
import dev.irlens.model.mir.MirFile;
import dev.irlens.model.mir.MirFunction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The functions that a test's checks are about: those of a module, or its machine functions. */
public final class Tested {
  /** One of them. */
  public record Subject(Name name, Span span, Span nameSpan) {}

  private final Snapshot snapshot;
  private final @Nullable MirFile mir;
  private final Supplier<Map<Name, Subject>> byName = Suppliers.memoize(this::index);

  public Tested(Snapshot snapshot) {
    this.snapshot = snapshot;
    mir = snapshot.mir();
  }

  /** In the order of the text. */
  public List<Subject> all() {
    var all = new ArrayList<Subject>();
    if (mir != null) {
      mir.functions()
          .forEach(each -> all.add(new Subject(each.irName(), each.span(), each.nameSpan())));
      return all;
    }
    for (var part : snapshot.functions()) {
      var name = part.name();
      if (name != null) {
        all.add(new Subject(name, part.span(), part.nameSpan()));
      }
    }
    return all;
  }

  public Optional<Subject> named(Name name) {
    return Optional.ofNullable(byName.get().get(name));
  }

  public Optional<Subject> at(int offset) {
    return all().stream().filter(each -> each.span.touches(offset)).findFirst();
  }

  /**
   * The start of the first line of a function's body, or of the function if it has no such line.
   */
  int topOf(Name name) {
    var text = snapshot.text();
    if (mir != null) {
      var function = mir.function(name.plain()).orElseThrow();
      return (function.body().blocks().isEmpty() ? function.span() : function.bodySpan()).start();
    }
    var function = snapshot.function(name).orElseThrow();
    int header = lineOf(function.statements().get(0).span().end());
    for (int line = header; line < lineOf(function.span().end()); line++) {
      var tokens = text.tokens(text.line(line));
      if (!tokens.isEmpty() && tokens.get(tokens.size() - 1).text().equals("{")) {
        return text.lineStart(line + 1);
      } else if (line > header && !tokens.isEmpty()) {
        break;
      }
    }
    return text.lineStart(lineOf(function.span().start()));
  }

  /** What a comment that is put at the start of a line starts with. */
  String commentAt(int offset) {
    if (mir == null) {
      return ";";
    } else if (mir.module().filter(module -> module.touches(offset)).isPresent()) {
      return mir.moduleIndent() + ";";
    }
    var body = mir.functionAt(offset).map(MirFunction::bodySpan).orElse(new Span(0, 0));
    // The first line of a body decides how far all the others have to be indented.
    var first = mir.slice(body).lines().filter(line -> !line.isBlank()).findFirst();
    if (first.isEmpty() || offset < body.start() || offset >= body.end()) {
      return "#";
    }
    return first.get().substring(0, first.get().length() - first.get().stripLeading().length())
        + ";";
  }

  private Map<Name, Subject> index() {
    var index = new HashMap<Name, Subject>();
    all().forEach(each -> index.putIfAbsent(each.name, each));
    return index;
  }

  private int lineOf(int offset) {
    return snapshot.text().position(offset).line();
  }
}
