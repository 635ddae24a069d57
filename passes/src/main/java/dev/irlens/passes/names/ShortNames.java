package dev.irlens.passes.names;

import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Shortens a demangled name by steps, each of which says more than the one before. */
final class ShortNames {
  private static final Pattern INLINE_NAMESPACE =
      Pattern.compile("::__(?:\\d+|cxx11|ndk1)(?=::)|\\[abi:\\w+]");
  private static final Pattern QUALIFIER = Pattern.compile("(?<![\\w:])(?:\\w++::)++");
  private static final Pattern OPERATOR =
      Pattern.compile("\\boperator(?:<=>|<<=?(?!\\w)|>>=?|[<>]=?|->\\*?|\\(\\))");
  private static final Pattern OUTER_PARAMETERS =
      Pattern.compile("(?<!operator)\\([^()]*+\\)(?: const)?(?=::)");
  private static final Pattern RUST_HASH = Pattern.compile("::h\\p{XDigit}{16}(?= |$)");
  private static final Pattern RUST_ESCAPE =
      Pattern.compile("\\$(\\w{1,7})\\$|\\.\\.|(?<![\\w$])_(?=\\$)");
  private static final Map<String, String> RUST_ESCAPES =
      Map.of("LT", "<", "GT", ">", "LP", "(", "RP", ")", "RF", "&", "BP", "*", "C", ",", "SP", "@");
  private static final String ANONYMOUS = "(anonymous namespace)::";

  private ShortNames() {}

  static String withoutInlineNamespaces(String name) {
    return INLINE_NAMESPACE.matcher(name).replaceAll("");
  }

  /** Rust's older scheme passes for C++'s, so a demangler leaves its escapes in. */
  static String readable(String demangled) {
    if (!RUST_HASH.matcher(demangled).find()) {
      return demangled;
    }
    return RUST_ESCAPE
        .matcher(demangled)
        .replaceAll(found -> Matcher.quoteReplacement(unescape(found)))
        .replace(" .> ", " -> ");
  }

  /** The shortest first, and last all of it. */
  static List<String> steps(String full) {
    var name =
        withoutInlineNamespaces(RUST_HASH.matcher(full).replaceFirst("")).replace(ANONYMOUS, "");
    var withArguments = withShortArguments(withoutResult(name));
    boolean rust = RUST_HASH.matcher(full).find() || name.contains("::<") || !name.contains("(");
    return List.of(
        rust ? withArguments : withoutOuterParameters(withoutTemplates(withArguments)),
        withArguments,
        name,
        full);
  }

  /** The name without its parameters and template arguments, as a user would type it. */
  static String bare(String full) {
    var name = steps(full).get(0);
    int open = masked(name).indexOf('(');
    return open <= 0 ? name : name.substring(0, open);
  }

  /** A function template's name starts with its result. */
  private static String withoutResult(String name) {
    var mask = masked(name);
    int depth = 0;
    int start = 0;
    for (int i = 0; i < mask.length(); i++) {
      char c = mask.charAt(i);
      if (depth == 0 && c == '(' && i > start && !mask.startsWith("decltype", start)) {
        return name.substring(start);
      } else if (depth == 0
          && c == ' '
          && !mask.substring(start, i).contains("operator")
          && !mask.startsWith("decltype (", i - "decltype".length())) {
        start = i + 1;
      }
      depth += nesting(c);
    }
    return name;
  }

  /** Drops the namespaces of what stands in brackets. */
  private static String withShortArguments(String name) {
    var mask = masked(name);
    var out = new StringBuilder();
    int depth = 0;
    int from = 0;
    for (int i = 0; i < mask.length(); i++) {
      int before = depth;
      depth += nesting(mask.charAt(i));
      if (before == 0 && depth > 0) {
        out.append(name, from, i);
        from = i;
      } else if (before > 0 && depth == 0) {
        out.append(QUALIFIER.matcher(name.substring(from, i)).replaceAll(""));
        from = i;
      }
    }
    return out.append(name, from, name.length()).toString();
  }

  private static String withoutTemplates(String name) {
    var mask = masked(name);
    var out = new StringBuilder();
    int depth = 0;
    for (int i = 0; i < mask.length(); i++) {
      depth += mask.charAt(i) == '<' ? 1 : 0;
      if (depth == 0) {
        out.append(name.charAt(i));
      }
      depth -= depth > 0 && mask.charAt(i) == '>' ? 1 : 0;
    }
    return out.toString();
  }

  /** A lambda or a local class is named after the function that it is in, with its parameters. */
  private static String withoutOuterParameters(String name) {
    return OUTER_PARAMETERS.matcher(name).replaceAll("");
  }

  /** Of the same length, with the brackets of operators and arrows hidden. */
  private static String masked(String name) {
    return OPERATOR
        .matcher(name)
        .replaceAll(found -> "operator" + "_".repeat(found.group().length() - "operator".length()))
        .replace("->", "__");
  }

  private static int nesting(char c) {
    if (c == '<' || c == '(') {
      return 1;
    }
    return c == '>' || c == ')' ? -1 : 0;
  }

  private static String unescape(MatchResult escape) {
    var code = escape.group(1);
    if (code == null) {
      return escape.group().equals("..") ? "::" : "";
    }
    return code.matches("u\\p{XDigit}{2,4}")
        ? Character.toString(Integer.parseInt(code.substring(1), 16))
        : RUST_ESCAPES.getOrDefault(code, escape.group());
  }
}
