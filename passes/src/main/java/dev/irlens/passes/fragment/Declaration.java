package dev.irlens.passes.fragment;

import static java.util.Objects.requireNonNull;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Edit;
import dev.irlens.model.document.Part;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.flow.Inst;
import dev.irlens.model.ir.Attribute;
import dev.irlens.model.ir.Operand;
import dev.irlens.model.ir.Type;
import dev.irlens.model.syntax.Token;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;

/**
 * Declares the callee of a call, with all that decides how it is called. What the call only knows
 * of its own values, such as {@code nonnull}, is left out, as other calls need not keep to it.
 */
public final class Declaration {
  /** Calling conventions are an open list, so this has what else may stand before the type. */
  private static final Set<String> OF_THIS_CALL =
      Set.of(
          "fast",
          "nnan",
          "ninf",
          "nsz",
          "arcp",
          "contract",
          "afn",
          "reassoc",
          "align",
          "dereferenceable",
          "dereferenceable_or_null",
          "noalias",
          "nofpclass",
          "nonnull",
          "noundef",
          "range");

  private static final Set<String> PASSING =
      Set.of(
          "alignstack",
          "byref",
          "byval",
          "inalloca",
          "inreg",
          "nest",
          "noext",
          "preallocated",
          "signext",
          "sret",
          "swiftasync",
          "swifterror",
          "swiftself",
          "zeroext");

  /** With these, the alignment is that of the argument's memory, which both sides must agree on. */
  private static final Set<String> IN_MEMORY =
      Set.of("byref", "byval", "inalloca", "preallocated", "sret");

  private final Snapshot snapshot;
  private final Part function;
  private final Inst call;

  private Declaration(Snapshot snapshot, Part function, Inst call) {
    this.snapshot = snapshot;
    this.function = function;
    this.call = call;
  }

  /** Whether the span is the callee of a direct call. */
  public static boolean fits(Part function, Inst inst, Span name) {
    return inst.syntax().callee() != null
        && inst.place(inst.operand(0).valueSpan()).shift(function.start()).equals(name);
  }

  static String of(Snapshot snapshot, Part function, Inst call) {
    return new Declaration(snapshot, function, call).write();
  }

  /** Puts the declaration below the function. */
  public static Edit below(Snapshot snapshot, Part function, Inst call) {
    var text = snapshot.text();
    int end = function.span().end();
    var rest = new Span(end, text.line(text.position(end).line()).end());
    var declaration = text.lineEnd().repeat(2) + of(snapshot, function, call);
    return text.tokens(rest).isEmpty()
        ? Edit.insert(rest.end(), declaration)
        : Edit.insert(end, declaration + text.lineEnd());
  }

  private String write() {
    var syntax = call.syntax();
    var before = new StringJoiner(" ").add("declare");
    var after = new StringBuilder();
    for (var attribute : syntax.attributes()) {
      var key = attribute.key();
      if (key.equals("addrspace")) {
        after.append(' ').append(slice(attribute.span()));
      } else if (attribute.span().end() <= call.operand(0).start()
          && !OF_THIS_CALL.contains(key)
          && !key.startsWith("\"")) {
        before.add(slice(attribute.span()));
      }
    }
    // The verifier allows this on a call only if the callee has it too.
    var all = snapshot.attributes(syntax.attributes(), syntax.refs());
    if (Attribute.find(all, "speculatable").isPresent()) {
      after.append(" speculatable");
    }
    var type = type();
    var parameters = new StringJoiner(", ", "(", ")");
    var arguments = syntax.argumentList();
    for (int i = 0; i < type.parameters().size(); i++) {
      var words = new ArrayList<>(List.of(type.parameters().get(i).toString()));
      if (i < arguments.size()) {
        words.addAll(passing(arguments.get(i)));
      }
      parameters.add(String.join(" ", words));
    }
    if (type.variadic()) {
      parameters.add("...");
    }
    return before + " " + type.result() + " " + syntax.callee() + parameters + after;
  }

  private Type.Callable type() {
    var syntax = call.syntax();
    if (syntax.type() instanceof Type.Callable stated) {
      return stated;
    }
    var types = syntax.argumentList().stream().map(each -> requireNonNull(each.type())).toList();
    return new Type.Callable(requireNonNull(syntax.type()), types, false);
  }

  /** The attributes of an argument that say how it is passed. */
  private List<String> passing(Operand argument) {
    var attributes = words(new Span(argument.start(), argument.valueStart()));
    boolean inMemory = attributes.keySet().stream().anyMatch(IN_MEMORY::contains);
    attributes
        .keySet()
        .removeIf(key -> !PASSING.contains(key) && !(inMemory && key.equals("align")));
    return List.copyOf(attributes.values());
  }

  /** Each word outside brackets, with the text of it and its number or parentheses. */
  private Map<String, String> words(Span span) {
    var words = new LinkedHashMap<String, String>();
    var text = snapshot.text();
    Token word = null;
    int depth = 0;
    for (var token : text.tokens(call.place(span).shift(function.start()))) {
      if (depth == 0 && token.kind() != Token.Kind.INTEGER && !token.is('(')) {
        word = token.kind() == Token.Kind.WORD ? token : null;
      }
      depth += token.nesting();
      if (word != null) {
        words.put(word.text(), text.slice(new Span(word.start(), token.end())));
      }
    }
    return words;
  }

  private String slice(Span span) {
    return snapshot.text().slice(call.place(span).shift(function.start()));
  }
}
