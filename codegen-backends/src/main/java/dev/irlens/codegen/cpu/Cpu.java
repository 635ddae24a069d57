package dev.irlens.codegen.cpu;

import dev.irlens.codegen.backend.Backend;
import dev.irlens.codegen.backend.Compilation;
import dev.irlens.codegen.backend.Figure;
import dev.irlens.codegen.backend.Resources;
import dev.irlens.model.diagnostic.Severity;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** A target that is measured by the remarks of LLVM's register allocator and frame lowering. */
public class Cpu implements Backend {
  /** Any target that has no package of its own. */
  public static final Backend OTHER = new Cpu();

  @Override
  public Pattern registers() {
    return Pattern.compile("[%$]?\\b[a-z]\\d{1,2}\\b");
  }

  @Override
  public Map<String, String> triples() {
    return Map.of();
  }

  @Override
  public List<String> prefixes() {
    return List.of(
        "llvm.arm.",
        "llvm.ppc.",
        "llvm.wasm.",
        "llvm.spv.",
        "llvm.s390.",
        "llvm.mips.",
        "llvm.hexagon.",
        "llvm.loongarch.",
        "spir_",
        "arm_");
  }

  @Override
  public boolean passesMachineVerifier(String triple) {
    return !triple.matches("(r600|ve|lanai)(-.*)?");
  }

  @Override
  public String language() {
    return "asm";
  }

  @Override
  public boolean isGpu() {
    return false;
  }

  @Override
  public Measured measure(Compilation compilation) {
    var functions = new LinkedHashMap<String, Map<Figure, Long>>();
    var remarks = compilation.remarks();
    remarks
        .functions()
        .forEach(
            (symbol, values) -> {
              var stack = values.get("NumStackBytes");
              if (stack != null) {
                var figures = new EnumMap<>(Map.of(Figure.STACK_BYTES, stack));
                if (!compilation.job().target().isUnoptimised()) {
                  figures.put(Figure.SPILLS, remarks.spills(symbol));
                  figures.put(Figure.RELOADS, remarks.reloads(symbol));
                }
                functions.put(symbol, figures);
              }
            });
    return new Measured(functions, Map.of(), List.of());
  }

  @Override
  public Optional<SpillReport> spills(Resources resources, Compilation compilation) {
    return resources.spillWeight() == 0
        ? Optional.empty()
        : Optional.of(
            new SpillReport(
                Severity.HINT,
                "has %d spill and %d reload instructions on %s (a frame of %d bytes)."
                    .formatted(
                        resources.orZero(Figure.SPILLS),
                        resources.orZero(Figure.RELOADS),
                        compilation.job().title(),
                        resources.orZero(Figure.STACK_BYTES)),
                true));
  }
}
