package dev.irlens.codegen;

import static java.util.Objects.requireNonNullElse;

import dev.irlens.codegen.backend.Target;
import dev.irlens.model.document.FunctionAttributes;
import dev.irlens.model.document.Part;
import dev.irlens.model.document.Snapshot;
import dev.irlens.passes.tool.Llvm;
import dev.irlens.passes.tool.ToolException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out what the name of a target means for one module. */
public final class Targets {
  /** Which triples are asked about a CPU that the module's own does not know. */
  private static final List<String> USUAL =
      List.of("amdgcn", "nvptx64", "x86_64", "aarch64", "riscv64");

  private final Snapshot snapshot;
  private final Llvm llvm;
  private final Optional<String> ownTriple;

  public Targets(Snapshot snapshot, Llvm llvm) {
    this.snapshot = snapshot;
    this.llvm = llvm;
    ownTriple = snapshot.setting("triple");
  }

  /** The target that the module and these flags give {@code llc}, with no change to the text. */
  public Target plain(List<String> flags) {
    var machine =
        flags.stream().filter(flag -> flag.matches("--?(mtriple|mcpu|mattr|march)=.*")).toList();
    var triple =
        value(flags, "march")
            .or(() -> value(flags, "mtriple"))
            .or(() -> ownTriple)
            .orElse(llvm.toolchain().defaultTriple());
    var name = value(flags, "mcpu").or(this::ownCpu).orElse(nameOf(triple));
    var unflagged = ownCpu().filter(any -> value(flags, "mcpu").isEmpty()).orElse(null);
    var target =
        new Target(
            name,
            Backends.of(triple),
            machine,
            flags.stream().filter(flag -> !machine.contains(flag)).toList(),
            null,
            unflagged);
    return target.backend().measuresByAssembling() ? target.forAssembler() : target;
  }

  /** A CPU, an architecture, a triple or {@code TRIPLE:CPU}. It overrides what the module says. */
  public Target named(String name, List<String> flags) {
    int colon = name.indexOf(':');
    if (!name.matches("\\w[\\w.:+-]*")) {
      throw unknown(name);
    } else if (colon > 0) {
      var triple = name.substring(0, colon);
      return Optional.of(name.substring(colon + 1))
          .filter(cpu -> knows(triple, cpu))
          .map(cpu -> fitted(triple, cpu, flags))
          .orElseThrow(() -> unknown(name));
    } else if (!name.equals("x86-64")
        && (llvm.toolchain().architectures().contains(name) || name.equals("x86_64"))) {
      return fitted(tripleFor(name), null, flags);
    }
    var own =
        ownTriple.filter(triple -> !Backends.of(triple).triples().isEmpty() || knows(triple, null));
    var likeliest =
        Stream.of(
                name.startsWith("gfx")
                    ? "amdgcn"
                    : name.startsWith("sm_")
                        ? "nvptx64"
                        : name.startsWith("x86-64") ? "x86_64" : null)
            .filter(Objects::nonNull);
    return Stream.of(
            likeliest.map(this::tripleFor), own.stream(), USUAL.stream().map(this::tripleFor))
        .flatMap(each -> each)
        .toList()
        .stream()
        .filter(triple -> knows(triple, name))
        .findFirst()
        .map(triple -> fitted(triple, name, flags))
        .or(
            () ->
                Optional.of(name)
                    .filter(triple -> knows(triple, null))
                    .map(triple -> fitted(triple, null, flags)))
        .orElseThrow(() -> unknown(name));
  }

  private Target fitted(String triple, @Nullable String cpu, List<String> flags) {
    var backend = Backends.of(triple);
    boolean foreign =
        ownTriple
            .map(own -> !Backends.architecture(own).equals(Backends.architecture(triple)))
            .orElse(true);
    var machine = new ArrayList<String>();
    if (!ownTriple.equals(Optional.of(triple))) {
      machine.add("-mtriple=" + triple);
    }
    Optional.ofNullable(cpu).ifPresent(name -> machine.add("-mcpu=" + name));
    flags.stream().filter(flag -> flag.matches("--?mattr=.*")).forEach(machine::add);
    var name = cpu != null ? cpu : ownCpu().filter(any -> !foreign).orElse(nameOf(triple));
    if (foreign) {
      Retargeting.requirePortable(
          snapshot, backend, ownTriple.map(Backends::of).orElse(null), name);
    }
    boolean otherCpu = ownCpu().filter(own -> !own.equals(name)).isPresent();
    var retargeting = new Retargeting(foreign ? backend : null, otherCpu);
    return new Target(
            name,
            backend,
            machine,
            flags.stream().filter(flag -> !machine.contains(flag)).toList(),
            retargeting.changes(snapshot) ? retargeting : null,
            cpu == null && !foreign ? ownCpu().orElse(null) : null)
        .forAssembler();
  }

  private String tripleFor(String architecture) {
    return ownTriple
        .filter(own -> Backends.architecture(own).equals(Backends.architecture(architecture)))
        .orElse(Backends.defaultTriple(architecture));
  }

  private Optional<String> ownCpu() {
    return snapshot.parts().stream()
        .map(Part::name)
        .filter(Objects::nonNull)
        .limit(16)
        .flatMap(function -> FunctionAttributes.value(snapshot, function, "target-cpu").stream())
        .filter(cpu -> !cpu.isEmpty())
        .findFirst();
  }

  /** Only {@code llc} knows its CPUs, and it merely warns of another. */
  private boolean knows(String triple, @Nullable String cpu) {
    var outcome =
        llvm.ask("llc", List.of("-mtriple=" + triple, "-mcpu=" + requireNonNullElse(cpu, "")));
    return outcome.succeeded()
        && !outcome.errors().contains("is not a recognized processor")
        && !"help".equals(cpu);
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
