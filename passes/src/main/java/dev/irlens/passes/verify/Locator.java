package dev.irlens.passes.verify;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Severity;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Edit;
import dev.irlens.model.document.Placed;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.flow.Body;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Quoted;
import dev.irlens.model.ir.Statement;
import dev.irlens.model.syntax.Lexer;
import dev.irlens.model.syntax.Token;
import dev.irlens.passes.source.Extract;
import dev.irlens.passes.tool.Llvm;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds what each complaint is about. The verifier prints no line and renumbers what it prints, so
 * it is run again on a copy in which each instruction carries its own offset, and which makes it
 * print its numbers for the metadata.
 */
final class Locator {
  /** The verifier prints, with its operands, any list in this namespace that it does not know. */
  private static final String NODE_LIST = "!llvm.dbg.irlens";

  private static final Pattern MARK = Pattern.compile(", !irlens\\.(\\d+) ");
  private static final Pattern NODE = Pattern.compile("^!(\\d+) = ");
  private static final Pattern UNIQUED = Pattern.compile("(?s)!\\d+\\s*=\\s*(!.*)");
  private static final Pattern QUOTED_WORD = Pattern.compile("['\"`]([^'\"` ]+)['\"`]");

  private final Snapshot snapshot;
  private final String text;
  private final Llvm llvm;
  private final List<Name> nodes;

  /** The user's name for each node, by the verifier's. */
  private final Map<Name, Name> renumbered = new HashMap<>();

  private final Map<Span, Boolean> merged = new HashMap<>();

  Locator(Snapshot snapshot, Llvm llvm) {
    this.snapshot = snapshot;
    text = snapshot.text().toString();
    this.llvm = llvm;
    nodes =
        snapshot
            .symbols()
            .names(Name.Space.METADATA)
            .filter(Name::isNumbered)
            .sorted(Comparator.comparingLong(Name::number))
            .toList();
  }

  List<Diagnostic> locate(List<Complaint> complaints, Severity severity) {
    var named = namedPlaces(complaints);
    var doubtful = new HashSet<String>();
    for (int i = 0; i < complaints.size(); i++) {
      if (!isCertain(named.get(i))) {
        doubtful.add(complaints.get(i).key());
      }
    }
    var causes =
        doubtful.isEmpty()
            ? Map.<String, Deque<Span>>of()
            : Search.causes(snapshot, doubtful, llvm);
    for (int i = 0; i < complaints.size(); i++) {
      var others = causes.get(complaints.get(i).key());
      if (others != null && isCertain(named.get(i))) {
        others.remove(named.get(i).get(0));
      }
    }
    var found = new LinkedHashSet<Diagnostic>();
    for (int i = 0; i < complaints.size(); i++) {
      var complaint = complaints.get(i);
      var places = new LinkedHashSet<Span>();
      var searched = causes.get(complaint.key());
      if (!isCertain(named.get(i)) && searched != null && !searched.isEmpty()) {
        places.add(searched.size() > 1 ? searched.remove() : searched.element());
      }
      places.addAll(named.get(i));
      if (places.isEmpty()) {
        mentioned(complaint).ifPresent(places::add);
      }
      found.add(diagnostic(complaint, severity, List.copyOf(places)));
    }
    return List.copyOf(found);
  }

  /** For each complaint, what LLVM prints below its twin in the marked copy. */
  private List<List<Span>> namedPlaces(List<Complaint> complaints) {
    var marked = new HashMap<String, Deque<Complaint>>();
    for (var complaint : Verifier.complaints(markedCopy(), llvm)) {
      complaint.context().stream()
          .filter(line -> line.startsWith(NODE_LIST))
          .findFirst()
          .ifPresent(this::readNumbers);
      marked.computeIfAbsent(complaint.key(), none -> new ArrayDeque<>()).add(complaint);
    }
    var named = new ArrayList<List<Span>>();
    for (var complaint : complaints) {
      var twin = marked.getOrDefault(complaint.key(), new ArrayDeque<>()).poll();
      named.add(places(requireNonNullElse(twin, complaint)));
    }
    return named;
  }

  private boolean isCertain(List<Span> places) {
    return !places.isEmpty() && !merged.computeIfAbsent(places.get(0), this::isMerged);
  }

  /** LLVM makes one node of all that read the same, so it may mean another of them. */
  private boolean isMerged(Span place) {
    var node = UNIQUED.matcher(snapshot.text().slice(place));
    return node.matches() && text.indexOf(node.group(1)) != text.lastIndexOf(node.group(1));
  }

  private Diagnostic diagnostic(Complaint complaint, Severity severity, List<Span> places) {
    var message =
        complaint.headline()
            + (severity == Severity.WARNING ? " (LLVM drops the module's debug information.)" : "")
            + (places.isEmpty() ? " (LLVM does not say where.)" : "");
    var place = places.isEmpty() ? snapshot.text().line(0) : places.get(0);
    return Diagnostic.of(Code.VERIFIER, severity, place, message)
        .withRelated(
            places.stream()
                .skip(1)
                .map(other -> new Diagnostic.Related("LLVM names this too.", other))
                .toList());
  }

  private byte[] markedCopy() {
    var edits = new ArrayList<Edit>();
    for (var function : snapshot.functions()) {
      for (var placed : function.statements()) {
        // Calls of debug intrinsics become records, which take no attachment.
        if (placed.statement() instanceof Statement.Instruction inst && !inst.calls("llvm.dbg")) {
          edits.add(
              Edit.insert(
                  placed.span().end(), ", !irlens." + placed.span().start() + " !DIExpression()"));
        }
      }
    }
    var list =
        nodes.stream()
            .map(Name::toString)
            .collect(joining(", ", "\n" + NODE_LIST + " = !{", "}\n"));
    return Extract.bytes(Edit.apply(text, edits) + list);
  }

  private void readNumbers(String list) {
    int index = 0;
    int depth = 0;
    for (var token : Lexer.tokens(list)) {
      depth += token.nesting();
      if (depth == 1 && token.is(",")) {
        index++;
      } else if (depth == 1 && token.kind() == Token.Kind.METADATA_ID && index < nodes.size()) {
        renumbered.putIfAbsent(token.in(Name.Space.METADATA), nodes.get(index));
      }
    }
  }

  /** The likeliest culprit first. An operand is printed before the instruction that misuses it. */
  private List<Span> places(Complaint complaint) {
    var instructions = new ArrayDeque<Span>();
    var others = new ArrayList<Span>();
    for (var line : complaint.context()) {
      var mark = MARK.matcher(line);
      if (mark.find()) {
        snapshot
            .statementAt(Integer.parseInt(mark.group(1)))
            .map(Placed::span)
            .ifPresent(instructions::addFirst);
      } else {
        entity(line.strip(), complaint).ifPresent(others::add);
      }
    }
    return Stream.concat(instructions.stream(), others.stream()).distinct().toList();
  }

  private Optional<Span> entity(String line, Complaint complaint) {
    var tokens = Lexer.tokens(line);
    if (tokens.isEmpty()) {
      return Optional.empty();
    } else if (NODE.matcher(line).find()) {
      return Optional.ofNullable(renumbered.get(tokens.get(0).name()))
          .flatMap(snapshot::definition)
          .map(Placed::span);
    } else if (line.startsWith("#dbg_") || line.contains(" @llvm.dbg.")) {
      return record(tokens);
    } else if (tokens.get(0).kind() == Token.Kind.METADATA_NAME) {
      return snapshot.definition(tokens.get(0).in(Name.Space.METADATA)).map(Placed::span);
    }
    var last = tokens.get(tokens.size() - 1);
    if (last.kind() == Token.Kind.LOCAL && tokens.size() > 1) {
      return local(last.in(Name.Space.LOCAL), complaint);
    }
    return tokens.stream()
        .filter(token -> token.kind() == Token.Kind.GLOBAL || token.kind() == Token.Kind.COMDAT)
        .findFirst()
        .flatMap(token -> global(requireNonNull(token.name())));
  }

  /** LLVM may have completed the name of an intrinsic, or declared it by itself. */
  private Optional<Span> global(Name name) {
    return snapshot
        .definition(name)
        .map(Placed::nameSpan)
        .or(
            () ->
                snapshot
                    .statements()
                    .flatMap(
                        placed ->
                            placed.statement().refs().stream()
                                .filter(
                                    ref ->
                                        ref.name().isIntrinsic()
                                            && name.spelling().startsWith(ref.name().spelling()))
                                .map(placed::span))
                    .findFirst());
  }

  /** A parameter or block, if the function is named too or only one has it. */
  private Optional<Span> local(Name name, Complaint complaint) {
    var all = complaint.headline() + complaint.context();
    var having =
        snapshot.functions().stream().filter(part -> Body.of(part).local(name) != null).toList();
    return having.stream()
        .filter(part -> having.size() == 1 || mentions(all, part.name()))
        .findFirst()
        .map(part -> requireNonNull(Body.of(part).local(name)).span().shift(part.start()));
  }

  private static boolean mentions(String printed, @Nullable Name function) {
    return function != null
        && Pattern.compile("[@']" + Pattern.quote(function.spelling()) + "(?![\\w.$-])")
            .matcher(printed)
            .find();
  }

  /** The debug record that uses most of the same metadata and values. */
  private Optional<Span> record(List<Token> printed) {
    var names =
        printed.stream()
            .map(Token::name)
            .filter(Objects::nonNull)
            .map(name -> renumbered.getOrDefault(name, name))
            .collect(Collectors.toSet());
    return snapshot
        .statements()
        .filter(
            placed ->
                placed.statement() instanceof Statement.DebugRecord
                    || (placed.statement() instanceof Statement.Instruction inst
                        && inst.calls("llvm.dbg")))
        .max(
            Comparator.comparingLong(
                placed ->
                    placed.statement().refs().stream()
                        .filter(ref -> names.contains(ref.name()))
                        .count()))
        .map(Placed::span);
  }

  /**
   * Goes by what the message spells out: a global, a quoted word, or text such as an attribute or a
   * type.
   */
  private Optional<Span> mentioned(Complaint complaint) {
    var words =
        QUOTED_WORD.matcher(complaint.headline()).results().map(word -> word.group(1)).toList();
    return Lexer.tokens(complaint.headline()).stream()
        .filter(token -> token.kind() == Token.Kind.GLOBAL)
        .flatMap(token -> global(token.in(Name.Space.GLOBAL)).stream())
        .findFirst()
        .or(
            () ->
                words.stream()
                    .flatMap(
                        word -> snapshot.definition(Name.plain(Name.Space.GLOBAL, word)).stream())
                    .map(Placed::nameSpan)
                    .findFirst())
        .or(
            () ->
                Stream.concat(
                        complaint.context().stream(),
                        words.stream().flatMap(word -> Stream.of(word, Quoted.of(word))))
                    .flatMap(piece -> find(Lexer.tokens(piece)).stream())
                    .findFirst());
  }

  /** The first place where the same tokens follow each other. */
  private Optional<Span> find(List<Token> wanted) {
    var texts = wanted.stream().map(Token::text).toList();
    return texts.isEmpty()
        ? Optional.empty()
        : snapshot
            .statements()
            .flatMap(
                placed -> {
                  var tokens = snapshot.text().tokens(placed.span());
                  int at =
                      Collections.indexOfSubList(tokens.stream().map(Token::text).toList(), texts);
                  return at < 0
                      ? Stream.empty()
                      : Stream.of(
                          new Span(
                              tokens.get(at).start(), tokens.get(at + texts.size() - 1).end()));
                })
            .findFirst();
  }
}
