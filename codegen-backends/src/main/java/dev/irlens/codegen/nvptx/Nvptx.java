package dev.irlens.codegen.nvptx;

import static java.util.Objects.requireNonNull;

import dev.irlens.codegen.backend.Candidate;
import dev.irlens.codegen.backend.Compilation;
import dev.irlens.codegen.backend.Disassembler;
import dev.irlens.codegen.backend.Figure;
import dev.irlens.codegen.backend.Gpu;
import dev.irlens.codegen.backend.Header;
import dev.irlens.codegen.backend.Job;
import dev.irlens.codegen.backend.MachinePressure;
import dev.irlens.codegen.backend.Occupancy;
import dev.irlens.codegen.backend.RegisterLimit;
import dev.irlens.codegen.backend.Resources;
import dev.irlens.codegen.backend.Spill;
import dev.irlens.model.diagnostic.Severity;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.parts.Partition;
import dev.irlens.passes.source.Site;
import dev.irlens.passes.tool.ToolException;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/** The PTX targets. */
public final class Nvptx implements Gpu {
  private static final Pattern DEPOT = Pattern.compile("__local_depot\\d+\\[(\\d{1,18})]");

  /** Before LLVM 21 the name is on the line after {@code call}. */
  private static final Pattern CALL =
      Pattern.compile("\\bcall(?:\\.uni)?\\s+(?:\\([^)]*\\),\\s*)?([\\w$]+)");

  private static final Pattern TOO_MUCH_SHARED =
      Pattern.compile(
          "Entry function '([^']+)' uses too much shared data \\(0x(\\p{XDigit}{1,15}) bytes[^,]*,"
              + " 0x(\\p{XDigit}{1,15}) max");

  @Override
  public Pattern registers() {
    return Pattern.compile("%[a-z]+\\d+\\b");
  }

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
  public boolean compilesInParts() {
    return true;
  }

  @Override
  public void tie(Partition partition) {
    PtxasTies.tie(partition);
  }

  @Override
  public String language() {
    return "ptx";
  }

  @Override
  public String sharedMemoryName() {
    return "static shared memory";
  }

  @Override
  public Optional<Excess> excessIn(String message) {
    return TOO_MUCH_SHARED
        .matcher(message)
        .results()
        .findFirst()
        .map(
            found ->
                new Excess(
                    found.group(1),
                    Long.parseLong(found.group(2), 16),
                    Long.parseLong(found.group(3), 16)));
  }

  @Override
  public boolean measuresByAssembling() {
    return true;
  }

  @Override
  public Optional<Disassembler> disassembler(Job job) {
    return Optional.of(new SassListing(job));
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
    if (functions.isEmpty()) {
      return new Measured(functions, Map.of(), List.of());
    }
    var objections = new Ptxas(compilation.job()).measure(compilation.assembly(), functions);
    var kernels = new HashMap<String, Occupancy>();
    var processor = Multiprocessor.of(compilation.job().target().name()).orElse(null);
    functions.forEach(
        (symbol, figures) -> {
          var registers = figures.get(Figure.REGISTERS);
          if (processor != null && registers != null) {
            long shared = figures.getOrDefault(Figure.SHARED_BYTES, 0L);
            var occupancy =
                new Residency(processor, bounds(symbol, compilation), registers, shared).explain();
            figures.put(Figure.OCCUPANCY, occupancy.resident());
            kernels.put(symbol, occupancy);
          }
        });
    return new Measured(functions, kernels, objections);
  }

  static Bounds bounds(String symbol, Compilation compilation) {
    var job = compilation.job();
    var function = job.sourceOf(symbol).orElse(Name.plain(Name.Space.GLOBAL, symbol));
    return Bounds.of(
        compilation.functions().getOrDefault(symbol, ""), new Header(job.snapshot(), function));
  }

  @Override
  public Optional<SpillReport> spills(Resources resources, Compilation compilation) {
    if (resources.spillWeight() == 0) {
      return Optional.empty();
    }
    var limits = bounds(resources.symbol(), compilation).directives();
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
  public String registerName() {
    return "registers";
  }

  @Override
  public String pressureSource() {
    return "nvdisasm's count, after allocation";
  }

  @Override
  public Map<String, MachinePressure> pressure(
      Job job, byte[] module, Function<String, Optional<Site>> sites) {
    var compilation =
        job.read(
            job.llc(module, List.of())
                .success()
                .orElseThrow(() -> new ToolException("llc fails on it")));
    var code = new Ptxas(job).withLifeRanges(compilation.assembly(), sites);
    var functions = new HashMap<String, MachinePressure>();
    for (var symbol : compilation.functions().keySet()) {
      var own = code.of(symbol);
      long inMemory = 0;
      for (var part :
          own.instructions().stream().map(Sass.Instruction::function).distinct().toList()) {
        boolean hasArrays = DEPOT.matcher(compilation.functions().getOrDefault(part, "")).find();
        inMemory =
            Math.max(
                inMemory,
                hasArrays || !compilation.functions().containsKey(part)
                    ? 0
                    : new LocalSlots(own, part).count());
      }
      own.pressure(inMemory).ifPresent(found -> functions.put(symbol, found));
    }
    return functions;
  }

  /** A callee has the registers of the kernel that it is assembled into. */
  @Override
  public Optional<RegisterLimit> limit(
      Resources resources, Header header, Compilation compilation) {
    var symbol = resources.symbol();
    var kernel =
        resources.isKernel()
            ? symbol
            : compilation.functions().keySet().stream()
                .filter(each -> compilation.functions().getOrDefault(each, "").contains(".entry "))
                .filter(each -> compilation.callees(each, CALL).contains(symbol))
                .findFirst()
                .orElse(symbol);
    var written = new Header(compilation.job().snapshot(), Name.plain(Name.Space.GLOBAL, kernel));
    return Multiprocessor.of(compilation.job().target().name())
        .map(processor -> bounds(kernel, compilation).limit(processor, resources, written));
  }

  @Override
  public List<Candidate> candidates(Resources kernel, Compilation compilation) {
    return Multiprocessor.of(compilation.job().target().name())
        .map(
            processor ->
                new Candidates(
                        new Header(compilation.job().snapshot(), requireNonNull(kernel.function())),
                        bounds(kernel.symbol(), compilation),
                        processor)
                    .all(kernel))
        .orElse(List.of());
  }

  @Override
  public List<Spill> spillsAfterLlvm(Resources resources, Compilation compilation) {
    // In a function that has local arrays too, their accesses look just like spills.
    return resources.orZero(Figure.LOCAL_BYTES) > 0
        ? List.of()
        : new Ptxas(compilation.job()).spillLines(resources);
  }
}
