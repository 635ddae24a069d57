package dev.irlens.server.features;

import static java.util.Objects.requireNonNull;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Edit;
import dev.irlens.model.document.History;
import dev.irlens.model.document.Part;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.flow.Body;
import dev.irlens.model.ir.Name;
import dev.irlens.model.mir.Mention;
import dev.irlens.model.mir.MirFile;
import dev.irlens.model.mir.MirFunction;
import dev.irlens.passes.checks.SymbolMentions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Ties the names that machine functions take from the embedded module to what they stand for. */
final class IrLinks {
  private static final Pattern BLOCK_ADDRESS =
      Pattern.compile("blockaddress\\(\\s*@(\"[^\"]*\"|[\\w.$-]+)\\s*,\\s*$");
  private static final int LONGEST_BLOCK_ADDRESS = 2048;

  /** It needs no quotes in IR, in machine IR or in YAML. */
  private static final Pattern PLAIN_NAME = Pattern.compile("[A-Za-z_][\\w.]*");

  private final Snapshot snapshot;
  private final MirFile file;

  IrLinks(Snapshot snapshot) {
    this.snapshot = snapshot;
    file = requireNonNull(snapshot.mir());
  }

  Optional<Referent> referent(MirFunction function, Mention mention) {
    var name = mention.irName();
    if (name == null || name.space() != Name.Space.LOCAL) {
      // A function may have metadata of its own, under numbers that the module does not use.
      return Optional.ofNullable(name)
          .filter(each -> each.space() == Name.Space.GLOBAL || snapshot.symbols().defines(each))
          .map(Referent.InModule::new);
    }
    return snapshot
        .function(ownerOf(function, mention))
        .flatMap(
            part -> {
              var body = Body.of(part);
              return Optional.ofNullable(body.local(name))
                  .map(local -> new Referent.InFunction(part, body, local));
            });
  }

  /** Without a module, a function is defined by its own document. */
  Optional<Span> definition(MirFunction function, Mention mention) {
    var referent = referent(function, mention);
    return referent
        .flatMap(each -> each.definitions(snapshot).stream().findFirst())
        .or(
            () ->
                referent
                    .filter(each -> each.name().space() == Name.Space.GLOBAL)
                    .flatMap(each -> file.function(each.name().plain()))
                    .map(MirFunction::nameSpan));
  }

  List<Mention> mentionsOf(Referent referent) {
    var found = new ArrayList<Mention>();
    for (var function : file.functions()) {
      for (var mention : function.mentions()) {
        if (referent.name().equals(mention.irName())
            && (!(referent instanceof Referent.InFunction inner)
                || ownerOf(function, mention).equals(inner.function().name()))) {
          found.add(mention);
        }
      }
    }
    return found;
  }

  /** Whether a machine function counts on the numbers of the unnamed values of a function. */
  boolean namesByNumber(Part function) {
    return file.functions().stream()
        .anyMatch(
            machine ->
                machine.mentions().stream()
                    .filter(
                        each ->
                            each.kind() == Mention.Kind.IR_VALUE
                                || each.kind() == Mention.Kind.IR_BLOCK)
                    .anyMatch(
                        each ->
                            each.isNumbered() && ownerOf(machine, each).equals(function.name())));
  }

  /** Renames it in the module and in the machine functions. */
  List<Edit> rename(History history, Referent referent, String wanted) {
    file.functions().forEach(MirRename::requireReadable);
    var old = referent.name();
    var name = wanted.replaceFirst("^(%ir\\.|%ir-block\\.|[%@!])", "");
    var mentions = mentionsOf(referent);
    boolean shiftsNumbers =
        old.isNumbered()
            && (referent instanceof Referent.InFunction inner
                ? namesByNumber(inner.function())
                : old.space() == Name.Space.GLOBAL);
    if (shiftsNumbers) {
      throw new Refused(
          "Naming " + old + " changes the numbers after it, which the machine IR counts on.");
    } else if (!mentions.isEmpty()
        && old.space() != Name.Space.METADATA
        && !PLAIN_NAME.matcher(name).matches()) {
      throw new Refused(
          "A name that machine IR uses can have letters, digits, dots and underscores only.");
    } else if (!name.equals(old.spelling()) && isTakenByMachineIr(referent, name)) {
      throw new Refused("The machine IR uses that name already.");
    }
    var edits = new ArrayList<Edit>();
    var definition = referent.definitions(snapshot).stream().findFirst();
    if (definition.isPresent()) {
      var written =
          referent.occurrences(snapshot).stream()
              .findFirst()
              .orElseThrow(() -> new Refused(old + " is not written in the IR."));
      edits.addAll(
          new Embedding(snapshot)
              .indented(Rename.edits(snapshot, history, written.span().start() + 1, name)));
    } else if (old.space() == Name.Space.GLOBAL && file.function(old.plain()).isPresent()) {
      edits.addAll(SymbolMentions.renaming(snapshot, old, Name.plain(old.space(), name)));
    } else {
      throw new Refused(old + " is not defined.");
    }
    mentions.forEach(each -> edits.add(new Edit(each.idSpan(), name)));
    return edits;
  }

  private boolean isTakenByMachineIr(Referent referent, String name) {
    return referent instanceof Referent.InModule
        && !mentionsOf(new Referent.InModule(Name.written(referent.name().space(), name)))
            .isEmpty();
  }

  private Name ownerOf(MirFunction function, Mention mention) {
    int start = mention.span().start();
    var address =
        BLOCK_ADDRESS
            .matcher(file.text())
            .region(Math.max(0, start - LONGEST_BLOCK_ADDRESS), start);
    return mention.kind() == Mention.Kind.IR_BLOCK
            && mention.role() == Mention.Role.USE
            && address.find()
        ? Name.written(Name.Space.GLOBAL, address.group(1))
        : function.irName();
  }
}
