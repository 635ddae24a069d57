package dev.irlens.passes.checks;

import dev.irlens.model.document.Snapshot;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.checks.Excerpt.Dialect;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Cuts the input of FileCheck into what was printed for each function of the test. */
final class Excerpts {
  private static final String SYMBOL = "(\"[^\"]*\"|[\\w.$-]+)";
  static final Pattern DEFINE = Pattern.compile("define [^@]*@" + SYMBOL + "\\(");
  private static final Pattern UNNAMED_LABEL = Pattern.compile("[._L]*__unnamed_\\d+:.* @(\\d+)$");
  private static final Pattern MIR_NAME = Pattern.compile("name: +['\"]?(.*?)['\"]?");
  private static final Pattern PTX_NAME =
      Pattern.compile("(?:\\.\\w+ )*\\.(?:func|entry) +(?:\\(.*\\) )?([\\w$]+)\\(\\)?");
  private static final Pattern BEGIN = Pattern.compile("-- Begin function (.+)");
  private static final Pattern LABEL = Pattern.compile("\\s?(\"[^\"]*\"|[\\w.$@-]+):(?:\\s.*)?");
  private static final Pattern END_OF_CODE =
      Pattern.compile(
          "[.$_L]*(?:L\\.\\.)?func_end\\d+:|\\s*\\.(?:cfi_endproc|seh_endproc|fnend|size|end|globl)\\b|\\s*\\.section\\s+\\.rodata|.*-- End function");
  private static final Pattern HEADING =
      Pattern.compile(
          "(?i)(?:\\bfunction:? |\\bfor:? (?!function:? \\S)|^Function: )['@]?"
              + SYMBOL
              + "|^[0-9a-f]+ <(.+)>:");

  /** Starts a name that is the symbol as it stands. */
  private static final String UNDECORATED = "\1";

  private final Tested tested;
  private final List<String> lines;
  private final Map<Name, Name> origins;
  private final List<Excerpt> found = new ArrayList<>();

  private Excerpts(Snapshot snapshot, String output) {
    tested = new Tested(snapshot);
    lines = output.lines().toList();
    var printed = new ArrayList<Name>();
    for (var line : lines) {
      nameIn(line, DEFINE).or(() -> nameIn(line, UNNAMED_LABEL)).ifPresent(printed::add);
    }
    origins = PrintedNames.origins(snapshot, printed);
  }

  private static Optional<Name> nameIn(String line, Pattern start) {
    var found = start.matcher(line);
    return found.lookingAt()
        ? Optional.of(Name.written(Name.Space.GLOBAL, found.group(1)))
        : Optional.empty();
  }

  /** In the order of the output. Of a function that is printed again, the first counts. */
  static Map<Name, Excerpt> of(Snapshot snapshot, String output) {
    var reader = new Excerpts(snapshot, output);
    List<Runnable> dialects =
        List.of(
            reader::readMir,
            reader::readIr,
            reader::readPtx,
            reader::readAssembly,
            reader::readAnalysis);
    for (var dialect : dialects) {
      if (reader.found.isEmpty()) {
        dialect.run();
      }
    }
    var byFunction = new LinkedHashMap<Name, Excerpt>();
    reader.found.forEach(each -> byFunction.putIfAbsent(each.function(), each));
    return byFunction;
  }

  private void readIr() {
    for (int i = 0; i < lines.size(); i++) {
      var printed = nameIn(lines.get(i), DEFINE).orElse(null);
      if (printed != null) {
        var lead =
            i > 0 && lines.get(i - 1).startsWith("; Function Attrs:") ? lines.get(i - 1) : "";
        var name = origins.getOrDefault(printed, printed);
        add(name, Dialect.IR, lead, i, i + 1, next(i, "}"::equals) + 1);
      }
    }
  }

  private void readMir() {
    for (int i = 0; i < lines.size(); i++) {
      var name = MIR_NAME.matcher(lines.get(i));
      if (name.matches()) {
        int body = next(i, line -> line.startsWith("body:"));
        add(plain(name.group(1)), Dialect.MIR, "", i, body, next(i, "..."::equals) + 1);
      }
    }
  }

  private void readPtx() {
    for (int i = 0; i < lines.size(); i++) {
      var name = PTX_NAME.matcher(lines.get(i));
      // A prototype ends before any brace opens.
      if (name.lookingAt() && startsWith(next(i, line -> line.matches("[;{].*|.*;")), "{")) {
        add(plain(name.group(1)), Dialect.PTX, "", i, i + 1, next(i, "}"::equals) + 1);
      }
    }
  }

  private void readAssembly() {
    for (int i = 0; i < lines.size(); i++) {
      var name = labelled(i);
      if (name != null) {
        int end = i + 1;
        while (end < lines.size()
            && !END_OF_CODE.matcher(lines.get(end)).lookingAt()
            && !BEGIN.matcher(lines.get(end)).find()
            && (labelled(end) == null || name.equals(labelled(end)))) {
          end++;
        }
        // The end is checked too, or code could be added before it unnoticed.
        boolean ownEnd = end < lines.size() && END_OF_CODE.matcher(lines.get(end)).lookingAt();
        add(name, Dialect.ASSEMBLY, "", i, i + 1, ownEnd ? end + 1 : end);
        i = end - 1;
      }
    }
  }

  /** The function whose label a line is, under any object format's decoration. */
  private @Nullable Name labelled(int line) {
    var label = LABEL.matcher(lines.get(line));
    if (!label.matches()) {
      return null;
    }
    var unnamed = nameIn(lines.get(line), UNNAMED_LABEL);
    if (unnamed.isPresent()) {
      return origins.get(unnamed.get());
    }
    var symbol = label.group(1).replace("\"", "");
    var comment = lines.get(line).split("[#;/@!|] @", 2);
    var candidates =
        List.of(
            symbol,
            UNDECORATED + symbol,
            symbol.replaceFirst("^(\\.L|[_.#@L])", "").replaceFirst("@+\\d+$", ""),
            comment[comment.length - 1].replace("\"", ""));
    return candidates.stream()
        .map(Excerpts::plain)
        .filter(this::isDefined)
        .findFirst()
        .orElse(null);
  }

  private void readAnalysis() {
    @Nullable Name current = null;
    int start = 0;
    for (int i = 0; i <= lines.size(); i++) {
      var named = i < lines.size() ? headed(lines.get(i)) : null;
      if (i == lines.size() || (named != null && !named.equals(current))) {
        if (current != null) {
          add(current, Dialect.ANALYSIS, "", start, start + 1, i);
        }
        current = named;
        start = i;
      }
    }
  }

  private @Nullable Name headed(String line) {
    var heading = HEADING.matcher(line);
    while (!line.startsWith(" ") && heading.find()) {
      var symbol = heading.group(1) == null ? heading.group(2) : heading.group(1);
      var name = plain(symbol.replace("\"", ""));
      if (isDefined(name)) {
        return name;
      }
    }
    return null;
  }

  private void add(Name name, Dialect dialect, String lead, int label, int from, int to) {
    int end = Math.min(to, lines.size());
    while (end > from && lines.get(end - 1).isBlank()) {
      end--;
    }
    if (isDefined(name) && from <= end) {
      found.add(new Excerpt(name, dialect, lead, lines.get(label), lines.subList(from, end)));
    }
  }

  /** The first line from there that fits, or the number of lines. */
  private int next(int from, Predicate<String> fits) {
    int at = from;
    while (at < lines.size() && !fits.test(lines.get(at))) {
      at++;
    }
    return at;
  }

  private boolean startsWith(int line, String text) {
    return line < lines.size() && lines.get(line).startsWith(text);
  }

  private boolean isDefined(Name name) {
    return tested.named(name).isPresent();
  }

  private static Name plain(String symbol) {
    return Name.plain(Name.Space.GLOBAL, symbol);
  }
}
