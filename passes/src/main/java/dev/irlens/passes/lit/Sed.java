package dev.irlens.passes.lit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.irlens.passes.lit.SedScript.Address;
import dev.irlens.passes.lit.SedScript.Command;
import java.io.IOException;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The built-in {@code sed}. */
final class Sed {
  /**
   * A line that it printed.
   *
   * @param origin the index of the line that it had last read
   */
  record Row(String bytes, int origin) {}

  private static final Map<String, Character> NAMES =
      Map.of("expression", 'e', "quiet", 'n', "silent", 'n', "regexp-extended", 'E');

  private final List<Command> commands;
  private final List<String> files;
  private final boolean quiet;
  private final boolean inPlace;

  Sed(List<String> arguments) {
    // Letters after -i are the ending of a backup.
    if (arguments.stream().anyMatch(word -> word.matches("-[nEr]*i.+"))) {
      throw new Shell.Unsupported("irlens's sed makes no backups");
    }
    var options = new Options("sed", arguments, "e:nEri", NAMES);
    files = new ArrayList<>(options.operands());
    if (!options.has('e') && files.isEmpty()) {
      throw options.unknown("what to do without a script");
    }
    var script = options.has('e') ? String.join("\n", options.values('e')) : files.remove(0);
    boolean extended = options.has('E') || options.has('r');
    commands =
        SedScript.parse(
            Call.bytesOf(script), extended ? PosixRegex.Syntax.EXTENDED : PosixRegex.Syntax.BASIC);
    quiet = options.has('n');
    inPlace = options.has('i');
  }

  static int run(Call call) throws IOException {
    var sed = new Sed(call.arguments);
    if (sed.inPlace) {
      for (var file : sed.files) {
        call.folder.writable(file);
        var edited = sed.edit(call.read(file), call.budget).getBytes(ISO_8859_1);
        call.folder.write(file, edited, StandardOpenOption.TRUNCATE_EXISTING);
      }
      return 0;
    }
    var input = new StringBuilder();
    for (var file : sed.files.isEmpty() ? List.of("-") : sed.files) {
      input.append(input.isEmpty() || input.charAt(input.length() - 1) == '\n' ? "" : "\n");
      input.append(call.read(file));
      Budget.requireRoom(input.length());
    }
    call.print(sed.edit(input.toString(), call.budget));
    return 0;
  }

  List<String> files() {
    return files;
  }

  List<Row> apply(List<String> lines, Budget budget) {
    return new Pass(lines, budget).run();
  }

  private String edit(String text, Budget budget) {
    var lines = Call.lines(text);
    var rows = apply(lines, budget);
    var out = new StringBuilder();
    rows.forEach(row -> out.append(row.bytes).append('\n'));
    if (!text.endsWith("\n")
        && !rows.isEmpty()
        && rows.get(rows.size() - 1).origin == lines.size() - 1) {
      out.setLength(out.length() - 1);
    }
    return out.toString();
  }

  /** One way through the input. */
  private final class Pass {
    private final List<String> lines;
    private final Budget budget;
    private final List<Row> rows = new ArrayList<>();
    private final List<String> appended = new ArrayList<>();
    private final Set<Command> inRange = new HashSet<>();
    private int index;
    private long printedBytes;
    private String space = "";
    private String held = "";
    private boolean quitting;

    Pass(List<String> lines, Budget budget) {
      this.lines = lines;
      this.budget = budget;
    }

    List<Row> run() {
      for (; index < lines.size() && !quitting; index++) {
        space = lines.get(index);
        endCycle(runCommands());
      }
      return rows;
    }

    /** Says whether the line is kept. */
    private boolean runCommands() {
      for (int i = 0; i < commands.size() && !quitting; i++) {
        budget.step();
        var command = commands.get(i);
        if (selects(command) == command.negated) {
          i = command.letter == '{' ? command.end - 1 : i;
        } else if (command.letter == 'd') {
          return false;
        } else {
          execute(command);
          Budget.requireRoom((long) space.length() + held.length());
        }
      }
      return true;
    }

    private void execute(Command command) {
      switch (command.letter) {
        case 's' -> substitute(requireNonNull(command.substitution));
        case 'y' -> transliterate(command.text);
        case 'a' -> appended.add(command.text);
        case 'i' -> print(command.text);
        case 'p' -> print(space);
        case '=' -> print(String.valueOf(index + 1));
        case 'q' -> quitting = true;
        case 'h' -> held = space;
        case 'H' -> held += "\n" + space;
        case 'g' -> space = held;
        case 'G' -> space += "\n" + held;
        case 'x' -> {
          var other = held;
          held = space;
          space = other;
        }
        case 'n', 'N' -> {
          quitting = index + 1 == lines.size();
          if (!quitting) {
            endCycle(command.letter == 'n');
            space = (command.letter == 'n' ? "" : space + "\n") + lines.get(++index);
          }
        }
        default -> {}
      }
    }

    private void endCycle(boolean keepsLine) {
      if (keepsLine && !quiet) {
        print(space);
      }
      appended.forEach(this::print);
      appended.clear();
    }

    private void print(String bytes) {
      // A row takes room even when it is empty.
      printedBytes += bytes.length() + 16;
      Budget.requireRoom(printedBytes);
      for (var line : bytes.split("\n", -1)) {
        rows.add(new Row(line, index));
      }
    }

    private boolean selects(Command command) {
      var first = command.first;
      var last = command.last;
      if (first == null || last == null) {
        return first == null || isAt(first);
      }
      boolean continues = inRange.contains(command);
      boolean byNumber = last.line() > 0;
      if (continues && byNumber && last.line() < index + 1) {
        inRange.remove(command);
        continues = false;
      }
      if (!continues && !isAt(first)) {
        return false;
      }
      boolean ends = byNumber ? last.line() <= index + 1 : continues && isAt(last);
      if (ends) {
        inRange.remove(command);
      } else {
        inRange.add(command);
      }
      return true;
    }

    private boolean isAt(Address address) {
      if (address.pattern() != null) {
        return address.pattern().isIn(space, budget);
      }
      return index + 1 == (address.line() == Address.LAST ? lines.size() : address.line());
    }

    private void substitute(SedScript.Substitution how) {
      var out = new StringBuilder();
      int copied = 0;
      int count = 0;
      int lastEnd = -1;
      for (int from = 0; from <= space.length(); ) {
        var match = how.pattern().find(space, from, budget);
        if (match == null) {
          break;
        }
        from = Math.max(match.end(), match.start() + 1);
        // An empty match right after another is none.
        boolean counts = match.end() != lastEnd;
        lastEnd = match.end();
        if (!counts || ++count < how.occurrence()) {
          continue;
        }
        out.append(space, copied, match.start());
        var text = how.replacement();
        for (int i = 0; i < text.length(); i++) {
          boolean isGroup = text.charAt(i) == '\\' && text.charAt(++i) != '\\';
          if (isGroup) {
            out.append(requireNonNullElse(match.group(text.charAt(i) - '0'), ""));
          } else {
            out.append(text.charAt(i));
          }
          Budget.requireRoom(out.length());
        }
        copied = match.end();
        if (!how.global()) {
          break;
        }
      }
      if (count >= how.occurrence()) {
        space = out.append(space, copied, space.length()).toString();
        if (how.prints()) {
          print(space);
        }
      }
    }

    private void transliterate(String halves) {
      int half = halves.length() / 2;
      var characters = space.toCharArray();
      for (int i = 0; i < characters.length; i++) {
        int at = halves.indexOf(characters[i]);
        characters[i] = at >= 0 && at < half ? halves.charAt(half + at) : characters[i];
      }
      space = new String(characters);
    }
  }
}
