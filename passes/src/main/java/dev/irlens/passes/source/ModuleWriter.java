package dev.irlens.passes.source;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Edit;
import dev.irlens.model.document.Part;
import dev.irlens.model.document.Placed;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.flow.Body;
import dev.irlens.model.ir.Attachment;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Ref;
import dev.irlens.model.ir.Statement;
import dev.irlens.model.ir.Type;
import dev.irlens.model.syntax.Piece;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes an extract: from its roots on, each entity that the text written so far refers to. */
final class ModuleWriter {
  private static final Pattern DEBUG_NODE = Pattern.compile("!(?:DI(?!Expression)|GenericDI)\\w+");
  private static final Set<String> LINKAGES =
      Set.of(
          "private",
          "internal",
          "available_externally",
          "linkonce",
          "weak",
          "linkonce_odr",
          "weak_odr",
          "external");
  private static final Set<String> NEEDS_BODY =
      Set.of("comdat", "personality", "prefix", "prologue", "gc");
  private static final Set<String> DEBUG_ATTACHMENTS = Set.of("dbg", "DIAssignID", "heapallocsite");

  private final Extract extract;
  private final Snapshot snapshot;
  private final @Nullable Annotator annotator;
  private final TreeMap<Integer, String> written = new TreeMap<>();
  private final TreeMap<Integer, Name> bodies = new TreeMap<>();
  private final Set<Name> seen = new HashSet<>();
  private final Deque<Name> pending = new ArrayDeque<>();
  private boolean declaringOnly;
  private int serial;

  ModuleWriter(Extract extract, @Nullable Annotator annotator) {
    this.extract = extract;
    this.snapshot = extract.snapshot();
    this.annotator = annotator;
    snapshot.statements(Piece.Kind.SETTING).forEach(this::entity);
    var roots = extract.roots();
    (roots != null ? roots.stream() : snapshot.symbols().names(Name.Space.GLOBAL))
        .forEach(this::need);
    drain();
    // Named metadata may list every kernel of the module, and must not draw their bodies in.
    declaringOnly = true;
    snapshot.statements(Piece.Kind.NAMED_METADATA).stream()
        .map(named -> named.statement().definition())
        .filter(Objects::nonNull)
        .forEach(ref -> need(ref.name()));
    drain();
  }

  String text() {
    return String.join("\n", written.values()) + "\n";
  }

  List<Name> bodies() {
    return List.copyOf(bodies.values());
  }

  private void need(Name name) {
    boolean unwanted = !extract.debugInfo() && name.spelling().startsWith("llvm.dbg.");
    if (name.space() != Name.Space.LOCAL && !unwanted && seen.add(name)) {
      pending.add(name);
    }
  }

  private void drain() {
    while (!pending.isEmpty()) {
      var name = pending.pop();
      for (var placed : snapshot.definitions(name)) {
        if (!(placed.statement() instanceof Statement.Signature header && header.hasBody())) {
          entity(placed);
        } else if (declaringOnly || extract.omitted().contains(name)) {
          written.put(placed.span().start(), declaration(placed, header));
        } else {
          function(name, snapshot.partAt(placed.span().start()));
        }
      }
    }
  }

  private void entity(Placed placed) {
    var statement = placed.statement();
    var name = statement.definition();
    var source = source(placed);
    String text;
    if (name != null
        && name.name().space() == Name.Space.METADATA
        && name.name().isNumbered()
        && !extract.debugInfo()
        && isDebugInfo(source)) {
      text = name.name() + " = !{!\"omitted\"}";
      text =
          source.contains("\"Debug Info Version\"")
              ? name.name() + " = " + Annotator.VERSION_FLAG
              : text;
      if (annotator != null && text.endsWith(Annotator.VERSION_FLAG)) {
        annotator.versionIsSet();
      }
    } else if (name != null
        && statement instanceof Statement.Global global
        && lacksAliasee(global)) {
      text =
          name.name()
              + (global.valueType() instanceof Type.Callable
                  ? " = external global i8"
                  : " = external global " + global.valueType());
      statement.refs().stream()
          .filter(ref -> ref.name().space() == Name.Space.TYPE)
          .forEach(ref -> need(ref.name()));
    } else {
      text = write(placed, source, new ArrayList<>());
    }
    written.put(placed.span().start(), text);
  }

  private static boolean isDebugInfo(String metadata) {
    return DEBUG_NODE.matcher(metadata).find() || metadata.contains("\"Debug Info Version\"");
  }

  /** An alias of a function that is only declared is invalid. */
  private boolean lacksAliasee(Statement.Global global) {
    return (global.kind().equals("alias") || global.kind().equals("ifunc"))
        && (declaringOnly
            || global.refs().stream().anyMatch(ref -> extract.omitted().contains(ref.name())));
  }

  private String declaration(Placed placed, Statement.Signature header) {
    var edits = new ArrayList<Edit>();
    edits.add(
        new Edit(
            new Span(header.span().start(), header.span().start() + "define".length()), "declare"));
    header.prefix().stream()
        .filter(each -> LINKAGES.contains(each.key()))
        .forEach(each -> edits.add(Edit.delete(each.span())));
    header.suffix().stream()
        .filter(each -> NEEDS_BODY.contains(each.key()))
        .forEach(each -> edits.add(Edit.delete(each.span())));
    header.attachments().forEach(each -> edits.add(Edit.delete(each.span())));
    edits.add(Edit.delete(new Span(header.span().end() - 1, header.span().end())));
    return write(placed, source(placed), edits);
  }

  private void function(Name name, Part part) {
    var body = Body.of(part);
    var all = part.section().text();
    var marks = annotator == null ? null : annotator.function(name, body);
    var roots = extract.roots();
    var out = new StringBuilder();
    int next = 0;
    for (var placed : part.section().statements()) {
      var statement = placed.statement();
      var inst =
          statement instanceof Statement.Instruction ? body.instructions().get(next++) : null;
      var edits = new ArrayList<Edit>();
      if (marks != null && inst != null) {
        out.append(marks.before(inst));
      }
      boolean debug =
          statement instanceof Statement.DebugRecord
              || (inst != null && inst.syntax().calls("llvm.dbg"));
      // A use-list order no longer fits once uses are left out.
      if ((debug && !extract.debugInfo()) || statement instanceof Statement.Other) {
        continue;
      } else if (statement instanceof Statement.Signature header
          && roots != null
          && roots.contains(name)) {
        // Nothing in a slice calls its root, which LLVM would delete as unused.
        header.prefix().stream()
            .filter(each -> LINKAGES.contains(each.key()))
            .forEach(each -> edits.add(Edit.delete(each.span())));
      }
      if (marks != null) {
        marks.mark(statement, inst, edits);
      }
      out.append(write(placed, all.substring(placed.span().start(), placed.span().end()), edits))
          .append('\n');
    }
    written.put(part.span().start(), out.toString());
    bodies.put(part.span().start(), name);
  }

  /** Applies edits, whose offsets are the statement's, and notes the names that are left. */
  private String write(Placed placed, String source, List<Edit> edits) {
    var statement = placed.statement();
    int start = statement.span().start();
    for (var attachment : extract.debugInfo() ? List.<Attachment>of() : attachments(statement)) {
      if (DEBUG_ATTACHMENTS.contains(attachment.kind())) {
        var span = attachment.span();
        boolean comma = !(statement instanceof Statement.Signature);
        edits.add(
            Edit.delete(
                comma
                    ? new Span(start + source.lastIndexOf(',', span.start() - start), span.end())
                    : span));
      }
    }
    for (var ref : statement.refs()) {
      if (ref.role() == Ref.Role.FOREIGN_BLOCK && annotator != null) {
        edits.add(new Edit(ref.span(), "%" + Annotator.blockName(ref.name())));
      } else if (ref.name().space() != Name.Space.LOCAL
          && edits.stream().noneMatch(edit -> edit.span().contains(ref.span()))) {
        need(ref.name());
      }
    }
    var own = statement.definition();
    if (own != null && own.name().space() == Name.Space.GLOBAL) {
      need(new Name(Name.Space.COMDAT, own.name().spelling()));
    }
    var text =
        edits.isEmpty()
            ? source
            : Edit.apply(source, edits.stream().map(edit -> edit.shift(-start)).toList());
    var adaptation = extract.adaptation();
    return adaptation == null ? text : adaptation.adapt(statement, text, serial++);
  }

  private static List<Attachment> attachments(Statement statement) {
    if (statement instanceof Statement.Instruction instruction) {
      return instruction.attachments();
    }
    return statement instanceof Statement.Signature header
        ? header.attachments()
        : statement instanceof Statement.Global global ? global.attachments() : List.of();
  }

  private String source(Placed placed) {
    return snapshot.text().slice(placed.span());
  }
}
