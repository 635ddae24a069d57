package dev.irlens.server.features;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Edit;
import dev.irlens.model.document.History;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.ir.Attribute;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Quoted;
import dev.irlens.model.ir.Statement;
import dev.irlens.passes.checks.SymbolMentions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Renames what a name stands for, leaving the meaning of the module as it is. */
public final class Rename {
  /** LLVM and its back ends find named metadata of these families by name. */
  private static final Pattern RESERVED_METADATA =
      Pattern.compile(
          "(llvm|nvvm|nvvmir|amdgpu|opencl|spirv|dx|hlsl|wasm|cfi|clang|swift|omp_offload)\\..*|aliases|symvers");

  private Rename() {}

  /**
   * What would be renamed at the cursor.
   *
   * @param edited the part of the token that the user edits
   */
  public record Subject(Span token, Span edited) {}

  public static Optional<Subject> prepare(Snapshot snapshot, int offset) {
    var variable = CheckNames.at(snapshot, offset).orElse(null);
    if (variable != null) {
      return Optional.of(new Subject(variable.mention().span(), variable.mention().span()));
    }
    return Referent.at(snapshot, offset)
        .map(
            named -> {
              var span = named.span();
              return new Subject(
                  span,
                  snapshot.text().slice(span).endsWith(":")
                      ? new Span(span.start(), span.end() - 1)
                      : new Span(span.start() + 1, span.end()));
            });
  }

  /**
   * The edits that give another name to what is named at the offset.
   *
   * @throws Refused if a use would come to mean something else, or might
   */
  public static List<Edit> edits(Snapshot snapshot, History history, int offset, String wanted) {
    var variable = CheckNames.at(snapshot, offset).orElse(null);
    if (variable != null) {
      return variable.renaming(wanted.strip());
    }
    var named =
        Referent.at(snapshot, offset).orElseThrow(() -> new Refused("There is no name here."));
    var old = named.referent().name();
    var name = parse(old, wanted.strip());
    if (name.equals(old)) {
      return List.of();
    } else if (!(named.referent() instanceof Referent.InFunction inner)) {
      return inModule(snapshot, old, name);
    } else if (inner.body().local(name) != null) {
      throw new Refused(name + " is already defined in this function.");
    } else if (isAwaited(snapshot, inner, name)) {
      throw wouldCapture(old, name);
    } else {
      return new Numbering(snapshot, history, inner.function()).rename(named.span(), old, name);
    }
  }

  private static boolean isAwaited(Snapshot snapshot, Referent.InFunction inner, Name name) {
    var uses = new ArrayList<>(inner.body().unresolved());
    uses.addAll(Referent.blockAddresses(snapshot, inner.function()));
    return uses.stream().anyMatch(ref -> ref.name().equals(name));
  }

  private static List<Edit> inModule(Snapshot snapshot, Name old, Name name) {
    if (snapshot.symbols().defines(name)) {
      throw new Refused(name + " is already defined.");
    } else if (isReserved(old) || isReserved(name)) {
      throw new Refused(
          "The name %s has a meaning to LLVM, so renaming would change the module."
              .formatted(isReserved(old) ? old : name));
    } else if (!new Referent.InModule(name).occurrences(snapshot).isEmpty()) {
      throw wouldCapture(old, name);
    }
    var edits = new ArrayList<Edit>();
    for (var each : new Referent.InModule(old).occurrences(snapshot)) {
      edits.add(new Edit(each.span(), name.toString()));
    }
    if (old.space() == Name.Space.GLOBAL) {
      edits.addAll(SymbolMentions.renaming(snapshot, old, name));
    }
    if (old.space() == Name.Space.GLOBAL && old.isNumbered()) {
      edits.addAll(closeGap(snapshot, old));
    }
    if (old.space() == Name.Space.GLOBAL || old.space() == Name.Space.COMDAT) {
      // A bare "comdat" means the one named like its global, which no longer holds.
      var comdat =
          old.space() == Name.Space.COMDAT ? name : new Name(Name.Space.COMDAT, old.spelling());
      snapshot
          .definition(new Name(Name.Space.GLOBAL, old.spelling()))
          .ifPresent(
              placed ->
                  qualifiers(placed.statement()).stream()
                      .filter(each -> each.key().equals("comdat") && each.value() == null)
                      .forEach(
                          each ->
                              edits.add(
                                  Edit.insert(
                                      each.span().end() + placed.base(), "(" + comdat + ")"))));
    }
    return edits;
  }

  /** Older LLVM versions want globals numbered without a gap, so those after one move down. */
  private static List<Edit> closeGap(Snapshot snapshot, Name freed) {
    if (snapshot.symbols().defines(Name.plain(Name.Space.GLOBAL, ""))) {
      throw new Refused(
          "Naming " + freed + " would move the unwritten number of @\"\". Name that first.");
    }
    var edits = new ArrayList<Edit>();
    for (var placed : snapshot.statements().toList()) {
      for (var ref : placed.statement().refs()) {
        var name = ref.name();
        if (name.space() != Name.Space.GLOBAL
            || !name.isNumbered()
            || name.number() < freed.number()) {
          continue;
        }
        int definitions = snapshot.symbols().sites(name).size();
        if (definitions != 1) {
          throw new Refused(
              "Naming %s changes the numbers after it, and %s is %s. Mend that first."
                  .formatted(
                      freed, name, definitions == 0 ? "not defined" : "defined more than once"));
        } else if (!name.equals(freed)) {
          edits.add(new Edit(placed.span(ref), "@" + (name.number() - 1)));
        }
      }
    }
    return edits;
  }

  private static boolean isReserved(Name name) {
    return name.isIntrinsic()
        || (name.space() == Name.Space.METADATA
            && RESERVED_METADATA.matcher(Quoted.text('"' + name.spelling() + '"')).matches());
  }

  private static Refused wouldCapture(Name old, Name name) {
    return new Refused(
        "%s is used but not defined, and those uses would come to mean %s.".formatted(name, old));
  }

  private static Name parse(Name old, String wanted) {
    var space = old.space();
    var bare = wanted.startsWith(String.valueOf(space.sigil())) ? wanted.substring(1) : wanted;
    boolean number = bare.matches("\\d{1,9}");
    boolean onlyNumbers =
        space == Name.Space.ATTRIBUTES
            || space == Name.Space.SUMMARY
            || (space == Name.Space.METADATA && old.isNumbered());
    if (bare.isEmpty() || bare.equals("\"\"")) {
      throw new Refused("A name cannot be empty.");
    } else if (onlyNumbers != number && !bare.equals(old.spelling())) {
      throw new Refused(
          onlyNumbers
              ? old + " can only be given another number."
              : "LLVM gives out numbers in order, so choose a name.");
    } else if (space == Name.Space.METADATA && !number && !bare.matches("[a-zA-Z$._-][\\w$.-]*")) {
      throw new Refused("The name of metadata has letters, digits, dots and dashes only.");
    }
    return number || bare.matches("\"[^\"]+\"")
        ? Name.written(space, bare)
        : Name.plain(space, bare);
  }

  private static List<Attribute> qualifiers(Statement statement) {
    return statement instanceof Statement.Signature header
        ? header.suffix()
        : statement instanceof Statement.Global global ? global.attributes() : List.of();
  }
}
