package dev.irlens.codegen;

import dev.irlens.codegen.backend.Job;
import dev.irlens.passes.failure.Attempt;
import dev.irlens.passes.source.Site;
import dev.irlens.passes.source.Twins;
import dev.irlens.passes.tool.Outcome;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The machine IR of the plain tools, after instruction selection or where the flags stop them. */
public final class MachineListing {
  private static final Pattern LOCATION =
      Pattern.compile("debug-location (?:!DILocation\\(line: (\\d{1,9})|(!\\d+))");
  private static final Pattern NODE =
      Pattern.compile("(?m)^ *(!\\d+) = (?:distinct )?!DILocation\\(line: (\\d{1,9})");

  /** After the results and the flags, which are in lower case. */
  private static final Pattern OPCODE =
      Pattern.compile(" {4,}(?:[^=]* = )?(?:[a-z-]+ )*([A-Za-z]\\w*+)(?!:)");

  private MachineListing() {}

  public static List<String> flags(Job job) {
    boolean stops = job.target().llcFlags().stream().anyMatch(flag -> flag.matches("--?stop-.*"));
    return stops ? List.of() : List.of("-stop-after=finalize-isel");
  }

  public static Attempt<Listing> of(Job job, byte[] module) {
    return job.llc(module, flags(job))
        .then(outcome -> new Attempt.Done<>(new Listing(outcome.text(), "mir")));
  }

  /** For each line, the instruction that it was made for. */
  public static List<Optional<Site>> sources(List<String> plain, Job job) {
    var annotated = job.extract().annotate();
    var copy = job.compile(annotated.bytes(), flags(job)).success().map(Outcome::text).orElse("");
    var nodes = new HashMap<String, String>();
    NODE.matcher(copy).results().forEach(node -> nodes.put(node.group(1), node.group(2)));
    var lines = copy.lines().toList();
    var opcodes = opcodes(lines);
    var twins = new Twins();
    for (int i = 0; i < lines.size(); i++) {
      if (opcodes.get(i).isEmpty()) {
        continue;
      }
      var location = LOCATION.matcher(lines.get(i));
      var serial = "0";
      if (location.find()) {
        serial =
            location.group(1) != null
                ? location.group(1)
                : nodes.getOrDefault(location.group(2), "0");
      }
      twins.add(opcodes.get(i), annotated.atLine(Integer.parseInt(serial)));
    }
    return twins.sourcesOf(opcodes(plain));
  }

  /** Empty for a line that is no instruction of a function's body. */
  private static List<String> opcodes(List<String> lines) {
    var opcodes = new ArrayList<String>();
    boolean inBody = false;
    for (var line : lines) {
      if (!line.isEmpty() && !line.startsWith(" ")) {
        inBody = line.startsWith("body:");
      }
      var opcode = OPCODE.matcher(line);
      opcodes.add(inBody && opcode.lookingAt() ? opcode.group(1) : "");
    }
    return opcodes;
  }
}
