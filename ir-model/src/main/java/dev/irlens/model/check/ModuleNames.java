package dev.irlens.model.check;

import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Memo;
import dev.irlens.model.document.Section;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.document.Symbols;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Ref;
import dev.irlens.model.ir.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Undefined and repeated globals, types, comdats and metadata. */
final class ModuleNames {
  private static final Memo<Missing> MISSING =
      new Memo<>(Memo.Basis.NAMES, (section, snapshot) -> missing(section, snapshot.symbols()));

  private record Missing(List<Ref> uses, List<Name> unread) {}

  private ModuleNames() {}

  static void check(Snapshot snapshot, Consumer<Diagnostic> report) {
    var symbols = snapshot.symbols();
    var uses = new LinkedHashMap<Name, List<Span>>();
    var unread = new HashSet<Name>();
    snapshot.forEachFound(
        MISSING,
        (part, missing) -> {
          missing.uses.forEach(
              ref ->
                  uses.computeIfAbsent(ref.name(), none -> new ArrayList<>())
                      .add(ref.span().shift(part.start())));
          unread.addAll(missing.unread);
        });
    uses.keySet().removeAll(unread);
    boolean few = uses.size() <= Undefined.MOST_SUGGESTIONS;
    uses.forEach(
        (name, spans) ->
            report.accept(
                Undefined.error(name, spans, few ? symbols.names(name.space()) : Stream.empty())));
    for (var name : symbols.repeated()) {
      if (!mayRepeat(name)) {
        var all = snapshot.definitions(name);
        all.stream()
            .skip(1)
            .forEach(
                again ->
                    report.accept(
                        Diagnostic.error(
                                Code.REDEFINED, again.nameSpan(), name + " is already defined.")
                            .withRelated(all.get(0).nameSpan(), "First defined here.")));
      }
    }
  }

  private static Optional<Missing> missing(Section section, Symbols symbols) {
    var uses = new ArrayList<Ref>();
    var unread = new ArrayList<Name>();
    section.forEachStatement(
        chunk -> chunk.mentionsModuleNames() || chunk.isBroken(),
        (statement, base) -> {
          for (var ref : statement.refs()) {
            var name = ref.name();
            if (statement instanceof Statement.Broken) {
              unread.add(
                  name.space() == Name.Space.LOCAL
                      ? new Name(Name.Space.TYPE, name.spelling())
                      : name);
            } else if (ref.role() == Ref.Role.USE
                && needsDefinition(name)
                && !symbols.defines(name)
                && !takesUnnamed(name, symbols)) {
              uses.add(new Ref(name, ref.role(), base + ref.start(), base + ref.end()));
            }
          }
        });
    return uses.isEmpty() && unread.isEmpty()
        ? Optional.empty()
        : Optional.of(new Missing(List.copyOf(uses), List.copyOf(unread)));
  }

  /** LLVM declares intrinsics by itself, and takes an unknown attribute group for an empty one. */
  private static boolean needsDefinition(Name name) {
    return switch (name.space()) {
      case LOCAL, ATTRIBUTES, SUMMARY -> false;
      case GLOBAL -> !name.isIntrinsic();
      case TYPE, COMDAT, METADATA -> true;
    };
  }

  /** A global written {@code @""} gets a number, which only LLVM counts. */
  private static boolean takesUnnamed(Name name, Symbols symbols) {
    return name.isNumbered() && symbols.defines(Name.plain(name.space(), ""));
  }

  private static boolean mayRepeat(Name name) {
    return name.isEmpty()
        || name.space() == Name.Space.ATTRIBUTES
        || name.space() == Name.Space.SUMMARY
        || (name.space() == Name.Space.METADATA && !name.isNumbered());
  }
}
