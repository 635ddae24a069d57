package dev.irlens.model.document;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.ir.Attribute;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Ref;
import dev.irlens.model.ir.Statement;
import dev.irlens.model.mir.MirFile;
import dev.irlens.model.syntax.Piece;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One version of a document. It never changes, so any thread may read it without a lock.
 *
 * <p>Of machine IR it holds the {@linkplain MirFile#asIr reading as IR}, which has the offsets of
 * the file. So all that works on IR and its comments works on the embedded module too.
 */
public final class Snapshot {
  private static final Map<Piece.Kind, Memo<Boolean>> HOLDS =
      Arrays.stream(Piece.Kind.values())
          .collect(
              Collectors.toMap(
                  kind -> kind,
                  kind ->
                      Memo.of(section -> Optional.of(true).filter(any -> holds(section, kind)))));

  private final Text text;
  private final Symbols symbols;
  private final List<Section> sections;

  /** The index of each section's first chunk, and last the number of chunks. */
  private final int[] firstChunks;

  private final Columns columns;
  private final @Nullable MirFile mir;
  private final Supplier<Map<Chunk, Integer>> chunkIndices = Suppliers.memoize(this::indexChunks);

  private Snapshot(
      Text text,
      Symbols symbols,
      List<Section> sections,
      int[] firstChunks,
      Columns columns,
      @Nullable MirFile mir) {
    this.mir = mir;
    this.text = text;
    this.symbols = symbols;
    this.sections = sections;
    this.firstChunks = firstChunks;
    this.columns = columns;
  }

  /** Splits the text. Parsing waits until statements are asked for. */
  public static Snapshot of(String content) {
    var text = Text.of(content);
    var sections = group(text.chunks());
    return new Snapshot(
        text,
        Symbols.NONE.replace(List.of(), text.chunks()),
        sections,
        Columns.spliceSums(new int[1], 0, 0, sizes(sections)),
        new Columns(),
        null);
  }

  public static Snapshot ofMachineIr(String content) {
    var file = new MirFile(content);
    return of(file.asIr()).with(file);
  }

  /** The machine IR that it is a reading of, or none for IR. */
  public @Nullable MirFile mir() {
    return mir;
  }

  /** The text as the user has it. */
  public String written() {
    return mir == null ? text.toString() : mir.text();
  }

  public String written(Span span) {
    return mir == null ? text.slice(span) : mir.slice(span);
  }

  /** Another text of the same language. */
  public Snapshot rewritten(String content) {
    return mir == null ? of(content) : ofMachineIr(content);
  }

  /** The version in which other text stands in place of the span. */
  public Snapshot replace(Span span, String replacement) {
    if (mir == null) {
      return replaceIr(span, replacement);
    }
    var file = new MirFile(Edit.apply(mir.text(), List.of(new Edit(span, replacement))));
    var edit = Edit.between(text.toString(), file.asIr());
    return replaceIr(edit.span(), edit.text()).with(file);
  }

  private Snapshot with(MirFile file) {
    return new Snapshot(text, symbols, sections, firstChunks, columns, file);
  }

  private Snapshot replaceIr(Span span, String replacement) {
    var change = text.replace(span, replacement);
    var chunks = change.text().chunks();
    int firstKept = change.first() + change.removed();
    int from = Text.floor(firstChunks, change.first());
    int to = Text.floor(firstChunks, firstKept - 1) + 1;
    var added =
        group(
            chunks.subList(firstChunks[from], firstChunks[to] - change.removed() + change.added()));
    var next = new ArrayList<>(sections);
    next.subList(from, to).clear();
    next.addAll(from, added);
    var nextSymbols =
        symbols.replace(
            text.chunks().subList(change.first(), firstKept),
            chunks.subList(change.first(), change.first() + change.added()));
    return new Snapshot(
        change.text(),
        nextSymbols,
        next,
        Columns.spliceSums(firstChunks, from, to, sizes(added)),
        columns.splice(from, to, added.size()),
        null);
  }

  /** The version after edits that do not overlap. */
  public Snapshot apply(List<Edit> edits) {
    var next = this;
    for (var edit :
        com.google.common.collect.Lists.reverse(edits.stream().sorted(Edit.IN_ORDER).toList())) {
      next = next.replace(edit.span(), edit.text());
    }
    return next;
  }

  /** The smallest single edit that turns this text into another. */
  public Edit editTo(String content) {
    return Edit.between(written(), content);
  }

  /** Parses on all cores, which pays for a text that is new as a whole. */
  public void parseAll() {
    text.chunks().parallelStream().forEach(Chunk::statements);
  }

  public Text text() {
    return text;
  }

  public Symbols symbols() {
    return symbols;
  }

  public List<Part> parts() {
    return new java.util.AbstractList<>() {
      @Override
      public Part get(int index) {
        return part(index);
      }

      @Override
      public int size() {
        return sections.size();
      }
    };
  }

  /**
   * Visits the parts in which something is found. Only those that an edit bears on are searched
   * again.
   */
  @SuppressWarnings("unchecked") // Only this method fills the cells of a memo.
  public <T> void forEachFound(Memo<T> memo, BiConsumer<Part, T> visit) {
    var cells = columns.cells(memo, symbols, sections);
    for (int i = 0; i < cells.length; i++) {
      var found = (Optional<T>) cells[i];
      if (found == null) {
        found = memo.search.apply(sections.get(i), this);
        cells[i] = found;
      }
      if (found.isPresent()) {
        visit.accept(part(i), found.get());
      }
    }
  }

  /** The functions that have a body. */
  public List<Part> functions() {
    return parts().stream().filter(part -> part.section().isFunction()).toList();
  }

  public Part partAt(int offset) {
    return part(Text.floor(firstChunks, text.chunkAt(offset)));
  }

  /** The parts that a span touches. */
  public List<Part> partsIn(Span span) {
    return IntStream.rangeClosed(
            Text.floor(firstChunks, text.chunkAt(span.start())),
            Text.floor(firstChunks, text.chunkAt(span.end())))
        .mapToObj(this::part)
        .toList();
  }

  /** Every statement of the module, which parses all of it. */
  public Stream<Placed> statements() {
    return parts().stream().flatMap(part -> part.statements().stream());
  }

  public Optional<Part> functionAt(int offset) {
    return Optional.of(partAt(offset))
        .filter(part -> part.section().isFunction() && part.span().touches(offset));
  }

  /** The function of that name, if it has a body. */
  public Optional<Part> function(Name name) {
    return definition(name).flatMap(placed -> functionAt(placed.span().start()));
  }

  /** A function by its name as a user gives it: with or without the sigil and the quotes. */
  public Optional<Part> functionCalled(String name) {
    var bare = name.startsWith("@") ? name.substring(1) : name;
    return function(Name.written(Name.Space.GLOBAL, bare))
        .or(() -> function(Name.plain(Name.Space.GLOBAL, bare)));
  }

  /** The statement that the offset is in or at the end of. */
  public Optional<Placed> statementAt(int offset) {
    return IntStream.rangeClosed(text.chunkAt(Math.max(0, offset - 1)), text.chunkAt(offset))
        .boxed()
        .flatMap(
            chunk ->
                text.chunks().get(chunk).statements().stream()
                    .map(each -> new Placed(each, text.start(chunk))))
        .filter(placed -> placed.span().touches(offset))
        .reduce((earlier, later) -> later);
  }

  /** The first definition of a module-level name. */
  public Optional<Placed> definition(Name name) {
    return definitions(name).stream().findFirst();
  }

  /** The definitions of a module-level name, in the order of the text. */
  public List<Placed> definitions(Name name) {
    return symbols.sites(name).stream()
        .map(
            site ->
                new Placed(
                    site.statement(),
                    text.start(requireNonNull(chunkIndices.get().get(site.chunk())))))
        .sorted(Comparator.comparingInt(placed -> placed.span().start()))
        .toList();
  }

  /** The entities of one kind outside functions. Only chunks that hold one are parsed for it. */
  public List<Placed> statements(Piece.Kind kind) {
    var found = new ArrayList<Placed>();
    forEachFound(
        requireNonNull(HOLDS.get(kind)),
        (part, holds) -> {
          var chunk = part.section().chunks().get(0);
          chunk.pieces().stream()
              .filter(piece -> piece.kind() == kind)
              .forEach(
                  piece ->
                      found.add(
                          new Placed(new Symbols.Site(chunk, piece).statement(), part.start())));
        });
    return found;
  }

  /** The value of {@code target triple} or {@code target datalayout}, by the second word. */
  public Optional<String> setting(String key) {
    return statements(Piece.Kind.SETTING).stream()
        .flatMap(
            each ->
                each.statement() instanceof Statement.Setting s && s.key().equals(key)
                    ? Stream.of(s.value())
                    : Stream.empty())
        .reduce((earlier, later) -> later)
        .filter(value -> !value.isEmpty());
  }

  /** The statement that gives that value. */
  public Optional<Span> settingSpan(String key) {
    return statements(Piece.Kind.SETTING).stream()
        .filter(each -> each.statement() instanceof Statement.Setting s && s.key().equals(key))
        .map(Placed::span)
        .reduce((earlier, later) -> later);
  }

  /** A function's own attributes, followed by those of the groups it names. */
  public List<Attribute> attributes(Statement.Signature function) {
    return attributes(function.suffix(), function.refs());
  }

  /** Attributes, followed by those of the groups among some names. */
  public List<Attribute> attributes(List<Attribute> own, List<Ref> refs) {
    var all = new ArrayList<>(own);
    for (var ref : refs) {
      if (ref.name().space() == Name.Space.ATTRIBUTES) {
        for (var site : symbols.sites(ref.name())) {
          if (site.statement() instanceof Statement.AttributeGroup group) {
            all.addAll(group.attributes());
          }
        }
      }
    }
    return all;
  }

  private Part part(int index) {
    return new Part(sections.get(index), text.start(firstChunks[index]));
  }

  private Map<Chunk, Integer> indexChunks() {
    var indices = new HashMap<Chunk, Integer>();
    text.chunks().forEach(chunk -> indices.put(chunk, indices.size()));
    return indices;
  }

  private static boolean holds(Section section, Piece.Kind kind) {
    return !section.isFunction()
        && section.chunks().get(0).pieces().stream().anyMatch(piece -> piece.kind() == kind);
  }

  private static int[] sizes(List<Section> sections) {
    return sections.stream().mapToInt(section -> section.chunks().size()).toArray();
  }

  private static List<Section> group(List<Chunk> chunks) {
    var sections = new ArrayList<Section>();
    int start = 0;
    for (int i = 1; i <= chunks.size(); i++) {
      if (i == chunks.size() || chunks.get(i).region() != Piece.Region.BODY) {
        sections.add(new Section(chunks.subList(start, i)));
        start = i;
      }
    }
    return sections;
  }
}
