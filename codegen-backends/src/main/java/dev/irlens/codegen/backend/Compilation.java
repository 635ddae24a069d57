package dev.irlens.codegen.backend;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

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
                    each.getValue()))
        .toList();
  }

  private static Map<String, String> split(String assembly) {
    var functions = new LinkedHashMap<String, String>();
    Arrays.stream(assembly.split("-- Begin function "))
        .skip(1)
        .forEach(part -> functions.put(part.lines().findFirst().orElse("").strip(), part));
    return functions;
  }
}
