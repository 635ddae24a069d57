package dev.irlens.passes.parts;

import com.google.common.base.Suppliers;
import dev.irlens.model.ir.Name;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** One thing at the top level of a module that LLVM has printed. */
public final class Entity {
  private static final Pattern CALL =
      Pattern.compile("  (?:%(?:\"[^\"]*\"|\\S+) = )?(?:\\w*tail )?(?:call|invoke|callbr) ");

  /** A chain is a jump to another function. */
  private static final Pattern INLINE_CALLEE =
      Pattern.compile(" @llvm\\.(?!amdgcn\\.cs\\.chain)[\\w.]+\\(| asm [a-z ]*\"");

  /** What it is. */
  public enum Kind {
    /** A setting or a type, which every part has. */
    COMMON,
    COMDAT,
    /** Or an alias. */
    VARIABLE,
    FUNCTION,
    DECLARATION,
    ATTRIBUTES,
    NAMED_METADATA,
    METADATA
  }

  private final Kind kind;
  private final String name;
  private final String text;
  private final List<String> mentions;
  private final Supplier<Boolean> makesCalls;

  Entity(Kind kind, String text) {
    this.kind = kind;
    this.text = text;
    var names = new LinkedHashSet<String>();
    Mentions.visit(text, (start, end) -> names.add(text.substring(start, end)));
    boolean named = kind != Kind.COMMON && kind != Kind.NAMED_METADATA;
    name = named ? names.iterator().next() : "";
    names.remove(name);
    if (named && firstLine().contains(" comdat")) {
      names.add("$" + name.substring(1));
    }
    mentions = List.copyOf(names);
    makesCalls = Suppliers.memoize(() -> text.lines().anyMatch(Entity::isCall));
  }

  public Kind kind() {
    return kind;
  }

  /** With its sigil. */
  public String name() {
    return name;
  }

  /** The name of a global, as remarks give it. */
  public String symbol() {
    var plain = Name.written(Name.Space.GLOBAL, name.substring(1)).plain();
    return plain.startsWith("\1") ? plain.substring(1) : plain;
  }

  public String text() {
    return text;
  }

  public String firstLine() {
    int end = text.indexOf('\n');
    return end < 0 ? text : text.substring(0, end);
  }

  /** Whether it calls anything but intrinsics and inline assembly. */
  public boolean makesCalls() {
    return makesCalls.get();
  }

  /** How many blocks it has, and calls of anything but intrinsics and inline assembly. */
  public long blocksAndCalls() {
    long later = text.lines().skip(2).filter(Entity::isLabel).count();
    return 1 + later + text.lines().filter(Entity::isCall).count();
  }

  /** The other entities that it names. */
  List<String> mentions() {
    return mentions;
  }

  /** The function with a body that does nothing. A declaration would change its linkage. */
  String hollow() {
    return firstLine() + "\n  unreachable\n}";
  }

  private static boolean isLabel(String line) {
    return !line.isEmpty() && line.charAt(0) != ' ' && line.contains(":");
  }

  private static boolean isCall(String line) {
    return (line.contains("call") || line.contains("invoke"))
        && !callsInline(line)
        && CALL.matcher(line).lookingAt();
  }

  /** Most calls in a kernel are of intrinsics, so the pattern starts where one could be named. */
  private static boolean callsInline(String line) {
    int from = line.contains(" asm ") ? 0 : line.indexOf(" @llvm.");
    return from >= 0 && INLINE_CALLEE.matcher(line).find(from);
  }
}
