package dev.irlens.passes.blame;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.irlens.passes.tool.Llvm;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Leaves passes out of a compilation. LLVM 22 has a flag for those that are optional. For the
 * others, and before that version, the pipeline is spelled out without them, and {@code llc} has
 * flags for some of its own.
 */
public final class Omissions {
  private static final int FIRST_WITH_FLAG = 22;
  private static final String FLAG = "-opt-disable=";
  private static final String PASSES = "-passes=";
  private static final Map<String, String> LLC_FLAGS =
      Map.ofEntries(
          Map.entry("loop-reduce", "-disable-lsr"),
          Map.entry("codegenprepare", "-disable-cgp"),
          Map.entry("consthoist", "-disable-constant-hoisting"),
          Map.entry("early-tailduplication", "-disable-early-taildup"),
          Map.entry("tailduplication", "-disable-tail-duplicate"),
          Map.entry("early-ifcvt", "-disable-early-ifcvt"),
          Map.entry("early-machinelicm", "-disable-machine-licm"),
          Map.entry("machinelicm", "-disable-postra-machine-licm"),
          Map.entry("machine-cse", "-disable-machine-cse"),
          Map.entry("machine-sink", "-disable-machine-sink"),
          Map.entry("postra-machine-sink", "-disable-postra-machine-sink"),
          Map.entry("peephole-opt", "-disable-peephole"),
          Map.entry("machine-scheduler", "-enable-misched=false"),
          Map.entry("postmisched", "-enable-post-misched=false"),
          Map.entry("machine-cp", "-disable-copyprop"),
          Map.entry("branch-folder", "-disable-branch-fold"),
          Map.entry("block-placement", "-disable-block-placement"));

  private final List<List<String>> steps;
  private final Llvm llvm;

  /** For each step; empty if one cannot be spelled out. */
  private final List<PipelineText> spelled = new ArrayList<>();

  /** The passes of {@code opt} that the flag can skip. */
  private final Set<String> optional = new HashSet<>();

  public Omissions(List<List<String>> steps, byte[] module, Llvm llvm) {
    this.steps = steps;
    this.llvm = llvm;
    steps.forEach(step -> spelled.add(spellOut(step, module)));
    if (!spelled.stream().allMatch(each -> each.isSpelledOut() && !each.text().isEmpty())) {
      spelled.clear();
    }
    if (hasFlag()) {
      steps.forEach(step -> optional.addAll(skippable("opt", step, module)));
    }
  }

  /** Whether {@code opt} has told its passes. */
  public boolean knowsPipeline() {
    return spelled.size() == steps.size();
  }

  public List<Pass> ofOpt() {
    return spelled.stream()
        .flatMap(each -> each.names().stream())
        .distinct()
        .map(name -> new Pass(name, "opt"))
        .toList();
  }

  /** Those that {@code llc} may be able to do without. */
  public List<Pass> ofLlc(List<String> arguments, byte[] module) {
    var known = hasFlag() ? skippable("llc", arguments, module) : LLC_FLAGS.keySet();
    return known.stream()
        // Instruction selection cannot be left out: it only works as at -O0 then.
        .filter(name -> !name.endsWith("-isel"))
        .sorted()
        .map(name -> new Pass(name, "llc"))
        .toList();
  }

  public ToolFlags without(List<Pass> passes) {
    var ofLlc = names(passes, "llc");
    if (ofLlc.isEmpty() || !hasFlag()) {
      return new ToolFlags(
          optWithout(names(passes, "opt")),
          ofLlc.stream().map(name -> requireNonNull(LLC_FLAGS.get(name))).toList());
    }
    return new ToolFlags(optWithout(names(passes, "opt")), List.of(FLAG + String.join(",", ofLlc)));
  }

  /** Whether a pass of {@code opt} is left out without spelling the pipeline out. */
  public boolean isOptional(Pass pass) {
    return optional.contains(pass.name());
  }

  /** The pipeline spelled out with all its passes, which may lose some of their parameters. */
  public ToolFlags spelledOut() {
    return new ToolFlags(respelled(List.of()), List.of());
  }

  /** How a user leaves them out. */
  public String instructions(List<Pass> passes) {
    var parts = new ArrayList<String>();
    var ofOpt = String.join(",", names(passes, "opt"));
    if (!ofOpt.isEmpty()) {
      parts.add(
          optional.containsAll(names(passes, "opt"))
              ? "opt " + FLAG + ofOpt
              : "take " + ofOpt + " out of the pipeline");
    }
    var ofLlc = without(passes).llc();
    if (!ofLlc.isEmpty()) {
      parts.add("llc " + String.join(" ", ofLlc));
    }
    return String.join("; ", parts);
  }

  private List<List<String>> optWithout(List<String> names) {
    if (names.isEmpty()) {
      return steps;
    } else if (!optional.containsAll(names)) {
      return respelled(names);
    }
    return steps.stream()
        .map(
            step ->
                Stream.concat(step.stream(), Stream.of(FLAG + String.join(",", names))).toList())
        .toList();
  }

  private List<List<String>> respelled(List<String> leftOut) {
    var all = new ArrayList<List<String>>();
    for (int i = 0; i < steps.size(); i++) {
      var passes = PASSES + spelled.get(i).without(leftOut);
      all.add(steps.get(i).stream().map(flag -> flag.startsWith(PASSES) ? passes : flag).toList());
    }
    return all;
  }

  /** The stand-in for {@code opt} cannot print a pipeline. */
  private PipelineText spellOut(List<String> step, byte[] module) {
    if (llvm.toolchain().standsIn("opt")) {
      var written =
          step.stream().filter(flag -> flag.startsWith(PASSES)).findFirst().orElse(PASSES);
      return new PipelineText(written.substring(PASSES.length()));
    }
    var arguments = new ArrayList<>(step);
    arguments.addAll(List.of("-print-pipeline-passes", "-disable-output"));
    return new PipelineText(llvm.run("opt", arguments, module).text().strip());
  }

  private Set<String> skippable(String tool, List<String> arguments, byte[] module) {
    var all = new ArrayList<>(arguments);
    all.add(Execution.limit(Execution.ALL));
    return Execution.in(llvm.run(tool, all, module).errors(), tool).stream()
        .map(Execution::pass)
        .collect(toSet());
  }

  private boolean hasFlag() {
    return llvm.toolchain().major() >= FIRST_WITH_FLAG;
  }

  private static List<String> names(List<Pass> passes, String tool) {
    return passes.stream().filter(pass -> pass.tool().equals(tool)).map(Pass::name).toList();
  }
}
