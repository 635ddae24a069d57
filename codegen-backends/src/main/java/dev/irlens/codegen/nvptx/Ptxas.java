package dev.irlens.codegen.nvptx;

import dev.irlens.codegen.backend.Backend;
import dev.irlens.codegen.backend.Figure;
import dev.irlens.codegen.backend.Job;
import dev.irlens.codegen.backend.Resources;
import dev.irlens.codegen.backend.Spill;
import dev.irlens.passes.source.Site;
import dev.irlens.passes.tool.ToolException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Reads figures, spills and machine code from what NVIDIA's tools make of PTX. */
final class Ptxas {
  private static final String LINES = "-lineinfo";
  private static final Pattern FACT =
      Pattern.compile(
          "Function properties for (\\S+)\\s+(\\d+) bytes stack frame, (\\d+) bytes spill stores,"
              + " (\\d+) bytes spill loads(?:\\s+ptxas info\\s*: Used (\\d+) registers(?:.*, (\\d+)"
              + " bytes smem)?)?");
  private static final List<Figure> FACTS =
      List.of(
          Figure.STACK_BYTES,
          Figure.SPILL_STORE_BYTES,
          Figure.SPILL_LOAD_BYTES,
          Figure.REGISTERS,
          Figure.SHARED_BYTES);

  private final Job job;
  private final CudaTools tools;

  Ptxas(Job job) {
    this.job = job;
    tools = new CudaTools(job);
  }

  /** Adds the figures of {@code ptxas -v}, and gives what it objects to. */
  List<Backend.Objection> measure(String ptx, Map<String, Map<Figure, Long>> functions) {
    var assembled = tools.assemble(ptx, List.of()).orElse(null);
    if (assembled == null) {
      return List.of(
          Backend.Objection.note(
              "ptxas was not found, so only local memory is reported: PTX itself has no real"
                  + " registers or spills. Put it on PATH, or set CUDA_HOME or cuda."));
    }
    var target = job.target().label();
    var objections = new ArrayList<>(PtxasLog.objections(assembled.outcome(), target));
    if (assembled.lacksAFunction() || PtxasLog.lacksAFunction(assembled.outcome())) {
      objections.addAll(PtxasLog.unresolved(ptx, assembled.outcome().errors(), target));
    }
    // The functions that a kernel calls are assembled with it, and follow it in the log.
    Map<Figure, Long> kernel = null;
    for (var fact : FACT.matcher(assembled.log()).results().toList()) {
      var figures = functions.getOrDefault(fact.group(1), new EnumMap<>(Figure.class));
      for (int i = 0; i < FACTS.size() && fact.group(i + 2) != null; i++) {
        figures.put(FACTS.get(i), Long.parseLong(fact.group(i + 2)));
      }
      long stored = figures.getOrDefault(Figure.SPILL_STORE_BYTES, 0L);
      if (figures.containsKey(Figure.REGISTERS)) {
        figures.putIfAbsent(Figure.SHARED_BYTES, 0L);
        kernel = figures;
      } else if (kernel != null && stored > 0) {
        kernel.merge(Figure.CALLEE_SPILL_STORE_BYTES, stored, Long::sum);
      }
    }
    return objections;
  }

  /** The slots of a function, if the annotated copy spills just as much. */
  List<Spill> spillLines(Resources resources) {
    var function = resources.function();
    if (!tools.canDisassemble() || function == null) {
      return List.of();
    }
    // ptxas allocates across calls, so a function spills alike only among its callers.
    var annotated = job.extract().annotate();
    var assembled =
        job.compile(annotated.bytes(), List.of())
            .success()
            .flatMap(ptx -> tools.assemble(ptx.text(), List.of(LINES)))
            .filter(each -> spillsAlike(each.log(), resources))
            .orElse(null);
    if (assembled == null) {
      return List.of();
    }
    try {
      var code = read(assembled, annotated::locatedIn).of(resources.symbol());
      return new LocalSlots(code, resources.symbol()).spills(function, resources.target());
    } catch (ToolException e) {
      // The figures stand without the lines.
      return List.of();
    }
  }

  /** The machine code for some PTX, or a {@link ToolException} that says why there is none. */
  Sass withLines(String ptx, Function<String, Optional<Site>> sites) {
    return read(tools.require(ptx, List.of(LINES)), sites);
  }

  /** The same with its life ranges. */
  Sass withLifeRanges(String ptx, Function<String, Optional<Site>> sites) {
    try {
      return readRanges(tools.require(ptx, List.of(LINES)), sites);
    } catch (ToolException e) {
      // nvdisasm 13.2 has no life ranges for a cubin in which a kernel takes all 255 registers.
      if (!String.valueOf(e.getMessage()).contains("Invalid register count")) {
        throw e;
      }
      int most = Multiprocessor.MOST_REGISTERS - 1;
      return readRanges(tools.require(ptx, List.of(LINES, "--maxrregcount=" + most)), sites)
          .withCaveat(
              "It is counted in a build with at most "
                  + most
                  + " registers, as nvdisasm cannot follow more.");
    }
  }

  private Sass read(CudaTools.Assembled assembled, Function<String, Optional<Site>> sites) {
    return Sass.read(tools.disassemble(assembled, "-g"), sites);
  }

  private Sass readRanges(CudaTools.Assembled assembled, Function<String, Optional<Site>> sites) {
    var ranges = LifeRanges.read(tools.disassemble(assembled, "-lrm", "narrow"));
    return read(assembled, sites).with(ranges);
  }

  private static boolean spillsAlike(String log, Resources resources) {
    return FACT.matcher(log)
        .results()
        .filter(fact -> fact.group(1).equals(resources.symbol()))
        .anyMatch(
            fact -> Long.parseLong(fact.group(3)) == resources.orZero(Figure.SPILL_STORE_BYTES));
  }
}
