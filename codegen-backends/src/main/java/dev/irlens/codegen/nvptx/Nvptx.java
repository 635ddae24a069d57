package dev.irlens.codegen.nvptx;

import dev.irlens.codegen.backend.Backend;
import dev.irlens.codegen.backend.Compilation;
import dev.irlens.codegen.backend.Figure;
import dev.irlens.codegen.backend.Resources;
import dev.irlens.codegen.backend.Spill;
import dev.irlens.model.diagnostic.Severity;
import dev.irlens.model.document.FunctionAttributes;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The PTX targets. */
public final class Nvptx implements Backend {
  private static final Pattern DEPOT = Pattern.compile("__local_depot\\d+\\[(\\d{1,18})]");
  private static final Pattern LIMIT =
      Pattern.compile("(?m)^\\.(maxnreg|maxntid|reqntid|minnctapersm) ([\\d, ]+)");

  @Override
  public Map<String, String> triples() {
    return Map.of("nvptx64", "nvptx64-nvidia-cuda", "nvptx", "nvptx-nvidia-cuda");
  }

  @Override
  public Optional<String> architectureOf(String cpu) {
    return cpu.startsWith("sm_") ? Optional.of("nvptx64") : Optional.empty();
  }

  /** The latest version of PTX that is asked for. */
  @Override
  public Optional<String> moduleFeature(Collection<String> features) {
    return features.stream()
        .filter(feature -> feature.matches("\\+ptx\\d{1,4}"))
        .max(
            Comparator.comparingInt(
                feature -> Integer.parseInt(feature.substring("+ptx".length()))));
  }

  @Override
  public boolean passesMachineVerifier(String triple) {
    return false;
  }

  @Override
  public List<String> prefixes() {
    return List.of("llvm.nvvm.", "ptx_");
  }

  @Override
  public String language() {
    return "ptx";
  }

  @Override
  public boolean isGpu() {
    return true;
  }

  @Override
  public boolean measuresByAssembling() {
    return true;
  }

  @Override
  public List<String> stopFlags() {
    return List.of("-stop-after=finalize-isel");
  }

  @Override
  public String nameOf(String symbol) {
    return symbol.replace("_$_", ".");
  }

  @Override
  public Measured measure(Compilation compilation) {
    var functions = new LinkedHashMap<String, Map<Figure, Long>>();
    compilation
        .functions()
        .forEach(
            (symbol, ptx) -> {
              long local =
                  DEPOT
                      .matcher(ptx)
                      .results()
                      .findFirst()
                      .map(depot -> Long.parseLong(depot.group(1)))
                      .orElse(0L);
              functions.put(symbol, new EnumMap<>(Map.of(Figure.LOCAL_BYTES, local)));
            });
    return new Measured(
        functions,
        functions.isEmpty()
            ? List.of()
            : new Ptxas(compilation.job()).measure(compilation.assembly(), functions));
  }

  @Override
  public Optional<SpillReport> spills(Resources resources, Compilation compilation) {
    if (resources.spillWeight() == 0) {
      return Optional.empty();
    }
    var limits =
        LIMIT
            .matcher(compilation.functions().getOrDefault(resources.symbol(), ""))
            .results()
            .map(limit -> limit.group().strip())
            .toList();
    var registers =
        resources.figures().containsKey(Figure.REGISTERS)
            ? ", " + resources.orZero(Figure.REGISTERS) + " registers"
            : "";
    return Optional.of(
        new SpillReport(
            Severity.WARNING,
            "spills to local memory on %s (ptxas: %d bytes of stores, %d bytes of loads%s)."
                    .formatted(
                        compilation.job().title(),
                        resources.orZero(Figure.SPILL_STORE_BYTES),
                        resources.orZero(Figure.SPILL_LOAD_BYTES),
                        registers)
                + (limits.isEmpty()
                    ? ""
                    : "\nIts registers are bounded by " + String.join(" and ", limits) + "."),
            false));
  }

  @Override
  public List<Remedy> remedies(Resources resources, Compilation compilation) {
    var function = resources.function();
    return Stream.of(
            new Remedy(
                "\"nvvm.maxnreg\"=\"255\"",
                "may then take all registers, at the cost of occupancy"),
            new Remedy("\"nvvm.minctasm\"=\"1\"", "may then run with one block per SM"),
            new Remedy(
                "\"nvvm.maxntid\"=\"256\"",
                "must then be launched with at most 256 threads per block"))
        .filter(
            remedy ->
                function != null
                    && FunctionAttributes.value(
                            compilation.job().snapshot(),
                            function,
                            remedy.attribute().split("\"")[1])
                        .isPresent())
        .toList();
  }

  @Override
  public List<Spill> spillsAfterLlvm(Resources resources, Compilation compilation) {
    // In a function that has local arrays too, their accesses look just like spills.
    return resources.orZero(Figure.LOCAL_BYTES) > 0
        ? List.of()
        : new Ptxas(compilation.job()).spillLines(resources);
  }
}
