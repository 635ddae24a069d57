package dev.irlens.server.features;

import static java.util.Objects.requireNonNull;

import dev.irlens.model.document.Edit;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.mir.MirFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Makes edits that were worked out on the reading of machine IR as IR fit its YAML. */
final class Embedding {
  private static final Pattern NUMBERED = Pattern.compile("%\\d|(?m)^\\s*\\d+:|^\\d+$");
  private static final Pattern INNER_LINE_END = Pattern.compile("\\n(?=[^\\r\\n])");

  private final Snapshot snapshot;
  private final MirFile file;

  Embedding(Snapshot snapshot) {
    this.snapshot = snapshot;
    file = requireNonNull(snapshot.mir());
  }

  Optional<Rewrite> fitted(Rewrite fix) {
    var edits = new ArrayList<Edit>();
    for (var edit : fix.edits()) {
      var fitted = fitted(edit);
      if (fitted == null) {
        return Optional.empty();
      } else if (movesANumber(edit)) {
        return Optional.of(
            new Rewrite(
                fix.title(),
                List.of(),
                "The machine IR names values of this function by their numbers."));
      }
      edits.add(fitted);
    }
    return Optional.of(new Rewrite(fix.title(), edits, fix.refusal()));
  }

  List<Edit> indented(List<Edit> edits) {
    return edits.stream().map(edit -> isInModule(edit) ? indented(edit) : edit).toList();
  }

  private @Nullable Edit fitted(Edit edit) {
    var text = edit.text();
    int start = edit.span().start();
    if (isInModule(edit)) {
      return indented(edit);
    } else if (text.startsWith("; ") && edit.span().end() <= file.firstDocument()) {
      return new Edit(edit.span(), "#" + text.substring(1));
    } else if (start == file.text().length() && file.module().isPresent() && !text.contains(";")) {
      // What goes at the end of a module goes at the end of its document.
      return indented(
          Edit.insert(file.module().get().end(), text.strip() + snapshot.text().lineEnd()));
    }
    boolean inBody =
        file.functionAt(start).filter(each -> each.bodySpan().touches(start)).isPresent();
    return text.contains("\n") || (text.contains(";") && !inBody) ? null : edit;
  }

  private boolean isInModule(Edit edit) {
    return file.module().filter(module -> module.contains(edit.span())).isPresent();
  }

  private Edit indented(Edit edit) {
    var indent = file.moduleIndent();
    var span = edit.span();
    var text = INNER_LINE_END.matcher(edit.text()).replaceAll("\n" + indent);
    var end = snapshot.text().position(span.end());
    if (text.endsWith("\n")
        && end.column() > 0
        && span.end() < snapshot.text().line(end.line()).end()) {
      text += indent;
    }
    boolean startsALine = snapshot.text().position(span.start()).column() == 0;
    boolean lacksIndent =
        !text.isBlank() && !text.startsWith(indent) && !text.matches("(?s)[\\r\\n].*");
    return new Edit(span, startsALine && lacksIndent ? indent + text : text);
  }

  private boolean movesANumber(Edit edit) {
    return (NUMBERED.matcher(edit.text()).find()
            || NUMBERED.matcher(file.slice(edit.span())).find())
        && snapshot
            .functionAt(edit.span().start())
            .filter(new IrLinks(snapshot)::namesByNumber)
            .isPresent();
  }
}
