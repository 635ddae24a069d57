package dev.irlens.codegen.amdgpu;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Iterables;
import dev.irlens.codegen.backend.CountedFunction;
import dev.irlens.codegen.backend.Header;
import dev.irlens.codegen.backend.Job;
import dev.irlens.codegen.backend.MachinePressure;
import dev.irlens.model.ir.Name;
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
  private static final Pattern LDS = Pattern.compile("\\bldsSize:\\s*[1-9]");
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
    var functions = new HashMap<String, MachinePressure>();
    printed(job, mir.output(), "llc cannot read its own machine IR of this function")
        .forEach(
            (symbol, text) -> {
              var hardware =
                  job.sourceOf(symbol)
                      .flatMap(name -> Hardware.of(job.target(), new Header(job.snapshot(), name)));
              new LiveLanes(PressureDump.read(text, sites), agprsOf(hardware))
                  .pressure()
                  .ifPresent(found -> functions.put(symbol, found));
            });
    return functions;
  }

  static Map<String, CountedFunction> asItStands(Job job, byte[] machineIr) {
    var functions = new HashMap<String, CountedFunction>();
    boolean usesLds = LDS.matcher(new String(machineIr, UTF_8)).find();
    printed(job, machineIr, "llc cannot work out what is live in it")
        .forEach(
            (symbol, text) -> {
              var header = new Header(job.snapshot(), Name.plain(Name.Space.GLOBAL, symbol));
              // With LDS the limit depends on how much, which only the whole of codegen tells.
              var limit = usesLds ? null : Budget.withoutLds(job.target(), header).orElse(null);
              var lanes =
                  new LiveLanes(
                      PressureDump.read(text, line -> Optional.empty()),
                      agprsOf(Hardware.of(job.target(), header)));
              lanes
                  .pressure()
                  .ifPresent(
                      found ->
                          functions.put(
                              symbol,
                              new CountedFunction(
                                  found.points(),
                                  found.peak(),
                                  lanes.heldAt(found.peak()),
                                  limit)));
            });
    return functions;
  }

  private static Hardware.Agprs agprsOf(Optional<Hardware> hardware) {
    return hardware
        .map(Hardware::agprs)
        .filter(Hardware.Agprs.UNIFIED::equals)
        .orElse(Hardware.Agprs.SEPARATE);
  }

  /** What the printer says of each function, by its symbol. */
  private static Map<String, String> printed(Job job, byte[] machineIr, String failure) {
    var flags = new ArrayList<>(job.target().machineFlags());
    job.target().llcFlags().stream()
        .filter(flag -> flag.matches("--?m(triple|arch|cpu|attr)=.*") && !flags.contains(flag))
        .forEach(flags::add);
    flags.addAll(List.of("-x=mir", "-run-pass=" + PRINTER));
    var printed = job.llvm().run("llc", flags, machineIr);
    if (!printed.succeeded()) {
      throw new ToolException(
          printed.errors().contains(PRINTER + " is not registered")
              ? "this LLVM cannot print it; 18 and later can"
              : failure);
    }
    var functions = new HashMap<String, String>();
    for (var text : Iterables.skip(List.of(FUNCTION.split(printed.errors())), 1)) {
      functions.put(text.lines().findFirst().orElse(""), text);
    }
    return functions;
  }
}
