package dev.irlens.codegen.amdgpu;

import com.google.common.collect.Iterables;
import dev.irlens.codegen.backend.Header;
import dev.irlens.codegen.backend.Job;
import dev.irlens.codegen.backend.MachinePressure;
import dev.irlens.passes.source.Site;
import dev.irlens.passes.tool.ToolException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Has {@code llc} print the pressure in machine IR that is scheduled, but not yet allocated. */
final class Scheduled {
  private static final String PRINTER = "amdgpu-print-rp";
  private static final Pattern FUNCTION = Pattern.compile("(?m)^name: ");

  private Scheduled() {}

  static Map<String, MachinePressure> pressure(
      Job job, byte[] module, Function<String, Optional<Site>> sites) {
    if (job.target().llcFlags().stream().anyMatch(flag -> flag.matches("--?O=?0"))) {
      throw new ToolException("llc does not schedule at -O0");
    }
    var mir =
        job.llc(module, List.of("-stop-after=machine-scheduler"))
            .success()
            .orElseThrow(
                () -> new ToolException("llc does not stop after its scheduler with these flags"));
    var flags = new ArrayList<>(job.target().machineFlags());
    job.target().llcFlags().stream()
        .filter(flag -> flag.matches("--?m(triple|arch|cpu|attr)=.*") && !flags.contains(flag))
        .forEach(flags::add);
    flags.addAll(List.of("-x=mir", "-run-pass=" + PRINTER));
    var printed = job.llvm().run("llc", flags, mir.output());
    if (!printed.succeeded()) {
      throw new ToolException(
          printed.errors().contains(PRINTER + " is not registered")
              ? "this LLVM cannot print it; 18 and later can"
              : "llc cannot read its own machine IR of this function");
    }
    var functions = new HashMap<String, MachinePressure>();
    for (var text : Iterables.skip(List.of(FUNCTION.split(printed.errors())), 1)) {
      var symbol = text.lines().findFirst().orElse("");
      boolean oneFile =
          job.sourceOf(symbol)
              .flatMap(name -> Hardware.of(job.target(), new Header(job.snapshot(), name)))
              .filter(hardware -> hardware.agprs() == Hardware.Agprs.UNIFIED)
              .isPresent();
      var dump = PressureDump.read(text, sites);
      new LiveLanes(dump, oneFile ? Hardware.Agprs.UNIFIED : Hardware.Agprs.SEPARATE)
          .pressure()
          .ifPresent(found -> functions.put(symbol, found));
    }
    return functions;
  }
}
