package dev.irlens.codegen;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.irlens.codegen.backend.Target;
import dev.irlens.model.document.Snapshot;
import dev.irlens.passes.tool.Llvm;
import dev.irlens.passes.tool.ToolException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Works out what a choice of target means for one module. */
public final class Targets {
  /** Which triples are asked about a CPU that the module's own does not know. */
  private static final List<String> USUAL =
      List.of("amdgcn", "nvptx64", "x86_64", "aarch64", "riscv64");

  private static final Pattern MACHINE_FLAG = Pattern.compile("--?(mtriple|mcpu|mattr|march)=.*");

  /** As in {@code gfx90a:xnack+}. */
  private static final Pattern FEATURE_SUFFIX = Pattern.compile(":([\\w-]+)([+-])(?=:|$)");

  private final Snapshot snapshot;
  private final Llvm llvm;
  private final Optional<String> ownTriple;
  private final ModuleCpu own;

  public Targets(Snapshot snapshot, Llvm llvm) {
    this.snapshot = snapshot;
    this.llvm = llvm;
    ownTriple = snapshot.setting("triple");
    own = ModuleCpu.of(snapshot);
  }

  /** The target of a RUN line, whose {@code llc} gets no more than the line gives it. */
  public Target asWritten(List<String> flags) {
    var target = own(flags);
    // An assembler of another maker cannot work with less.
    if (target.backend().measuresByAssembling() || olderSpelling(tripleOf(flags)).isPresent()) {
      return target;
    }
    var machine = flags.stream().filter(MACHINE_FLAG.asMatchPredicate()).toList();
    return target(
        target.name(), target.triple(), target.cpu(), target.optFlags(), machine, flags, null);
  }

  /** The target that the module and these flags give {@code llc}, with no change to the text. */
  public Target own(List<String> flags) {
    var written = tripleOf(flags);
    var triple = olderSpelling(written).orElse(written);
    var backend = Backends.of(triple);
    var flagged = value(flags, "mcpu");
    var cpu = flagged.or(own::name).or(() -> backend.cpuIn(written)).orElse(null);
    var machine = new ArrayList<>(flags.stream().filter(MACHINE_FLAG.asMatchPredicate()).toList());
    var forOpt = new ArrayList<String>();
    if (!ownTriple.equals(Optional.of(triple))) {
      forOpt.add("-mtriple=" + triple);
    }
    if (!triple.equals(written)) {
      machine.removeIf(flag -> flag.matches("--?m(triple|arch)=.*"));
      machine.add(0, "-mtriple=" + triple);
    }
    // A GPU's assembly names its CPU once for the module, and llc takes that from flags alone.
    if (backend.isGpu() && cpu != null) {
      var added = new ArrayList<String>();
      if (flagged.isEmpty()) {
        added.add("-mcpu=" + cpu);
      }
      added.addAll(moduleFeatures(triple, cpu, flags));
      machine.addAll(added);
      forOpt.addAll(added);
    }
    return target(
        requireNonNullElse(cpu, nameOf(triple)), triple, cpu, forOpt, machine, flags, null);
  }

  /**
   * A CPU, an architecture, a triple or {@code TRIPLE:CPU}, with features after the CPU as in
   * {@code gfx90a:xnack+}. It overrides what the module says.
   */
  public Target named(String written, List<String> flags) {
    if (!written.matches("\\w[\\w.:+-]*")) {
      throw unknown(written);
    }
    var suffixes = FEATURE_SUFFIX.matcher(written).results().toList();
    var name = FEATURE_SUFFIX.matcher(written).replaceAll("");
    int colon = name.indexOf(':');
    if (colon > 0) {
      var triple = name.substring(0, colon);
      var cpu = name.substring(colon + 1);
      if (knows(olderSpelling(triple).orElse(triple), cpu)) {
        return fitted(triple, cpu, suffixes, flags);
      }
      throw unknown(written);
    }
    boolean architecture =
        !name.equals("x86-64")
            && (llvm.toolchain().architectures().contains(name) || name.equals("x86_64"));
    if (architecture) {
      return fitted(tripleFor(name), null, suffixes, flags);
    }
    var triple = likelyTriples(name).stream().filter(each -> knows(each, name)).findFirst();
    if (triple.isPresent()) {
      return fitted(triple.get(), name, suffixes, flags);
    } else if (knows(olderSpelling(name).orElse(name), null)) {
      return fitted(name, Backends.of(name).cpuIn(name).orElse(null), suffixes, flags);
    }
    throw unknown(written);
  }

  /** Whether there is an {@code llc} that can say which targets it knows. */
  public boolean canAsk() {
    return llvm.toolchain().has("llc");
  }

  /** How this LLVM spells a triple that only a later one knows. */
  public Optional<String> olderSpelling(String triple) {
    return Backends.of(triple).olderSpelling(triple).filter(older -> !knows(triple, null));
  }

  /** The CPUs that the functions name, in the order of the text. */
  public List<String> cpusOfFunctions() {
    return own.names();
  }

  /** The triple that the module and these flags ask for. */
  public String tripleOf(List<String> flags) {
    var triple =
        value(flags, "mtriple").or(() -> ownTriple).orElse(llvm.toolchain().defaultTriple());
    var architecture = value(flags, "march").map(Backends::architecture).orElse(null);
    return architecture == null || architecture.equals(Backends.architecture(triple))
        ? triple
        : architecture + triple.replaceFirst("^[^-]*", "");
  }

  private Target fitted(
      String written, @Nullable String chosenCpu, List<MatchResult> suffixes, List<String> flags) {
    var triple = olderSpelling(written).orElse(written);
    var backend = Backends.of(triple);
    boolean foreign =
        ownTriple.isEmpty()
            || !Backends.architecture(ownTriple.get()).equals(Backends.architecture(triple));
    var cpu = chosenCpu;
    if (cpu == null && !foreign) {
      cpu = own.name().or(() -> ownTriple.flatMap(backend::cpuIn)).orElse(null);
    }
    var name =
        requireNonNullElse(cpu, nameOf(triple))
            + suffixes.stream().map(MatchResult::group).collect(joining());
    if (foreign) {
      Retargeting.requirePortable(
          snapshot, backend, ownTriple.map(Backends::of).orElse(null), name);
    }

    var machine = new ArrayList<String>();
    if (!ownTriple.equals(Optional.of(triple))) {
      machine.add("-mtriple=" + triple);
    }
    if (cpu != null && (chosenCpu != null || backend.isGpu())) {
      machine.add("-mcpu=" + cpu);
      machine.addAll(foreign ? List.of() : moduleFeatures(triple, cpu, flags));
    }
    for (var suffix : suffixes) {
      var feature = "-mattr=" + suffix.group(2) + suffix.group(1);
      if (!accepts(triple, cpu, List.of(feature))) {
        throw unknown(name);
      }
      machine.add(feature);
    }
    flags.stream().filter(flag -> flag.matches("--?mattr=.*")).forEach(machine::add);

    boolean otherCpu = own.name().filter(ownCpu -> !ownCpu.equals(name)).isPresent();
    var retargeting = new Retargeting(foreign ? backend : null, otherCpu);
    var adaptation = retargeting.changes(snapshot) ? retargeting : null;
    return target(name, triple, cpu, machine, machine, flags, adaptation);
  }

  private static Target target(
      String name,
      String triple,
      @Nullable String cpu,
      List<String> optFlags,
      List<String> machineFlags,
      List<String> flags,
      @Nullable Retargeting adaptation) {
    var others =
        flags.stream()
            .filter(flag -> !machineFlags.contains(flag) && !flag.matches("--?m(triple|arch)=.*"))
            .toList();
    var label = others.isEmpty() ? name : name + " " + String.join(" ", others);
    return new Target(
        name,
        label,
        Backends.of(triple),
        triple,
        cpu,
        List.copyOf(optFlags),
        List.copyOf(machineFlags),
        others,
        adaptation);
  }

  /** The flag for the features of functions that hold for their whole module, if the CPU can. */
  private List<String> moduleFeatures(String triple, String cpu, List<String> flags) {
    var backend = Backends.of(triple);
    var flagged = List.of(value(flags, "mattr").orElse("").split(","));
    var feature = backend.moduleFeature(own.features());
    if (feature.isEmpty() || backend.moduleFeature(flagged).isPresent()) {
      return List.of();
    }
    var flag = List.of("-mattr=" + feature.get());
    return accepts(triple, cpu, flag) ? flag : List.of();
  }

  private List<String> likelyTriples(String cpu) {
    var triples = new LinkedHashSet<String>();
    Backends.ALL.forEach(
        backend -> backend.architectureOf(cpu).ifPresent(name -> triples.add(tripleFor(name))));
    ownTriple.map(Targets::withoutCpu).ifPresent(triples::add);
    USUAL.forEach(name -> triples.add(tripleFor(name)));
    return List.copyOf(triples);
  }

  private String tripleFor(String architecture) {
    return ownTriple
        .filter(triple -> Backends.architecture(triple).equals(Backends.architecture(architecture)))
        .map(Targets::withoutCpu)
        .orElse(Backends.defaultTriple(architecture));
  }

  private static String withoutCpu(String triple) {
    return Backends.of(triple).olderSpelling(triple).orElse(triple);
  }

  private boolean knows(String triple, @Nullable String cpu) {
    return !"help".equals(cpu) && accepts(triple, cpu, List.of());
  }

  /** Only {@code llc} knows its CPUs and features, and it merely warns of others. */
  private boolean accepts(String triple, @Nullable String cpu, List<String> more) {
    if (!canAsk()) {
      return true;
    }
    var flags =
        new ArrayList<>(List.of("-mtriple=" + triple, "-mcpu=" + requireNonNullElse(cpu, "")));
    flags.addAll(more);
    var outcome = llvm.ask("llc", flags);
    return outcome.succeeded() && !outcome.errors().contains("is not a recognized");
  }

  private ToolException unknown(String name) {
    return new ToolException(
        llvm.toolchain()
            + " knows no target "
            + name
            + ". Name a CPU (gfx90a, sm_80, x86-64), an architecture (aarch64) or TRIPLE:CPU.");
  }

  private static String nameOf(String triple) {
    return Backends.architecture(triple).replace("x86_64", "x86-64");
  }

  private static Optional<String> value(List<String> flags, String name) {
    return flags.stream()
        .filter(flag -> flag.matches("--?" + name + "=.+"))
        .map(flag -> flag.substring(flag.indexOf('=') + 1))
        .reduce((earlier, later) -> later);
  }
}
