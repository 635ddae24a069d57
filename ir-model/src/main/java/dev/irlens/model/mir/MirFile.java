package dev.irlens.model.mir;

import dev.irlens.model.diagnostic.Span;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A {@code .mir} file, cut into its documents by their markers alone, so that one which is broken
 * spoils no other. It never changes.
 */
public final class MirFile {
  private static final Pattern OPENING = Pattern.compile("---(?:\\s+[|#].*|\\s*)|name:\\s.*");
  private static final Pattern BLOCK_SCALAR =
      Pattern.compile("(?:---)?\\s*\\|[-+\\d]*\\s*(?:#.*)?");

  /** How far {@link #looksLikeOne} reads. */
  private static final int HEAD = 1 << 20;

  private final String text;
  private final List<MirFunction> functions = new ArrayList<>();
  private @Nullable Span module;
  private int moduleIndent;
  private int firstDocument;

  public MirFile(String text) {
    this.text = text;
    firstDocument = text.length();
    var document = new ArrayList<Line>();
    for (var line : Line.in(text, new Span(0, text.length()))) {
      if (line.isMarker("---")) {
        take(document);
      }
      if (!document.isEmpty() || line.hasContent()) {
        document.add(line);
      }
      if (line.isMarker("...")) {
        take(document);
      }
    }
    take(document);
  }

  /** Whether a text starts as machine IR does, and as IR cannot. */
  public static boolean looksLikeOne(String text) {
    return Line.in(text, new Span(0, Math.min(text.length(), HEAD))).stream()
        .filter(Line::hasContent)
        .findFirst()
        .filter(line -> OPENING.matcher(line.content()).matches())
        .isPresent();
  }

  public String text() {
    return text;
  }

  public String slice(Span span) {
    return text.substring(span.start(), span.end());
  }

  public List<MirFunction> functions() {
    return functions;
  }

  /** The lines of the embedded IR module, if there is one. */
  public Optional<Span> module() {
    return Optional.ofNullable(module);
  }

  /** The blanks that each of those lines has to start with. */
  public String moduleIndent() {
    return " ".repeat(moduleIndent);
  }

  /** Where the comments at the top end. */
  public int firstDocument() {
    return firstDocument;
  }

  public Optional<MirFunction> functionAt(int offset) {
    return functions.stream().filter(each -> each.span().touches(offset)).findFirst();
  }

  public Optional<MirFunction> function(String name) {
    return functions.stream().filter(each -> each.name().equals(name)).findFirst();
  }

  /**
   * The file as IR, with every offset as it is: the embedded module, all comments as those of IR,
   * and blanks for the rest.
   */
  public String asIr() {
    var ir = new char[text.length()];
    Arrays.fill(ir, ' ');
    int next = 0;
    for (var line : Line.in(text, new Span(0, text.length()))) {
      while (next < functions.size() && functions.get(next).span().end() < line.start()) {
        next++;
      }
      boolean inModule = module != null && module.contains(line.span());
      int kept = line.end();
      if (line.startsWith('#') && !(inModule && isIrDespiteItsHash(line))) {
        kept = line.first() + 1;
        ir[line.first()] = ';';
      } else if (inModule) {
        kept = line.start();
      } else if (next < functions.size() && functions.get(next).bodySpan().contains(line.span())) {
        kept = MirLexer.commentStart(line);
      }
      text.getChars(kept, line.next(), ir, kept);
    }
    return new String(ir);
  }

  /** A debug record, or the attribute group of a header that runs over lines. */
  private boolean isIrDespiteItsHash(Line line) {
    return moduleIndent > 0 ? line.indent() >= moduleIndent : line.indent() > 0;
  }

  /** Empties the list. */
  private void take(List<Line> lines) {
    var content = lines.stream().filter(line -> line.hasContent() && !line.isBareMarker()).toList();
    if (!content.isEmpty()) {
      boolean first = firstDocument == text.length();
      firstDocument = Math.min(firstDocument, lines.get(0).start());
      if (first && BLOCK_SCALAR.matcher(content.get(0).content()).matches()) {
        var last = lines.get(lines.size() - 1);
        module = new Span(content.get(0).next(), last.isMarker("...") ? last.start() : last.next());
        moduleIndent = content.size() > 1 ? content.get(1).indent() : 2;
      } else {
        functions.add(new MirFunction(text, lines, content));
      }
    }
    lines.clear();
  }
}
