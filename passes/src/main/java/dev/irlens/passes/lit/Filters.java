package dev.irlens.passes.lit;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The small built-in commands that print text, as GNU's do in the C locale. */
final class Filters {
  private static final Pattern ESCAPE =
      Pattern.compile("\\\\(?:x(\\p{XDigit}{2})|([0-3]?[0-7]{1,2})|([abfnrtv\\\\]))");
  private static final Pattern NUMBER = Pattern.compile("[ \\t]*(-?(?:\\d+\\.?\\d*|\\.\\d+))");
  private static final Pattern WORD = Pattern.compile("\\S+");
  private static final Pattern SET_PART = Pattern.compile("(?s)\\[:(\\w+):]|(.)-(.)|.");

  private Filters() {}

  static int cat(Call call) throws IOException {
    for (var name : call.options("").inputs()) {
      call.print(call.read(name));
    }
    return 0;
  }

  static int echo(Call call) {
    int first = 0;
    while (first < call.arguments.size() && call.arguments.get(first).matches("-[en]+")) {
      first++;
    }
    var flags = String.join("", call.arguments.subList(0, first));
    var text = Call.bytesOf(String.join(" ", call.arguments.subList(first, call.arguments.size())));
    call.print(flags.contains("e") ? unescaped(text) : text);
    call.print(flags.contains("n") ? "" : "\n");
    return 0;
  }

  static int head(Call call) throws IOException {
    var options = counted(call);
    var count = count(options);
    var text = call.readOnly(options);
    int number = Math.abs(Integer.parseInt(count));
    int units = count.startsWith("-") ? size(text, options) - number : number;
    call.print(text.substring(0, offset(text, units, options)));
    return 0;
  }

  static int tail(Call call) throws IOException {
    var options = counted(call);
    var count = count(options);
    var text = call.readOnly(options);
    int number = Math.abs(Integer.parseInt(count));
    int units = count.startsWith("+") ? number - 1 : size(text, options) - number;
    call.print(text.substring(offset(text, units, options)));
    return 0;
  }

  static int sort(Call call) throws IOException {
    var options = call.options("bfnrsu");
    var lines = new ArrayList<String>();
    for (var name : options.inputs()) {
      lines.addAll(Call.lines(call.read(name)));
    }
    boolean trims = options.has('b');
    boolean folds = options.has('f');
    Comparator<String> byKey =
        options.has('n')
            ? Comparator.comparing(Filters::numberAtStart)
            : Comparator.comparing(
                line -> {
                  var key = trims ? line.replaceFirst("^[ \\t]+", "") : line;
                  return folds ? Ascii.toUpperCase(key) : key;
                });
    boolean stable = options.has('s') || options.has('u');
    var order = stable ? byKey : byKey.thenComparing(Comparator.naturalOrder());
    lines.sort(options.has('r') ? order.reversed() : order);
    boolean unique = options.has('u');
    for (int i = 0; i < lines.size(); i++) {
      if (!unique || i == 0 || byKey.compare(lines.get(i - 1), lines.get(i)) != 0) {
        call.printLine(lines.get(i));
      }
    }
    return 0;
  }

  static int uniq(Call call) throws IOException {
    var options = call.options("cdu");
    var lines = Call.lines(call.readOnly(options));
    int start = 0;
    for (int end = 1; end <= lines.size(); end++) {
      if (end < lines.size() && lines.get(end).equals(lines.get(start))) {
        continue;
      }
      if (!options.has(end - start == 1 ? 'd' : 'u')) {
        call.print(options.has('c') ? String.format(Locale.ROOT, "%7d ", end - start) : "");
        call.printLine(lines.get(start));
      }
      start = end;
    }
    return 0;
  }

  /** How several counts are aligned depends on the system and on where the input comes from. */
  static int wc(Call call) throws IOException {
    var options = call.options("lwc");
    var text = call.readOnly(options);
    boolean all = !options.has('l') && !options.has('w') && !options.has('c');
    var counts = new ArrayList<Long>();
    if (all || options.has('l')) {
      counts.add(text.chars().filter(each -> each == '\n').count());
    }
    if (all || options.has('w')) {
      counts.add(WORD.matcher(text).results().count());
    }
    if (all || options.has('c')) {
      counts.add((long) text.length());
    }
    var format = counts.size() == 1 ? "%d" : "%7d";
    var words = new ArrayList<String>();
    counts.forEach(count -> words.add(String.format(Locale.ROOT, format, count)));
    options.operands().forEach(name -> words.add(Call.bytesOf(name)));
    call.printLine(String.join(" ", words));
    return 0;
  }

  static int cut(Call call) throws IOException {
    var options = call.options("b:c:d:f:");
    var fields = options.value('f');
    var list = requireNonNullElse(options.value(options.has('b') ? 'b' : 'c'), "");
    var wanted = positions(requireNonNullElse(fields, list), options);
    var delimiter = fields == null ? "" : requireNonNullElse(options.value('d'), "\t");
    for (var line : Call.lines(call.readOnly(options))) {
      var parts = line.split(delimiter.isEmpty() ? "" : Pattern.quote(delimiter), -1);
      var kept = new ArrayList<String>();
      for (int i = 0; i < parts.length; i++) {
        if (wanted.test(i + 1)) {
          kept.add(parts[i]);
        }
      }
      call.printLine(line.contains(delimiter) ? String.join(delimiter, kept) : line);
    }
    return 0;
  }

  static int tr(Call call) throws IOException {
    var options = call.options("d");
    boolean deletes = options.has('d');
    var sets = options.operands().stream().map(set -> members(set, options)).toList();
    if (sets.size() != (deletes ? 1 : 2) || sets.contains("")) {
      throw options.unknown("these operands");
    }
    var from = sets.get(0);
    var to = sets.get(sets.size() - 1);
    var out = new StringBuilder();
    for (char c : call.read("-").toCharArray()) {
      int at = from.lastIndexOf(c);
      if (at < 0 || !deletes) {
        out.append(at < 0 ? c : to.charAt(Math.min(at, to.length() - 1)));
      }
    }
    call.print(out);
    return 0;
  }

  private static String members(String set, Options options) {
    if (set.matches("(?s).*\\[(=.=|.\\*\\d*)].*")) {
      throw options.unknown(set);
    }
    var members = new StringBuilder();
    for (var part : SET_PART.matcher(unescaped(Call.bytesOf(set))).results().toList()) {
      var regex = part.group(1) == null ? null : Pattern.compile(PosixRegex.named(part.group(1)));
      var text = part.group();
      for (char c = 0; c < 256; c++) {
        if (regex != null
            ? regex.matcher(String.valueOf(c)).matches()
            : text.charAt(0) <= c && c <= text.charAt(text.length() - 1)) {
          members.append(c);
        }
      }
    }
    return members.toString();
  }

  private static IntPredicate positions(String list, Options options) {
    IntPredicate wanted = position -> false;
    var ranges = list.split(",", -1);
    for (var range : ranges) {
      if (ranges.length > 100 || !range.matches("\\d{1,9}(-\\d{0,9})?|-\\d{1,9}")) {
        throw options.unknown("the list '" + list + "'");
      }
      var ends = range.split("-", -1);
      var last = ends[ends.length - 1];
      int from = ends[0].isEmpty() ? 1 : Integer.parseInt(ends[0]);
      int to = last.isEmpty() ? Integer.MAX_VALUE : Integer.parseInt(last);
      wanted = wanted.or(position -> from <= position && position <= to);
    }
    return wanted;
  }

  private static String unescaped(String text) {
    return ESCAPE
        .matcher(text)
        .replaceAll(
            found -> {
              int code;
              if (found.group(3) != null) {
                code = "\007\b\f\n\r\t\013\\".charAt("abfnrtv\\".indexOf(found.group(3)));
              } else if (found.group(1) != null) {
                code = Integer.parseInt(found.group(1), 16);
              } else {
                code = Integer.parseInt(found.group(2), 8);
              }
              return Matcher.quoteReplacement(String.valueOf((char) code));
            });
  }

  private static BigDecimal numberAtStart(String line) {
    var number = NUMBER.matcher(line);
    return number.lookingAt() ? new BigDecimal(number.group(1)) : BigDecimal.ZERO;
  }

  /** A first argument such as {@code -3} is short for {@code -n 3}. */
  private static Options counted(Call call) {
    List<String> arguments = new ArrayList<>(call.arguments);
    if (!arguments.isEmpty()) {
      arguments.set(0, arguments.get(0).replaceFirst("^-(?=\\d+$)", "-n"));
    }
    return new Options(call.name, arguments, "n:c:", Map.of("lines", 'n', "bytes", 'c'));
  }

  private static String count(Options options) {
    var count = requireNonNullElse(options.value(options.has('c') ? 'c' : 'n'), "10");
    if (!count.matches("[+-]?\\d{1,9}")) {
      throw options.unknown("the count " + count);
    }
    return count;
  }

  private static int size(String text, Options options) {
    return options.has('c') ? text.length() : Call.lines(text).size();
  }

  /** Where so many lines or bytes end. */
  private static int offset(String text, int units, Options options) {
    if (options.has('c')) {
      return Math.max(0, Math.min(units, text.length()));
    }
    int at = 0;
    for (int i = 0; i < units && at < text.length(); i++) {
      int end = text.indexOf('\n', at);
      at = end < 0 ? text.length() : end + 1;
    }
    return at;
  }
}
