package dev.irlens.codegen.amdgpu;

import static java.util.Objects.requireNonNull;

import dev.irlens.codegen.backend.Candidate;
import dev.irlens.codegen.backend.Compilation;
import dev.irlens.codegen.backend.CountedFunction;
import dev.irlens.codegen.backend.Figure;
import dev.irlens.codegen.backend.Gpu;
import dev.irlens.codegen.backend.Header;
import dev.irlens.codegen.backend.Job;
import dev.irlens.codegen.backend.KernelTies;
import dev.irlens.codegen.backend.MachinePressure;
import dev.irlens.codegen.backend.Occupancy;
import dev.irlens.codegen.backend.Reach;
import dev.irlens.codegen.backend.RegisterLimit;
import dev.irlens.codegen.backend.Resources;
import dev.irlens.model.diagnostic.Severity;
import dev.irlens.model.ir.Statement;
import dev.irlens.passes.parts.Partition;
import dev.irlens.passes.source.Site;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/** The GCN and RDNA targets. */
public final class Amdgpu implements Gpu {
  private static final Map<String, Figure> REMARKS =
      Map.of(
          "NumVGPR",
          Figure.VGPRS,
          "NumAGPR",
          Figure.AGPRS,
          "NumSGPR",
          Figure.SGPRS,
          "VGPRSpill",
          Figure.VGPR_SPILLS,
          "SGPRSpill",
          Figure.SGPR_SPILLS,
          "ScratchSize",
          Figure.SCRATCH_BYTES,
          "DynamicStack",
          Figure.DYNAMIC_STACK,
          "BytesLDS",
          Figure.LDS_BYTES,
          "Occupancy",
          Figure.OCCUPANCY);

  /**
   * For functions that are not kernels, which get no remarks. A figure that depends on an unknown
   * callee is a formula, and is left out.
   */
  private static final Map<String, Figure> COMMENTS =
      Map.of(
          "NumVgprs",
          Figure.VGPRS,
          "NumAgprs",
          Figure.AGPRS,
          "TotalNumSgprs",
          Figure.SGPRS,
          "NumSgprs",
          Figure.SGPRS,
          "ScratchSize",
          Figure.SCRATCH_BYTES);

  private static final Pattern NEW_TRIPLE =
      Pattern.compile("amdgpu(?:(?<major>\\d+)(?:\\.(?<minor>\\w{1,2}))?)?(?<rest>(?:-.*)?)");
  private static final Pattern TOO_MUCH_LDS =
      Pattern.compile(
          "local memory \\((\\d{1,18})\\) exceeds limit \\((\\d{1,18})\\) in function '([^']+)'");
  private static final Pattern CALL = Pattern.compile(" ([\\w.$]++)@(?:gotpc)?rel(?:32@lo|64)");
  private static final Pattern COMMENT = Pattern.compile("(?m)^; (\\w+): (\\d{1,18})\\r?$");

  @Override
  public Pattern registers() {
    return Pattern.compile("\\b[vsa](?:\\d+\\b|\\[\\d+:\\d+])");
  }

  @Override
  public Map<String, String> triples() {
    return Map.of("amdgcn", "amdgcn-amd-amdhsa");
  }

  @Override
  public Optional<String> architectureOf(String cpu) {
    return cpu.startsWith("gfx") ? Optional.of("amdgcn") : Optional.empty();
  }

  /** {@code amdgpu9.0a} is gfx90a, and {@code amdgpu9.4} and {@code amdgpu11} are families. */
  @Override
  public Optional<String> cpuIn(String triple) {
    var parts = NEW_TRIPLE.matcher(triple);
    if (!parts.matches() || parts.group("major") == null) {
      return Optional.empty();
    }
    var cpu = "gfx" + parts.group("major");
    var minor = parts.group("minor");
    if (minor == null) {
      return Optional.of(cpu + "-generic");
    }
    return Optional.of(minor.length() == 1 ? cpu + "-" + minor + "-generic" : cpu + minor);
  }

  @Override
  public Optional<String> olderSpelling(String triple) {
    var parts = NEW_TRIPLE.matcher(triple);
    return parts.matches() ? Optional.of("amdgcn" + parts.group("rest")) : Optional.empty();
  }

  @Override
  public List<String> prefixes() {
    return List.of("llvm.amdgcn.", "llvm.r600.", "amdgpu_");
  }

  @Override
  public boolean compilesInParts() {
    return true;
  }

  @Override
  public void tie(Partition partition) {
    KernelTies.tie(partition);
    // Variables with and without a fixed address are an error of the module.
    KernelTies.tieSharedIfAnyHas("!absolute_symbol", partition);
    // The first function that sets one of these modes decides the SGPRs of those that set none.
    partition.tieAllUnlessAgreedOn(List.of("+xnack", "-xnack", "+sramecc", "-sramecc"));
  }

  @Override
  public String language() {
    return "gcn";
  }

  @Override
  public String sharedMemoryName() {
    return "LDS";
  }

  @Override
  public Optional<Excess> excessIn(String message) {
    return TOO_MUCH_LDS
        .matcher(message)
        .results()
        .findFirst()
        .map(
            found ->
                new Excess(
                    found.group(3),
                    Long.parseLong(found.group(1)),
                    Long.parseLong(found.group(2))));
  }

  @Override
  public List<String> reportingFlags() {
    return List.of("-pass-remarks-analysis=kernel-resource-usage");
  }

  @Override
  public List<String> registerParts(String register) {
    return List.of(register.replaceAll("_(lo|hi)16", "").split("_"));
  }

  @Override
  public String port(Statement statement, String text, int serial) {
    return PrivateAllocas.port(statement, text, serial);
  }

  @Override
  public Measured measure(Compilation compilation) {
    var functions = new LinkedHashMap<String, Map<Figure, Long>>();
    var kernels = KernelMetadata.read(compilation.assembly());
    compilation
        .functions()
        .forEach(
            (symbol, assembly) -> {
              var figures = new EnumMap<Figure, Long>(Figure.class);
              compilation
                  .remarks()
                  .of(symbol)
                  .forEach(
                      (key, value) ->
                          Optional.ofNullable(REMARKS.get(key))
                              .ifPresent(figure -> figures.put(figure, value)));
              // LLVM 17 has remarks for functions that are no kernels too, and they are all 0.
              if (figures.isEmpty() || assembly.contains("; Function info:")) {
                figures.clear();
                comments(assembly)
                    .forEach(
                        (key, value) ->
                            Optional.ofNullable(COMMENTS.get(key))
                                .ifPresent(figure -> figures.put(figure, value)));
                if (!compilation.job().target().isUnoptimised()) {
                  figures.put(Figure.SPILLS, compilation.remarks().spills(symbol));
                  figures.put(Figure.RELOADS, compilation.remarks().reloads(symbol));
                }
              }
              kernels.getOrDefault(symbol, Map.of()).forEach(figures::putIfAbsent);
              functions.put(symbol, figures);
            });
    countCalleesSpills(functions, compilation);
    return new Measured(functions, occupancies(functions, compilation.job()), List.of());
  }

  private static void countCalleesSpills(
      Map<String, Map<Figure, Long>> functions, Compilation compilation) {
    functions.forEach(
        (symbol, figures) -> {
          boolean calls = compilation.functions().getOrDefault(symbol, "").contains("s_swap");
          if (calls && figures.containsKey(Figure.VGPR_SPILLS)) {
            long spills =
                compilation.callees(symbol, CALL).stream()
                    .mapToLong(compilation.remarks()::spills)
                    .sum();
            if (spills > 0) {
              figures.put(Figure.CALLEE_SPILLS, spills);
            }
          }
        });
  }

  private static Map<String, Occupancy> occupancies(
      Map<String, Map<Figure, Long>> functions, Job job) {
    var kernels = new HashMap<String, Occupancy>();
    functions.forEach(
        (symbol, figures) ->
            job.sourceOf(symbol)
                .flatMap(
                    name ->
                        Residency.explain(job.target(), new Header(job.snapshot(), name), figures))
                .ifPresent(found -> kernels.put(symbol, found.occupancy().withNext(null))));
    return kernels;
  }

  @Override
  public Map<String, Occupancy.Step> nextSteps(List<Resources> kernels, Job job) {
    return NextSteps.confirm(kernels, job);
  }

  @Override
  public String registerName() {
    return "VGPRs";
  }

  @Override
  public String pressureSource() {
    return "LLVM's count after scheduling, before allocation";
  }

  @Override
  public Map<String, MachinePressure> pressure(
      Job job, byte[] module, Function<String, Optional<Site>> sites) {
    return Scheduled.pressure(job, module, sites);
  }

  @Override
  public boolean countsInMachineIr() {
    return true;
  }

  @Override
  public Map<String, CountedFunction> pressureOfMachineIr(Job job, byte[] machineIr) {
    return Scheduled.asItStands(job, machineIr);
  }

  @Override
  public Optional<RegisterLimit> limit(
      Resources resources, Header header, Compilation compilation) {
    return Budget.of(compilation.job().target(), header, resources)
        .map(budget -> budget.limit(resources));
  }

  @Override
  public List<Candidate> candidates(Resources kernel, Compilation compilation) {
    var job = compilation.job();
    var header = new Header(job.snapshot(), requireNonNull(kernel.function()));
    var callees =
        Reach.onlyFrom(
            job.snapshot(),
            header.function(),
            callee -> compilation.functions().containsKey(callee.plain()));
    return Budget.of(job.target(), header, kernel)
        .map(budget -> new Candidates(job, header, budget, callees).all(kernel))
        .orElse(List.of());
  }

  @Override
  public Optional<SpillReport> spills(Resources resources, Compilation compilation) {
    if (resources.spillWeight() == 0) {
      return Optional.empty();
    }
    var assembly = compilation.functions().getOrDefault(resources.symbol(), "");
    long vgprs = resources.orZero(Figure.VGPR_SPILLS);
    long sgprs = resources.orZero(Figure.SGPR_SPILLS);
    boolean scratch = assembly.contains("Folded Spill");
    var what = new ArrayList<String>();
    if (vgprs > 0) {
      what.add(
          vgprs
              + " VGPRs to "
              + (scratch
                  ? "scratch"
                  : assembly.contains("v_accvgpr_") ? "AGPRs" : "other registers"));
    }
    if (sgprs > 0) {
      what.add(sgprs + " SGPRs to VGPR lanes");
    }
    var text =
        what.isEmpty()
            ? "has "
                + resources.orZero(Figure.SPILLS)
                + " spill and "
                + resources.orZero(Figure.RELOADS)
                + " reload instructions"
            : "spills " + String.join(" and ", what);
    var facts = new ArrayList<String>();
    facts.add(
        scratch && resources.figures().containsKey(Figure.SCRATCH_BYTES)
            ? resources.orZero(Figure.SCRATCH_BYTES) + " bytes per lane"
            : scratch ? "in scratch" : "no memory");
    if (resources.figures().containsKey(Figure.OCCUPANCY)) {
      facts.add(
          resources.orZero(Figure.OCCUPANCY)
              + (resources.orZero(Figure.OCCUPANCY) == 1 ? " wave" : " waves")
              + " per SIMD");
    }
    boolean vector = vgprs > 0 || (what.isEmpty() && scratch);
    // The allocator moves values to free AGPRs by plain copies, which LLVM does not count as
    // spills.
    boolean parks =
        scratch
            && assembly.contains("v_accvgpr_write")
            && !assembly.contains("mfma")
            && !assembly.contains("ASMSTART");
    var parked =
        parks
            ? "\nBesides, it keeps values in "
                + resources.orZero(Figure.AGPRS)
                + " AGPRs, which costs copies but no memory."
            : "";
    return Optional.of(
        new SpillReport(
            vector ? Severity.WARNING : Severity.INFORMATION,
            text
                + " on "
                + compilation.job().title()
                + " ("
                + String.join(", ", facts)
                + ")."
                + parked,
            vector));
  }

  static Map<String, Long> comments(String assembly) {
    var values = new HashMap<String, Long>();
    COMMENT
        .matcher(assembly)
        .results()
        .forEach(comment -> values.putIfAbsent(comment.group(1), Long.parseLong(comment.group(2))));
    return values;
  }
}
