package dev.irlens.tests;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;

/**
 * One random edit to clang's numbered output, and the same edit to a copy in which everything has a
 * name. It works on lines by patterns, and shares nothing with the product.
 */
final class TwinEdit {
  enum Kind {
    INSTRUCTION,
    UNNUMBERED_INSTRUCTION,
    INSTRUCTION_AND_USE,
    COPY,
    MOVE,
    DELETE,
    BLOCK,
    PARAMETER
  }

  /** Text in place of a range of the numbered module. */
  record Change(int start, int end, String text) {}

  private static final Pattern DEFINITION = Pattern.compile("^(?:  %(\\d+) = |(\\d+):)");
  private static final Pattern INTEGER =
      Pattern.compile(
          "^  %(\\d+) = (?:load|phi|add|sub|mul|xor|(?:tail )?call)(?: n[su]w)* i32[ ,]");
  private static final Pattern PLAIN_INSTRUCTION =
      Pattern.compile("^  (?:%\\d+ = (?!phi)|store |(?:tail )?call )");

  final Kind kind;
  final List<Change> changes = new ArrayList<>();

  /** The line on which the edited function starts. */
  final int header;

  private final Random random;
  private final List<String> numbered;
  private final List<String> named;
  private final int line;

  TwinEdit(String module, Random random) {
    this(module.lines().toList(), module.lines().map(TwinEdit::withNames).toList(), -1, random);
  }

  /** A further edit to the same function. */
  TwinEdit next() {
    return new TwinEdit(numbered, named, header, random);
  }

  private TwinEdit(List<String> text, List<String> twin, int function, Random random) {
    this.random = random;
    numbered = new ArrayList<>(text);
    named = new ArrayList<>(twin);
    kind = Kind.values()[random.nextInt(Kind.values().length)];
    line = anyLine(function);
    header = above(line, "define .*");
    int number = anyNumber();
    var fresh = "new" + random.nextInt(Integer.MAX_VALUE);
    int operand = anyOperand();
    var product = "mul i32 " + resultOf(numbered, operand) + ", 100";
    var defined = "  %" + number + " = " + product;
    var twinDefined = "  %" + fresh + " = mul i32 " + resultOf(named, operand) + ", 100";
    var store = "\n  store volatile i32 %%%s, ptr null";
    switch (kind) {
      case INSTRUCTION -> insert(line, defined, twinDefined);
      case UNNUMBERED_INSTRUCTION -> insert(line, "  " + product, twinDefined);
      case INSTRUCTION_AND_USE ->
          insert(line, defined + store.formatted(number), twinDefined + store.formatted(fresh));
      case COPY ->
          insert(
              laterInBlock(),
              numbered.get(line),
              named.get(line).replaceFirst("^  %\\w+ =", "  %" + fresh + " ="));
      case MOVE -> move();
      case DELETE -> delete(line);
      case BLOCK ->
          insert(
              below(line, "\\d+:.*|\\}"), number + ":\n  unreachable", fresh + ":\n  unreachable");
      case PARAMETER -> addParameter(fresh);
    }
  }

  String numbered() {
    return String.join("\n", numbered) + "\n";
  }

  String named() {
    return String.join("\n", named) + "\n";
  }

  /** The entry block's label goes on the header's line, so that both texts have the same lines. */
  private static String withNames(String line) {
    var renamed = line.replaceAll("%(\\d+)", "%v$1").replaceFirst("^(\\d+):", "v$1:");
    return line.startsWith("define ") ? renamed + " v" + parameterCount(line) + ":" : renamed;
  }

  private static long parameterCount(String header) {
    return header.chars().filter(c -> c == '%').count();
  }

  /** An instruction that is no phi. New lines may also go before the terminator. */
  private int anyLine(int function) {
    boolean inserts = kind.compareTo(Kind.INSTRUCTION_AND_USE) <= 0;
    while (true) {
      int candidate =
          function < 0
              ? random.nextInt(numbered.size())
              : random.nextInt(function, below(function, "\\}"));
      var text = numbered.get(candidate);
      if (PLAIN_INSTRUCTION.matcher(text).find() || (inserts && text.matches("  (br|ret) .*"))) {
        return candidate;
      }
    }
  }

  /** Mostly the number that is due, which the next definition has. */
  private int anyNumber() {
    int due = (int) parameterCount(numbered.get(header)) + 1;
    int end = kind == Kind.BLOCK ? below(line, "\\d+:.*|\\}") : line;
    for (var text : numbered.subList(header, end)) {
      due += DEFINITION.matcher(text).find() ? 1 : 0;
    }
    return random.nextInt(3) > 0 ? due : random.nextInt(2 * due);
  }

  /** The line of an integer earlier in the block, or -1 for a constant. */
  private int anyOperand() {
    var operands = new ArrayList<>(List.of(-1));
    for (int i = above(line, "\\d+:.*|define .*"); i < line; i++) {
      if (INTEGER.matcher(numbered.get(i)).find()) {
        operands.add(i);
      }
    }
    return operands.get(random.nextInt(operands.size()));
  }

  private static String resultOf(List<String> lines, int at) {
    return at < 0 ? "7" : lines.get(at).strip().split(" ", 2)[0];
  }

  private int laterInBlock() {
    return line
        + 1
        + random.nextInt(below(line, "  (br|ret|switch|indirectbr|unreachable)\\b.*") - line);
  }

  private void move() {
    int place = laterInBlock() - 1;
    var text = numbered.get(line);
    var twin = named.get(line);
    delete(line);
    insert(Math.min(place, line + 1), text, twin);
  }

  private void addParameter(String fresh) {
    var text = numbered.get(header);
    int column = text.indexOf(')', text.lastIndexOf('%'));
    var added = ", i32 %" + parameterCount(text);
    changes.add(new Change(offset(header) + column, offset(header) + column, added));
    numbered.set(header, text.substring(0, column) + added + text.substring(column));
    named.set(header, named.get(header).replaceFirst("(%\\w+)\\)", "$1, i32 %" + fresh + ")"));
  }

  private void insert(int at, String text, String twin) {
    // As it is typed: after the end of the line before.
    changes.add(new Change(offset(at) - 1, offset(at) - 1, "\n" + text));
    numbered.addAll(at, text.lines().toList());
    named.addAll(at, twin.lines().toList());
  }

  private void delete(int at) {
    changes.add(new Change(offset(at), offset(at + 1), ""));
    numbered.remove(at);
    named.remove(at);
  }

  private int offset(int at) {
    return numbered.subList(0, at).stream().mapToInt(each -> each.length() + 1).sum();
  }

  private int above(int from, String pattern) {
    return numbered.get(from).matches(pattern) ? from : above(from - 1, pattern);
  }

  private int below(int from, String pattern) {
    return numbered.get(from).matches(pattern) ? from : below(from + 1, pattern);
  }
}
