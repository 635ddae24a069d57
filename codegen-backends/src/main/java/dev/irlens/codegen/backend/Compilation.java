package dev.irlens.codegen.backend;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * What {@code llc} made of a job.
 *
 * @param functions the assembly of each function with the comments after it, by its symbol
 */
public record Compilation(
    Job job, String assembly, Map<String, String> functions, Remarks remarks) {
  Compilation(Job job, String assembly, Remarks remarks) {
    this(job, assembly, split(assembly), remarks);
  }

  /** The same with the tools of another task. */
  public Compilation on(Job other) {
    return new Compilation(other, assembly, functions, remarks);
  }

  /** Measures it, which may run another maker's assembler. */
  public List<Resources> resources() {
    return resources(job.target().backend().measure(this));
  }

  public List<Resources> resources(Backend.Measured measured) {
    var target = job.target();
    return measured.functions().entrySet().stream()
        .filter(each -> !each.getValue().isEmpty())
        .map(
            each ->
                new Resources(
                    each.getKey(),
                    job.sourceOf(each.getKey()).orElse(null),
                    target.name(),
                    String.join(" ", target.llcFlags()),
                    target.label(),
                    each.getValue(),
                    measured.kernels().get(each.getKey()),
                    null))
        .toList();
  }

  /** The functions of the module that one calls, directly or not, as far as the assembly says. */
  public Set<String> callees(String symbol, Pattern call) {
    var reached = new LinkedHashSet<String>();
    var pending = new ArrayDeque<>(List.of(symbol));
    while (!pending.isEmpty()) {
      for (var found : call.matcher(functions.getOrDefault(pending.pop(), "")).results().toList()) {
        var callee = found.group(1);
        if (functions.containsKey(callee) && !callee.equals(symbol) && reached.add(callee)) {
          pending.add(callee);
        }
      }
    }
    return reached;
  }

  private static Map<String, String> split(String assembly) {
    var functions = new LinkedHashMap<String, String>();
    Arrays.stream(assembly.split("-- Begin function "))
        .skip(1)
        .forEach(part -> functions.put(part.lines().findFirst().orElse("").strip(), part));
    return functions;
  }
}
