package dev.irlens.model.debug;

import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;

/** What debug information says of a type. Sizes and offsets are in bits, as there. */
final class DebugTypes {
  /** Ends the search where, in a broken text, a type holds itself. */
  private static final int DEEPEST = 24;

  /** A member of a future counts as a cause from this part of it on. */
  private static final int SHARE = 4;

  private DebugTypes() {}

  static long bits(Node type) {
    return plain(type).number("size");
  }

  /** The bits of an array's innermost element; 0 for any other type. */
  static long elementBits(Node type) {
    var plain = plain(type);
    return isArray(plain) ? bits(plain.node("baseType")) : 0;
  }

  /** How the source would write a run of a type's bits: {@code [2].x}. Empty where none fits. */
  static String partOf(Node type, long offset, long size) {
    var path = new StringBuilder();
    var at = plain(type);
    long rest = offset;
    for (int depth = 0; depth < DEEPEST && size < bits(at); depth++) {
      if (isArray(at) && elementBits(at) > 0) {
        long element = elementBits(at);
        if (rest % element + size > element) {
          break;
        }
        path.append(indices(at, rest / element));
        rest %= element;
        at = plain(at.node("baseType"));
      } else {
        var member = memberHolding(at, rest, size);
        if (!member.exists()) {
          break;
        }
        path.append(member.text("name").isEmpty() ? "" : "." + member.text("name"));
        rest -= member.number("offset");
        at = plain(member.node("baseType"));
      }
    }
    return path.toString();
  }

  /** The variables that take much of a Rust future, also through those that it awaits or wraps. */
  static List<Variable.Member> largeMembersOfFuture(Node type) {
    var found = new LinkedHashSet<Variable.Member>();
    var seen = new HashSet<Node>();
    var pending = new ArrayDeque<>(List.of(plain(type)));
    while (!pending.isEmpty()) {
      var composite = pending.pop();
      if (!composite.is("DICompositeType") || !seen.add(composite)) {
        continue;
      }
      for (var member : composite.node("elements").children()) {
        var inner = member.is("DICompositeType") ? member : plain(member.node("baseType"));
        if (bits(inner) * SHARE < bits(type) || bits(inner) == 0) {
          continue;
        }
        pending.add(inner);
        var name = member.text("name");
        if (isFuture(composite.node("scope")) && !name.matches("\\d*|__.*") && !isFuture(inner)) {
          found.add(new Variable.Member(name, bits(inner) / Byte.SIZE));
        }
      }
    }
    return List.copyOf(found);
  }

  private static boolean isFuture(Node type) {
    return type.is("DICompositeType") && type.text("name").startsWith("{async_");
  }

  private static Node memberHolding(Node composite, long offset, long size) {
    // The members of a union all hold the same bits.
    var members =
        composite.text("tag").equals("DW_TAG_union_type")
            ? List.<Node>of()
            : composite.node("elements").children();
    for (var member : members) {
      long start = member.number("offset");
      boolean stored =
          member.text("tag").matches("DW_TAG_(member|inheritance)")
              && !member.text("flags").contains("Static");
      long length =
          member.number("size") > 0 ? member.number("size") : bits(member.node("baseType"));
      if (stored && start <= offset && offset + size <= start + length) {
        return member;
      }
    }
    return Node.NONE;
  }

  private static String indices(Node array, long flat) {
    var ranges = array.node("elements").children();
    var text = new StringBuilder();
    long rest = flat;
    for (int i = ranges.size() - 1; i > 0; i--) {
      long count = Math.max(1, ranges.get(i).number("count"));
      text.insert(0, "[" + rest % count + "]");
      rest /= count;
    }
    return "[" + rest + "]" + text;
  }

  private static boolean isArray(Node type) {
    return type.text("tag").equals("DW_TAG_array_type");
  }

  /** Without typedefs and qualifiers. */
  private static Node plain(Node type) {
    var at = type;
    for (int depth = 0;
        depth < DEEPEST
            && at.text("tag").matches("DW_TAG_(typedef|(const|volatile|restrict|atomic)_type)");
        depth++) {
      at = at.node("baseType");
    }
    return at;
  }
}
