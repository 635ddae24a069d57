package dev.irlens.passes.lit;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import org.jspecify.annotations.Nullable;

/** The built-in {@code grep}. */
final class Grep {
  private static final Map<String, Character> NAMES =
      Map.of(
          "regexp", 'e',
          "extended-regexp", 'E',
          "fixed-strings", 'F',
          "invert-match", 'v',
          "ignore-case", 'i',
          "only-matching", 'o',
          "count", 'c',
          "quiet", 'q',
          "text", 'a');

  private final Call call;
  private final Options options;
  private final List<PosixRegex> patterns = new ArrayList<>();
  private final List<String> files;

  private Grep(Call call) {
    this.call = call;
    options = new Options(call.name, call.arguments, "e:EFGviocqnwxhHam:A:B:C:", NAMES);
    var operands = new ArrayList<>(options.operands());
    if (!options.has('e') && operands.isEmpty()) {
      throw options.unknown("what to search for");
    }
    var sources = options.has('e') ? options.values('e') : List.of(operands.remove(0));
    sources.forEach(source -> patterns.add(compile(source)));
    files = operands.isEmpty() ? List.of("-") : operands;
  }

  static int run(Call call) throws IOException {
    var grep = new Grep(call);
    boolean found = false;
    for (var file : grep.files) {
      found |= grep.search(file);
    }
    return found ? 0 : 1;
  }

  private PosixRegex compile(String source) {
    var syntax = PosixRegex.Syntax.BASIC;
    if (options.has('F') || call.name.equals("fgrep")) {
      syntax = PosixRegex.Syntax.FIXED;
    } else if (options.has('E') || call.name.equals("egrep")) {
      syntax = PosixRegex.Syntax.EXTENDED;
    }
    var regex = PosixRegex.translate(Call.bytesOf(source), syntax);
    if (options.has('x')) {
      regex = "\\A(?:" + regex + ")\\z";
    } else if (options.has('w')) {
      regex = "(?<!\\w)(?:" + regex + ")(?!\\w)";
    }
    return new PosixRegex(regex, options.has('i'));
  }

  private boolean search(String file) throws IOException {
    var text = call.read(file);
    var lines = Call.lines(text);
    var selected = new boolean[lines.size()];
    boolean inverted = options.has('v');
    int most = number('m', Integer.MAX_VALUE);
    int count = 0;
    for (int i = 0; i < lines.size() && count < most; i++) {
      var line = lines.get(i);
      selected[i] = patterns.stream().anyMatch(each -> each.isIn(line, call.budget)) != inverted;
      count += selected[i] ? 1 : 0;
    }
    boolean named = options.has('H') || (files.size() > 1 && !options.has('h'));
    var name = named ? Call.bytesOf(file.equals("-") ? "(standard input)" : file) : null;
    boolean binary = text.indexOf(0) >= 0 && !options.has('a');
    if (options.has('c') && !options.has('q')) {
      call.printLine((name == null ? "" : name + ":") + count);
    } else if (!options.has('q') && !binary) {
      print(lines, selected, name);
    }
    return count > 0;
  }

  private void print(List<String> lines, boolean[] selected, @Nullable String name) {
    int before = number('B', number('C', 0));
    int after = number('A', number('C', 0));
    boolean grouped = options.has('A') || options.has('B') || options.has('C');
    boolean numbered = options.has('n');
    boolean partsOnly = options.has('o');
    int printed = -1;
    for (int i = 0; i < lines.size(); i++) {
      if (!selected[i]) {
        continue;
      }
      int from = Math.max(printed + 1, i - before);
      if (grouped && printed >= 0 && from > printed + 1) {
        call.printLine("--");
      }
      for (int row = from; row <= Math.min(i + after, lines.size() - 1); row++) {
        var mark = selected[row] ? ":" : "-";
        var prefix = (name == null ? "" : name + mark) + (numbered ? (row + 1) + mark : "");
        for (var part : partsOnly ? matchesIn(lines.get(row)) : List.of(lines.get(row))) {
          call.printLine(prefix + part);
        }
        printed = row;
      }
    }
  }

  private List<String> matchesIn(String line) {
    var parts = new ArrayList<String>();
    for (int at = 0; at < line.length(); ) {
      MatchResult best = null;
      for (var pattern : patterns) {
        var found = pattern.find(line, at, call.budget);
        if (found != null
            && (best == null
                || found.start() < best.start()
                || (found.start() == best.start() && found.end() > best.end()))) {
          best = found;
        }
      }
      if (best == null) {
        break;
      } else if (best.end() > best.start()) {
        parts.add(best.group());
      }
      at = Math.max(best.end(), best.start() + 1);
    }
    return parts;
  }

  private int number(char option, int usual) {
    var value = options.value(option);
    if (value != null && !value.matches("\\d{1,9}")) {
      throw options.unknown("-" + option + " " + value);
    }
    return value == null ? usual : Integer.parseInt(value);
  }
}
