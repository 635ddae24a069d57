package dev.irlens.passes.hazard;

import dev.irlens.model.ir.Name;
import dev.irlens.passes.source.Annotated;
import dev.irlens.passes.source.Site;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A trace that undefined behaviour leaves in IR as LLVM prints it. It is read line by line, which
 * costs far less than a parse of every function.
 *
 * @param location the name of its debug location, if it has one
 */
record Mark(Name function, Kind kind, @Nullable String location) {
  private static final Pattern SYMBOL = Pattern.compile("@([-\\w$.]+|\"[^\"]*\")\\(");
  private static final Pattern GROUP = Pattern.compile("\\) (#\\d+)");
  private static final Pattern LOCATION = Pattern.compile("!dbg (!\\d+)");
  private static final Pattern STORE_TO_POISON =
      Pattern.compile(", ptr (?:addrspace\\(\\d+\\) )?(?:poison|undef),");
  private static final Pattern RETURN_OF_POISON = Pattern.compile("  ret [^,]* poison(?:, !.*)?");

  enum Kind {
    UNREACHABLE,
    STORE_TO_POISON,
    RETURN_OF_POISON
  }

  /** An {@code unreachable}, and the instruction before it. */
  private record End(Mark mark, String before) {}

  static List<Mark> in(String module) {
    var marks = new ArrayList<Mark>();
    var ends = new ArrayList<End>();
    var neverReturning = new HashSet<String>();
    var header = "";
    var previous = "";
    boolean inEntry = false;
    for (var lines = module.lines().iterator(); lines.hasNext(); ) {
      var line = lines.next();
      if (line.startsWith("    #dbg")) {
        continue;
      } else if (line.startsWith("define ") || line.startsWith("declare ")) {
        header = line;
        if (previous.startsWith("; Function Attrs:") && previous.contains(" noreturn")) {
          neverReturning.add(first(SYMBOL, line));
        }
      } else if (line.startsWith("attributes #") && line.contains(" noreturn ")) {
        neverReturning.add(line.split(" ", 3)[1]);
      } else if (line.startsWith("  unreachable") && (inEntry || previous.startsWith("  "))) {
        // A block with nothing else is the default of a switch, or follows an invoke.
        ends.add(new End(of(header, Kind.UNREACHABLE, line), previous));
      } else if (line.startsWith("  store ") && STORE_TO_POISON.matcher(line).find()) {
        marks.add(of(header, Kind.STORE_TO_POISON, line));
      } else if (line.startsWith("  ret ")
          && RETURN_OF_POISON.matcher(line).matches()
          // Passes make a function return poison once no caller reads its result.
          && !header.matches("define (?:internal|private) .*")) {
        marks.add(of(header, Kind.RETURN_OF_POISON, line));
      }
      inEntry = line.startsWith("define ") || (inEntry && !line.startsWith("  "));
      previous = line;
    }
    for (var end : ends) {
      if (!end.before.contains("call ")
          || !(neverReturning.contains(first(SYMBOL, end.before))
              || neverReturning.contains(first(GROUP, end.before)))) {
        marks.add(end.mark);
      }
    }
    return marks;
  }

  private static Mark of(String header, Kind kind, String line) {
    var location = first(LOCATION, line);
    return new Mark(
        Name.written(Name.Space.GLOBAL, first(SYMBOL, header)),
        kind,
        location.isEmpty() ? null : location);
  }

  private static String first(Pattern pattern, String line) {
    var found = pattern.matcher(line);
    return found.find() ? found.group(1) : "";
  }

  /** The instruction that it is left of, and then each call through which that was inlined. */
  List<Site> sites(String module, Annotated annotated) {
    var sites = new ArrayList<Site>();
    for (var node = location; node != null; ) {
      int start = module.indexOf("\n" + node + " = ") + 1;
      var text = start == 0 ? "" : module.substring(start, module.indexOf('\n', start));
      var site = annotated.ofLocationNode(text).orElse(null);
      if (site == null) {
        return List.of();
      }
      sites.add(site);
      int outer = text.indexOf("inlinedAt: ");
      node = outer < 0 ? null : text.substring(outer).split("[ ,)]")[1];
    }
    return sites;
  }
}
