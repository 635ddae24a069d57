package dev.irlens.tests;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * The layout of frames according to plain {@code opt}, which splits the file as it is and folds
 * every offset and size itself.
 */
final class FrameOracle {
  private static final String NAME = "(?:\"[^\"]*\"|[-\\w.$]+)";
  private static final Pattern LOCAL = Pattern.compile("%" + NAME);
  private static final Pattern FUNCTION =
      Pattern.compile("(?ms)^define [^@\\n]*@(" + NAME + ")\\(.*?^}");
  private static final Pattern ALLOCA =
      Pattern.compile("(%" + NAME + ") = alloca (?:swifterror |inalloca )*(.*)");

  /** A member of the frame's struct, and the names of the addresses that LLVM made for it. */
  private record Member(long offset, long size, Set<String> addresses) {}

  /** How many fields and values were compared, and how many values could not be. */
  int fields;

  int values;
  int uncompared;

  private final Path opt;
  private final String log;

  /** By function, the file's name for each value of the named copy. */
  private final Map<String, Map<String, String>> names = new HashMap<>();

  FrameOracle(Path opt, String passes, Path file) {
    this.opt = opt;
    var plain = functions(Run.of(opt, "-S", file).ok().out());
    var named = Run.of(opt, "-S", "-passes=instnamer", file).ok().out();
    functions(named)
        .forEach(
            (function, text) -> {
              var from = locals(text);
              var to = locals(plain.get(function));
              var map = names.computeIfAbsent(function, none -> new HashMap<>());
              for (int i = 0; i < from.size(); i++) {
                map.put(bare(from.get(i)), to.get(i));
              }
            });
    log =
        run(
                named,
                "-passes=" + passes,
                "-disable-output",
                "-print-before=coro-split",
                "-print-after=coro-split",
                "-print-module-scope",
                "-filter-print-funcs=" + String.join(",", coroutines(named)))
            .err();
  }

  /** Where a frame of the JSON report says other than LLVM. */
  List<String> faults(JsonNode frame) {
    var function = frame.path("function").asText();
    var type =
        Pattern.compile(
            "(?m)^(%\"?" + Pattern.quote(function) + "\\.Frame[.\\d]*\"?) = type <?\\{(.*)}>?$");
    var dumps = log.split("\\*\\*\\* IR Dump ");
    for (int i = 2; i < dumps.length; i++) {
      for (var struct : type.matcher(dumps[i]).results().toList()) {
        if (!dumps[i - 1].contains(struct.group(1) + " = type")) {
          return compare(frame, members(struct, dumps[i]), allocas(function, dumps[i - 1]));
        }
      }
    }
    // LLVM prints no type that nothing uses, and then there is nothing but the header.
    return frame.findValues("values").stream().allMatch(JsonNode::isEmpty)
        ? List.of()
        : List.of("LLVM addresses nothing in " + frame);
  }

  private List<String> compare(JsonNode frame, List<Member> members, Map<String, Long> allocas) {
    var own = names.get(frame.path("function").asText());
    var faults = new ArrayList<String>();
    var shown = new HashMap<String, JsonNode>();
    for (var field : frame.path("fields")) {
      if (!field.path("kind").asText().equals("padding")) {
        shown.put(field.path("offset") + "+" + field.path("size"), field);
      }
    }
    for (var member : members) {
      var place = member.offset + "+" + member.size;
      var field = shown.remove(place);
      if (field == null) {
        if (member.size > 0 && !member.addresses.isEmpty()) {
          faults.add("no field at " + place + " for " + member.addresses);
        }
        continue;
      }
      fields++;
      var kind = field.path("kind").asText();
      var expected = new HashMap<String, Long>();
      for (var address : member.addresses) {
        var value = address.replaceFirst("\\.(spill|reload)\\.addr\\d*$", "");
        if (address.matches("(resume|destroy|index)\\.addr\\d*") && !own.containsKey(address)) {
          if (!address.startsWith(kind)) {
            faults.add(address + " is no " + kind + " at " + place);
          }
        } else if (own.containsKey(value) && !kind.matches("resume|destroy")) {
          expected.put(own.get(value), allocas.getOrDefault(value, member.size));
          if (allocas.containsKey(value) == kind.equals("spill")) {
            faults.add(own.get(value) + " is no " + kind + " at " + place);
          }
        }
      }
      for (var value : field.path("members")) {
        var name = value.path("value").asText();
        Long size = expected.remove(name);
        if (size == null && (value.path("derived").asBoolean() || name.contains(" of @"))) {
          uncompared++;
        } else if (size == null && member.addresses.isEmpty() && kind.equals("promise")) {
          uncompared++;
        } else if (size == null || size != value.path("size").asLong()) {
          faults.add(value + " at " + place + ", where LLVM has " + size + " " + member.addresses);
        } else {
          values++;
        }
      }
      expected.keySet().forEach(name -> faults.add(name + " is missing at " + place));
    }
    shown.keySet().forEach(place -> faults.add("LLVM has no field at " + place));
    return faults;
  }

  private List<Member> members(MatchResult struct, String module) {
    var types = operands(struct.group(2));
    var constants = new ArrayList<String>();
    for (int i = 0; i < types.size(); i++) {
      constants.add(struct.group(1) + ", ptr null, i32 0, i32 " + i);
      constants.add(types.get(i) + ", ptr null, i32 1");
    }
    var folded = fold(constants, module);
    var members = new ArrayList<Member>();
    for (int i = 0; i < types.size(); i++) {
      members.add(new Member(folded.get(2 * i), folded.get(2 * i + 1), new HashSet<>()));
    }
    var address =
        Pattern.compile(
            "(%%%s) = getelementptr [a-z ]*%s, ptr %%%1$s, i32 0, i32 (\\d+)"
                .formatted(NAME, Pattern.quote(struct.group(1))));
    for (var found : address.matcher(module).results().toList()) {
      members.get(Integer.parseInt(found.group(2))).addresses.add(converted(found, module));
    }
    return members;
  }

  /** An address that is realigned or cast gets its name on the last step. */
  private static String converted(MatchResult address, String module) {
    var steps =
        Pattern.compile(
                ".*\\n(?:.* = ptrtoint .*\\n.* = add .*\\n.* = and .*\\n)?  (%"
                    + NAME
                    + ") = (?:inttoptr|addrspacecast) ")
            .matcher(module)
            .region(address.end(), module.length());
    boolean unnamed = address.group(1).matches("%\\d+");
    return bare(unnamed && steps.lookingAt() ? steps.group(1) : address.group(1));
  }

  private Map<String, Long> allocas(String function, String module) {
    var constants = new LinkedHashMap<String, String>();
    for (var alloca : ALLOCA.matcher(functions(module).get(function)).results().toList()) {
      var operands = operands(alloca.group(2));
      var count =
          operands.size() > 1 && operands.get(1).matches("i\\d+ .*") ? operands.get(1) : "i32 1";
      if (!count.contains("%")) {
        constants.put(bare(alloca.group(1)), operands.get(0) + ", ptr null, " + count);
      }
    }
    var sizes = fold(List.copyOf(constants.values()), module).iterator();
    var allocas = new HashMap<String, Long>();
    constants.keySet().forEach(name -> allocas.put(name, sizes.next()));
    return allocas;
  }

  /** The value of each {@code getelementptr}, under the types and the layout of a module. */
  private List<Long> fold(List<String> addresses, String module) {
    var probe = new StringBuilder();
    module
        .lines()
        .filter(line -> line.matches("target datalayout.*|%.* = type .*"))
        .forEach(line -> probe.append(line).append('\n'));
    for (int i = 0; i < addresses.size(); i++) {
      probe.append(
          "define i64 @f%d() { ret i64 ptrtoint (ptr getelementptr (%s) to i64) }\n"
              .formatted(i, addresses.get(i)));
    }
    var folded = run(probe.toString(), "-S", "-passes=instcombine").out();
    return Pattern.compile("ret i64 (.*)")
        .matcher(folded)
        .results()
        .map(value -> Long.parseLong(value.group(1)))
        .toList();
  }

  private Run run(String input, String... flags) {
    return Run.of(new ProcessBuilder(Run.words(opt, flags)), input).ok();
  }

  /** Splits at the commas outside brackets and quotes. */
  private static List<String> operands(String text) {
    var operands = new ArrayList<String>();
    int depth = 0;
    int start = 0;
    boolean quoted = false;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      quoted ^= c == '"';
      if (!quoted && "([{<".indexOf(c) >= 0) {
        depth++;
      } else if (!quoted && ")]}>".indexOf(c) >= 0) {
        depth--;
      } else if (!quoted && depth == 0 && c == ',') {
        operands.add(text.substring(start, i).strip());
        start = i + 1;
      }
    }
    if (!text.isBlank()) {
      operands.add(text.substring(start).strip());
    }
    return operands;
  }

  private static Map<String, String> functions(String module) {
    var functions = new HashMap<String, String>();
    for (var function : FUNCTION.matcher(module).results().toList()) {
      functions.put(function.group(1).replace("\"", ""), function.group());
    }
    return functions;
  }

  private static List<String> coroutines(String module) {
    var all = functions(module);
    return all.keySet().stream().filter(name -> all.get(name).contains("@llvm.coro.id")).toList();
  }

  private static List<String> locals(String function) {
    var code = function.replaceAll("; preds = .*", "");
    return LOCAL.matcher(code).results().map(MatchResult::group).toList();
  }

  private static String bare(String local) {
    return local.substring(1).replace("\"", "");
  }
}
