package dev.irlens.server.settings;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Severity;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Clue;
import dev.irlens.model.document.Edit;
import dev.irlens.model.document.Memo;
import dev.irlens.model.document.Part;
import dev.irlens.model.document.Section;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.syntax.Lexer;
import dev.irlens.model.syntax.Token;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * The {@code ; irlens: ignore=CODE,CODE} comments of a text. One holds for its line, for the
 * function whose first line has it, or, above the first entity, for the whole file.
 */
public final class Ignores {
  private static final Clue HAS_COMMENT = new Clue("gnore");
  private static final Pattern COMMENT =
      Pattern.compile("(?i);\\h*irlens\\h*:.*?\\bignore\\h*=\\h*([\\w-]+(?:\\h*,\\h*[\\w-]+)*+)");

  private static final Pattern DIRECTIVE_OR_NO_CODE =
      Pattern.compile("^\\h*;|;.*\\b[A-Z][A-Z\\d_-]*+:");
  private static final Memo<List<Comment>> COMMENTS =
      Memo.of(section -> Optional.of(commentsIn(section)).filter(found -> !found.isEmpty()));

  /** The list of codes in a comment. */
  private record Comment(Span span, String codes) {}

  private final Snapshot snapshot;
  private final Map<Code, RangeSet<Integer>> ignored = new EnumMap<>(Code.class);
  private final Map<Integer, Span> listsByLine = new HashMap<>();
  private final List<Diagnostic> mistakes = new ArrayList<>();

  public Ignores(Snapshot snapshot) {
    this.snapshot = snapshot;
    snapshot.forEachFound(
        COMMENTS,
        (part, comments) ->
            comments.forEach(each -> add(each.span.shift(part.start()), each.codes)));
  }

  public boolean covers(Diagnostic finding) {
    var places = ignored.get(finding.code());
    return places != null && places.contains(finding.span().start());
  }

  /** A misspelt code would silence nothing, and say nothing. */
  public List<Diagnostic> mistakes() {
    return mistakes;
  }

  /** Not where lit or FileCheck would read the comment as a part of their own. */
  public boolean fitsOnLine(int offset) {
    var text = snapshot.text();
    return !DIRECTIVE_OR_NO_CODE
        .matcher(text.slice(text.line(text.position(offset).line())))
        .find();
  }

  /** The edit that ignores a code on the line at an offset. */
  public Edit onLine(Code code, int offset) {
    int line = snapshot.text().position(offset).line();
    var list = listsByLine.get(line);
    return list != null
        ? Edit.insert(list.end(), "," + code.id())
        : Edit.insert(snapshot.text().line(line).end(), " ; irlens: ignore=" + code.id());
  }

  public Edit everywhere(Code code) {
    for (var list : new TreeMap<>(listsByLine).values()) {
      if (isAboveAllEntities(list)) {
        return Edit.insert(list.end(), "," + code.id());
      }
    }
    return SettingsComment.onNewLine("ignore=" + code.id(), snapshot);
  }

  /** Whether a comment on the line at an offset would hold for a function. */
  public boolean opensAFunction(int offset) {
    return functionOpenedOn(snapshot.text().position(offset).line()).isPresent();
  }

  private void add(Span list, String codes) {
    var text = snapshot.text();
    int line = text.position(list.start()).line();
    listsByLine.put(line, list);
    var scope =
        isAboveAllEntities(list)
            ? new Span(0, text.length())
            : functionOpenedOn(line).map(Part::span).orElse(text.line(line));
    if (!isAboveAllEntities(list) && snapshot.written(text.line(line)).matches("\\s*[;#].*")) {
      mistakes.add(
          Diagnostic.of(
              Code.TOOLCHAIN,
              Severity.WARNING,
              list,
              "This ignores nothing here. Put it at the end of a line, of a function's first line, or at the top of the file."));
    }
    for (var id : codes.split("\\h*,\\h*")) {
      var code = Code.of(id.toLowerCase(Locale.ROOT));
      if (code.isPresent()) {
        ignored
            .computeIfAbsent(code.get(), none -> TreeRangeSet.create())
            .add(Range.closed(scope.start(), scope.end()));
      } else {
        mistakes.add(
            Diagnostic.of(
                Code.TOOLCHAIN,
                Severity.WARNING,
                list,
                "There is no code '" + id + "' to ignore."));
      }
    }
  }

  private boolean isAboveAllEntities(Span comment) {
    var mir = snapshot.mir();
    if (mir != null) {
      return comment.end() <= mir.firstDocument();
    }
    for (var part : snapshot.parts()) {
      if (part.section().extent().length() > 0) {
        return comment.end() <= part.span().start();
      }
    }
    return true;
  }

  private Optional<Part> functionOpenedOn(int line) {
    var span = snapshot.text().line(line);
    return snapshot.partsIn(span).stream()
        .filter(part -> part.section().isFunction() && span.touches(part.span().start()))
        .findFirst();
  }

  private static List<Comment> commentsIn(Section section) {
    var found = new ArrayList<Comment>();
    int base = 0;
    for (var chunk : section.chunks()) {
      boolean likely = HAS_COMMENT.isIn(chunk);
      for (var token : likely ? Lexer.tokensAndComments(chunk.text()) : List.<Token>of()) {
        var comment = token.kind() == Token.Kind.COMMENT ? COMMENT.matcher(token.text()) : null;
        if (comment != null && comment.find()) {
          found.add(
              new Comment(
                  new Span(comment.start(1), comment.end(1)).shift(base + token.start()),
                  comment.group(1)));
        }
      }
      base += chunk.text().length();
    }
    return found;
  }
}
