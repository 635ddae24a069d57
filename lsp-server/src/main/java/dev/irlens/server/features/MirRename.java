package dev.irlens.server.features;

import static java.util.Objects.requireNonNull;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Edit;
import dev.irlens.model.mir.Mention;
import dev.irlens.model.mir.MirFunction;
import dev.irlens.model.mir.MirHeader;
import dev.irlens.model.mir.RegisterSuffix;
import dev.irlens.server.schedule.View;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Gives a register, a block or an entry of a list another number or name. */
final class MirRename {
  private final View view;
  private final MirFunction function;

  MirRename(View view, MirFunction function) {
    this.view = view;
    this.function = function;
  }

  static void requireReadable(MirFunction function) {
    if (!function.header().isReadable()) {
      throw new Refused(
          "The YAML of "
              + function.irName()
              + " cannot be read, so a use might be missed. Mend that first.");
    }
  }

  List<Edit> edits(Mention mention, String wanted) {
    requireReadable(function);
    var kind = mention.kind();
    var id = wanted.replaceFirst("^%?(?:" + Pattern.quote(kind.prefix().substring(1)) + ")?", "");
    boolean isNumber = id.matches("0|[1-9]\\d{0,8}");
    var all = function.mentionsOf(mention);
    if (id.equals(mention.id())) {
      return List.of();
    } else if (mention.irName() != null) {
      throw new Refused(mention.title() + " is not defined in the IR.");
    } else if (function.mentions().stream()
        .anyMatch(each -> each.kind() == kind && each.id().equals(id))) {
      throw new Refused(kind.prefix() + id + " is in use in this function.");
    } else if (isNumber) {
      return all.stream().map(each -> new Edit(each.idSpan(), id)).toList();
    }
    return kind == Mention.Kind.REGISTER ? naming(all, id) : inIr(all, id);
  }

  /** The lists take numbers only, so the register's class moves from its entry to the body. */
  private List<Edit> naming(List<Mention> all, String name) {
    if (!name.matches("[A-Za-z_]\\w*") || name.matches("bb|stack|const|subreg|ir")) {
      throw new Refused(
          "A register has a number, or a name of letters, digits and underscores that is no word of machine IR.");
    }
    var entry = function.header().entryOf(all.get(0)).orElse(null);
    var inBody = all.stream().filter(each -> function.bodySpan().contains(each.span())).toList();
    boolean onlyAClass =
        entry == null || Set.of("id", "class").containsAll(entry.fields().keySet());
    if (!onlyAClass || inBody.isEmpty() || inBody.size() + (entry == null ? 0 : 1) < all.size()) {
      throw new Refused(
          "The lists above the body say more of "
              + all.get(0).title()
              + " than its class, and they take numbers only.");
    }
    var edits = new ArrayList<Edit>();
    inBody.forEach(each -> edits.add(new Edit(each.idSpan(), name)));
    if (entry != null) {
      edits.add(Edit.delete(lineOf(entry)));
      var file = requireNonNull(view.snapshot().mir());
      var first = RegisterSuffix.of(file, inBody.get(0));
      if (first.registerClass().isEmpty()) {
        edits.add(Edit.insert(first.classAt(), ":" + entry.fields().getOrDefault("class", "_")));
      }
    }
    return edits;
  }

  private Span lineOf(MirHeader.Entry entry) {
    var text = view.snapshot().text();
    int first = text.position(entry.span().start()).line();
    var lines =
        new Span(
            text.lineStart(first), text.lineStart(text.position(entry.span().end()).line() + 1));
    if (!view.snapshot().written(lines).matches("\\s*-\\s*\\{[^{}]*}\\s*")) {
      throw new Refused(
          "Take the register out of the list registers first, which takes numbers only.");
    }
    return lines;
  }

  /** A block or a stack object has the name of its block or alloca in the IR. */
  private List<Edit> inIr(List<Mention> all, String name) {
    var places = new ArrayList<>(all.stream().map(Mention::span).toList());
    function.header().entryOf(all.get(0)).ifPresent(entry -> places.add(entry.span()));
    var links = new IrLinks(view.snapshot());
    var referent =
        function.mentions().stream()
            .filter(
                each ->
                    each.kind() == Mention.Kind.IR_BLOCK || each.kind() == Mention.Kind.IR_VALUE)
            .filter(each -> places.stream().anyMatch(place -> place.contains(each.span())))
            .findFirst()
            .flatMap(each -> links.referent(function, each))
            .orElseThrow(
                () ->
                    new Refused(
                        all.get(0).title()
                            + " has no name in the IR, and can only be given another number."));
    return links.rename(
        view.history(), referent, name.replaceFirst("^" + all.get(0).id() + "\\.", ""));
  }
}
