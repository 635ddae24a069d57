package dev.irlens.passes.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.irlens.model.syntax.Lexer;
import dev.irlens.model.syntax.Token;
import dev.irlens.passes.tool.Cancellation;
import dev.irlens.passes.tool.ToolException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a log of IR dumps once, and notes where a function is printed otherwise than before. */
final class DumpScanner {
  static final int MOST_PRINTINGS = 1_000_000;
  static final String AT_START = "At Start";
  private static final String UNKNOWN_PASS = "Passes that are not printed";
  private static final String MACHINE_CODE = "# Machine code for function ";

  /** In bytes. The rest of a line counts only by its length. */
  private static final int LONGEST_LINE = 1 << 16;

  private static final int LONGEST_HEADING = 8000;
  private static final Pattern HEADING =
      Pattern.compile(
          "(?:[;#] )?\\*\\*\\* IR (?:Dump (After|Before|At Start)|(for function)|\\w+) ?(.*?) ?\\*\\*\\*.*");
  private static final Pattern NOT_PRINTED =
      Pattern.compile(" (omitted because no change|filtered out|\\(invalidated\\))$");

  /** The new pass manager names a class, and the old one gives a title with a flag. */
  private static final Pattern PASS_ON_UNIT =
      Pattern.compile("([\\w:-]++(?:<.*?>)?|.*? \\([\\w-]++\\)) on (.*)");

  private static final Pattern LOOP = Pattern.compile("loop \\S+ in function (.*)");

  /** What the scanner has to remember of a function. */
  private static final class Seen {
    final List<Printing> printings = new ArrayList<>();
    final Set<Long> loops = new HashSet<>();
    long hash;
    int dump;

    /** The pass that was about to run when it was last printed. */
    @Nullable String upcoming;
  }

  private final Map<String, Seen> functions = new LinkedHashMap<>();
  private final Map<String, String> passNames = new HashMap<>();

  /** Those that the next dump of the module should have. */
  private final Set<Seen> inModule = new HashSet<>();

  private String module = "";
  private int printings;

  private int dump;
  private @Nullable String pass;
  private boolean isBefore;
  private boolean isOfModule;
  private boolean atFirstLine;

  /** What the heading says that the pass ran on. */
  private @Nullable String unit;

  /** The function that the passes are at, as far as headings and dumps tell. */
  private @Nullable String current;

  private Printing.@Nullable Form form;
  private @Nullable String name;
  private boolean machine;
  private long start;
  private long hash;
  private long attributesAt = -1;

  private DumpScanner() {}

  /** Empty if the text has no dump. */
  static Map<String, List<Printing>> scan(InputStream log, Cancellation cancellation)
      throws IOException {
    var scanner = new DumpScanner();
    var buffer = new byte[1 << 16];
    var line = new byte[LONGEST_LINE];
    long offset = 0;
    long lineStart = 0;
    int length = 0;
    for (int count = log.read(buffer); count >= 0; count = log.read(buffer)) {
      cancellation.check();
      for (int i = 0; i < count; i++) {
        if (buffer[i] == '\n') {
          scanner.read(text(line, length, lineStart), lineStart, offset + i + 1);
          lineStart = offset + i + 1;
          length = 0;
        } else if (length < LONGEST_LINE) {
          line[length++] = buffer[i];
        }
      }
      offset += count;
    }
    scanner.read(text(line, length, lineStart), lineStart, offset);
    scanner.endPart(offset);
    var found = new LinkedHashMap<String, List<Printing>>();
    scanner.functions.forEach((function, seen) -> found.put(function, seen.printings));
    return found;
  }

  private static String text(byte[] line, int length, long start) {
    var text =
        new String(line, 0, length > 0 && line[length - 1] == '\r' ? length - 1 : length, UTF_8);
    return start == 0 && text.startsWith("\uFEFF") ? text.substring(1) : text;
  }

  private void read(String line, long from, long to) {
    int stars = line.startsWith("; *") || line.startsWith("# *") ? 2 : 0;
    if (line.startsWith("*** IR ", stars)) {
      endPart(from);
      readHeading(line);
      return;
    } else if (pass == null) {
      return;
    } else if (form != null && form != Printing.Form.WHOLE && !continuesPart(line)) {
      endPart(from);
    }
    if (form == null) {
      begin(line, from);
    }
    if (form != null || attributesAt >= 0) {
      addToHash(line);
      machine |= form == Printing.Form.DIFF && line.startsWith(MACHINE_CODE, 1);
    }
    if (form == Printing.Form.WHOLE
        && (machine ? line.startsWith("# End machine code") : line.equals("}"))) {
      note(to);
    }
    atFirstLine &= line.isEmpty();
  }

  private void readHeading(String line) {
    var heading =
        HEADING.matcher(
            line.length() > LONGEST_HEADING ? line.substring(0, LONGEST_HEADING) + " ***" : line);
    boolean known = heading.matches();
    atFirstLine = true;
    if (known && heading.group(2) != null) {
      unit = heading.group(3);
      return;
    }
    noteRemovals();
    dump++;
    unit = null;
    pass = null;
    if (!known || heading.group(1) == null) {
      return;
    }
    var notPrinted = NOT_PRINTED.matcher(heading.group(3));
    boolean printed = !notPrinted.find();
    var words = printed ? heading.group(3) : heading.group(3).substring(0, notPrinted.start());
    var parts = PASS_ON_UNIT.matcher(words);
    if (parts.matches()) {
      words = parts.group(1);
      var loop = LOOP.matcher(parts.group(2));
      unit = loop.matches() ? loop.group(1) : parts.group(2).replaceFirst("^\\((.*)\\)$", "$1");
      // An older LLVM names a loop by its header alone.
      current = functions.containsKey(unit) ? unit : current;
    }
    isBefore = heading.group(1).equals("Before");
    if (printed) {
      pass =
          passNames.computeIfAbsent(
              heading.group(1).equals(AT_START) ? AT_START : words, same -> same);
    }
  }

  private void begin(String line, long from) {
    if (line.startsWith("; Function Attrs:")) {
      attributesAt = from;
      hash = 0;
      return;
    } else if (line.startsWith("define ")) {
      open(Printing.Form.WHOLE, definedBy(line), from);
    } else if (line.startsWith(MACHINE_CODE) && line.lastIndexOf(':') > MACHINE_CODE.length()) {
      open(Printing.Form.WHOLE, line.substring(MACHINE_CODE.length(), line.lastIndexOf(':')), from);
      machine = true;
    } else if (line.startsWith("; Preheader:") || line.startsWith("; Loop:")) {
      open(Printing.Form.LOOP, current, from);
    } else if (atFirstLine && !line.isEmpty() && " +-\u001B".indexOf(line.charAt(0)) >= 0) {
      open(Printing.Form.DIFF, unit, from);
    } else if (line.startsWith("; ModuleID = ")) {
      isOfModule = true;
      if (!line.equals(module)) {
        inModule.clear();
      }
      module = line;
    }
    attributesAt = -1;
  }

  private static @Nullable String definedBy(String header) {
    var lexer = new Lexer(header);
    var token = lexer.next();
    while (token.kind() != Token.Kind.GLOBAL && token.kind() != Token.Kind.END) {
      token = lexer.next();
    }
    var defined = token.name();
    return defined == null ? null : defined.plain();
  }

  private void open(Printing.Form kind, @Nullable String function, long from) {
    form = kind;
    name = function;
    machine = false;
    start = attributesAt >= 0 ? attributesAt : from;
    hash = attributesAt >= 0 ? hash : 0;
  }

  /** Other output, such as that of -debug, may follow a loop or a diff, which have no last line. */
  private boolean continuesPart(String line) {
    if (line.isEmpty()) {
      return true;
    }
    return form == Printing.Form.DIFF
        ? " +-\u001B".indexOf(line.charAt(0)) >= 0
        : line.startsWith("  ") || line.startsWith("; ") || Blocks.labelOf(line) != null;
  }

  /**
   * Metadata and attribute groups have other numbers in a function than in its module. Machine IR
   * has slot indexes while an analysis holds them, and its first line only lists properties.
   */
  private void addToHash(String line) {
    if (line.startsWith(MACHINE_CODE)) {
      return;
    }
    boolean inNumber = false;
    for (int i = machine ? DumpLog.slotIndexLength(line) : 0; i < line.length(); i++) {
      char c = line.charAt(i);
      inNumber = c == '!' || c == '#' || (inNumber && c >= '0' && c <= '9');
      if (!inNumber) {
        hash = (hash ^ c) * 0x100000001B3L;
      }
    }
  }

  /** A whole function that has not ended by now is cut short. */
  private void endPart(long end) {
    if (form != null && form != Printing.Form.WHOLE) {
      note(end);
    }
    form = null;
    attributesAt = -1;
  }

  private void note(long end) {
    var kind = requireNonNull(form);
    form = null;
    if (name == null
        || (kind == Printing.Form.LOOP && (isBefore || !functions.containsKey(name)))) {
      return;
    }
    var seen = functions.computeIfAbsent(name, none -> new Seen());
    boolean isNew = kind == Printing.Form.DIFF || seen.printings.isEmpty();
    if (kind == Printing.Form.LOOP) {
      isNew = seen.loops.add(hash);
    } else if (kind == Printing.Form.WHOLE) {
      isNew |= seen.hash != hash;
      seen.hash = hash;
      seen.dump = dump;
      seen.loops.clear();
      current = isOfModule ? current : name;
      if (machine) {
        inModule.remove(seen);
      } else {
        inModule.add(seen);
      }
    }
    if (isNew) {
      add(seen, new Printing(changer(seen), kind, machine, start, end - start));
    }
    seen.upcoming = isBefore ? pass : null;
  }

  /** What a dump before a pass shows is the work of the pass before that. */
  private String changer(Seen seen) {
    if (!isBefore) {
      return requireNonNull(pass);
    }
    return seen.printings.isEmpty() ? AT_START : requireNonNullElse(seen.upcoming, UNKNOWN_PASS);
  }

  /** Only a heading shows that the dump of a module before it is whole. */
  private void noteRemovals() {
    if (isOfModule && pass != null) {
      for (var seen : inModule.stream().filter(each -> each.dump != dump).toList()) {
        inModule.remove(seen);
        seen.hash = 0;
        add(seen, new Printing(changer(seen), Printing.Form.WHOLE, false, 0, 0));
      }
    }
    isOfModule = false;
  }

  private void add(Seen seen, Printing printing) {
    if (++printings > MOST_PRINTINGS) {
      throw new ToolException(
          "This log has more than a million changes of functions, which irlens does not index. Narrow it with -filter-print-funcs.");
    }
    seen.printings.add(printing);
  }
}
