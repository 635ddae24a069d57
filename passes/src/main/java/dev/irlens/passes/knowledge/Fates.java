package dev.irlens.passes.knowledge;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import dev.irlens.model.document.Edit;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.flow.Body;
import dev.irlens.model.flow.Inst;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Opcode;
import dev.irlens.model.ir.Type;
import dev.irlens.model.types.Types;
import dev.irlens.passes.failure.Failure;
import dev.irlens.passes.source.Annotated;
import dev.irlens.passes.source.Extract;
import dev.irlens.passes.tool.Llvm;
import dev.irlens.passes.tool.Outcome;
import dev.irlens.passes.tool.ToolException;
import dev.irlens.passes.transform.Dumps;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Follows all values of a function through a pipeline, on its slice. Each gets a debug value, which
 * LLVM points to whatever replaces it, and whose expression holds the value's number.
 */
public record Fates(Extract extract, List<List<String>> steps, Llvm llvm) {
  /** The first version that can print a whole function after a loop pass. */
  private static final int LOOP_FUNCTION_SCOPE = 20;

  private static final Pattern ENTRY = Pattern.compile("(?m)^(?=(?:; )?\\*\\*\\* IR )");
  private static final Pattern INVALIDATED = Pattern.compile("\\W*IR Pass (\\w+) invalidated");
  private static final Pattern DEFINITION =
      Pattern.compile("(?m)^  %(irl(\\d{1,9})_[\\w.]*) = (.*)$");
  private static final Pattern PROBE =
      Pattern.compile(
          "(?:#dbg_value\\(|@llvm\\.dbg\\.value\\(metadata )(.*), (?:metadata )?!\\d+, (?:metadata"
              + " )?!DIExpression\\((.*)DW_OP_LLVM_tag_offset, (\\d{1,9})([^)]*)\\)");

  /** The function after a pass, or after any of several that printed nothing. */
  private record Stage(String pass, String text) {}

  /** By the index of the instruction. */
  public Map<Integer, Fate> of(Name function) {
    var annotated = extract.slice(List.of(function)).annotateWithParameters();
    var fates = new HashMap<Integer, Fate>();
    var alive = Map.<Integer, String>of();
    for (var stage : stages(function, withProbes(annotated, function))) {
      if (stage.pass.equals("CoroSplitPass")) {
        alive.keySet().forEach(number -> put(number, new Fate.Split(), annotated, fates));
        return fates;
      }
      var now = definitions(stage.text, annotated, function);
      var gone = Sets.difference(alive.keySet(), now.keySet());
      var probes = gone.isEmpty() ? Map.<Integer, Set<String>>of() : probes(stage.text);
      for (int number : gone) {
        var stand = probes.getOrDefault(number, Set.of());
        put(number, fate(stage.pass, stand, annotated, function), annotated, fates);
      }
      alive = now;
    }
    alive.forEach(
        (number, text) -> {
          var plain = plain(text, annotated, function);
          put(
              number,
              isOriginal(text) ? new Fate.Stays(plain) : new Fate.Copied(plain),
              annotated,
              fates);
        });
    return fates;
  }

  /** A pass that deletes a loop prints no dump, so its work first shows before the next pass. */
  private List<Stage> stages(Name function, byte[] input) {
    var stages = new ArrayList<Stage>();
    var module = input;
    for (var step : steps) {
      var outcome = run(step, function, module);
      var silent = new LinkedHashSet<String>();
      boolean elsewhere = false;
      for (var entry : ENTRY.split(outcome.errors())) {
        var invalidated = INVALIDATED.matcher(entry);
        if (!invalidated.lookingAt()) {
          elsewhere = entry.contains(" filtered out ***");
        } else if (!elsewhere) {
          silent.add(invalidated.group(1));
        }
        for (var dump : Dumps.read(entry)) {
          var text = Dumps.function(dump.text(), function).orElse(null);
          boolean after = dump.heading().startsWith("After");
          if (text != null && (after || stages.isEmpty() || !silent.isEmpty())) {
            stages.add(new Stage(after ? dump.pass() : oneOf(silent), text));
            silent.clear();
          }
        }
      }
      Dumps.function(outcome.text(), function)
          .ifPresent(text -> stages.add(new Stage(oneOf(silent), text)));
      module = outcome.output();
    }
    return stages;
  }

  private static String oneOf(Set<String> passes) {
    return passes.isEmpty() ? "a pass" : String.join(" or ", passes);
  }

  private static void put(int number, Fate fate, Annotated annotated, Map<Integer, Fate> fates) {
    fates.put(annotated.atLine(number).orElseThrow().instruction(), fate);
  }

  private Outcome run(List<String> step, Name function, byte[] module) {
    var arguments = new ArrayList<>(step);
    arguments.addAll(List.of("-S", "-print-changed", "-print-before-changed"));
    arguments.add(
        llvm.toolchain().major() >= LOOP_FUNCTION_SCOPE
            ? "-print-loop-func-scope"
            : "-print-module-scope");
    if (!function.plain().contains(",") && !function.isNumbered()) {
      arguments.add("-filter-print-funcs=" + function.plain());
    }
    var outcome = llvm.run("opt", arguments, module);
    if (!outcome.succeeded()) {
      throw new ToolException("opt failed: " + Failure.read("opt", outcome).reason());
    }
    return outcome;
  }

  /** The instruction that has each value's name, or a copy of it. */
  private static Map<Integer, String> definitions(String text, Annotated annotated, Name function) {
    var found = new HashMap<Integer, String>();
    for (var definition = DEFINITION.matcher(text); definition.find(); ) {
      var origin = annotated.ofName(definition.group(1)).orElse(null);
      if (origin != null
          && origin.site().function().equals(function)
          && origin.site().instruction() >= 0
          && definition.group(1).matches("irl\\d+_(?:\\d|\\.(?:us|peel|prol|epil|i\\b))*")) {
        found.merge(
            Integer.parseInt(definition.group(2)),
            definition.group().strip(),
            (first, later) -> isOriginal(later) ? later : first);
      }
    }
    return found;
  }

  private static boolean isOriginal(String definition) {
    return definition.matches("%irl\\d+_ = .*");
  }

  /** What stands for each value. One that would have to be computed is an empty text. */
  private static Map<Integer, Set<String>> probes(String text) {
    var found = new HashMap<Integer, Set<String>>();
    for (var probe = PROBE.matcher(text); probe.find(); ) {
      boolean direct = probe.group(2).isEmpty() && probe.group(4).isEmpty();
      found
          .computeIfAbsent(Integer.parseInt(probe.group(3)), none -> new HashSet<>())
          .add(direct ? probe.group(1) : "");
    }
    return found;
  }

  private static Fate fate(String pass, Set<String> stand, Annotated annotated, Name function) {
    var value = stand.size() == 1 ? stand.iterator().next() : "";
    // LLVM also writes poison for a value that it has only deleted.
    if (value.isEmpty() || value.startsWith("!") || value.matches(".* (?:poison|undef)")) {
      return new Fate.Removed(pass);
    }
    var last = value.substring(value.lastIndexOf(' ') + 1);
    if (!last.startsWith("%")) {
      return new Fate.Folded(pass, value);
    }
    var origin = annotated.ofName(last.substring(1)).filter(Annotated.Origin::exact).orElse(null);
    return origin == null
        ? new Fate.Removed(pass)
        : new Fate.Merged(pass, origin.site().describe(function));
  }

  /** Values that passes have made are numbered, and those numbers are not the text's. */
  private static String plain(String instruction, Annotated annotated, Name function) {
    var bare = instruction.replaceFirst(", ![a-zA-Z].*", "").replaceFirst("\\) #\\d+", ")");
    return OwnNames.in(bare.replaceAll("%(\\d+)\\b", "%new.$1"), annotated, function);
  }

  private static byte[] withProbes(Annotated annotated, Name function) {
    var text = new String(annotated.bytes(), UTF_8);
    var copy = Snapshot.of(text);
    var part = copy.function(function).orElseThrow();
    var body = Body.of(part);
    var scope =
        requireNonNull(body.signature()).attachments().stream()
            .filter(each -> each.kind().equals("dbg"))
            .findFirst()
            .orElseThrow()
            .node();
    var types = new Types(copy);
    var edits = new ArrayList<Edit>();
    for (var block : body.blocks()) {
      var waiting = new StringBuilder();
      for (var inst : block.instructions()) {
        if (!staysAtTheTop(inst) && !waiting.isEmpty()) {
          edits.add(Edit.insert(part.start() + inst.span().start(), waiting.toString()));
          waiting.setLength(0);
        }
        var result = inst.result();
        var type = result == null || !result.isWritten() ? null : types.of(result);
        if (type != null && canBeProbed(inst, type)) {
          var number = requireNonNull(result).name().spelling().replaceAll("\\D", "");
          waiting.append(
              ("call void @llvm.dbg.value(metadata %s %s, metadata !DILocalVariable(name: \"v%s\","
                      + " scope: %s), metadata !DIExpression(DW_OP_LLVM_tag_offset, %s)), !dbg"
                      + " !DILocation(line: 0, scope: %s)\n")
                  .formatted(type, result, number, scope, number, scope));
        }
      }
    }
    return Extract.bytes(Edit.apply(text, edits));
  }

  private static boolean staysAtTheTop(Inst inst) {
    return EnumSet.of(
            Opcode.PHI, Opcode.LANDINGPAD, Opcode.CATCHPAD, Opcode.CLEANUPPAD, Opcode.CATCHSWITCH)
        .contains(inst.opcode());
  }

  private static boolean canBeProbed(Inst inst, Type type) {
    return inst.opcode() != Opcode.ALLOCA
        && !type.equals(Type.Simple.TOKEN)
        && !inst.syntax().flags().contains("musttail");
  }
}
