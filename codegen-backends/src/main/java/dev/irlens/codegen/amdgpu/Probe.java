package dev.irlens.codegen.amdgpu;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.irlens.codegen.backend.Header;
import dev.irlens.codegen.backend.Job;
import dev.irlens.model.ir.Quoted;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * An empty kernel that holds just so many registers and bytes of LDS, to hear its occupancy from
 * LLVM. An amount of 0 is left to LLVM.
 *
 * @param unified whether what is beyond the VGPRs that can be named is AGPRs
 */
record Probe(String attributes, long vgprs, boolean unified, long sgprs, long lds) {
  /** LLVM's count of SGPRs takes in up to so many special ones, by target and version. */
  private static final int MOST_SPECIAL_SGPRS = 6;

  /** What bears on the occupancy of a function. */
  static String attributes(Header header, Launch launch) {
    var attributes = new LinkedHashMap<String, String>();
    attributes.put(Launch.GROUP_SIZE, launch.sizes());
    if (launch.leastWaves() > 0) {
      attributes.put(Launch.WAVES, launch.waves());
    }
    for (var key : List.of("target-cpu", "target-features", Hardware.DYNAMIC_BLOCK)) {
      header.value(key).ifPresent(value -> attributes.put(key, value));
    }
    return attributes.entrySet().stream()
        .map(each -> Quoted.of(each.getKey()) + "=" + Quoted.of(each.getValue()))
        .collect(joining(" "));
  }

  /** The waves that LLVM gives each, from one run. One that it does not compile is absent. */
  static Map<Probe, Long> compile(List<Probe> probes, Job job) {
    var waves = new HashMap<Probe, Long>();
    if (probes.isEmpty()) {
      return waves;
    }
    var text = new StringBuilder("target triple = " + Quoted.of(job.target().triple()) + "\n");
    for (int i = 0; i < probes.size(); i++) {
      for (int special : probes.get(i).specialSgprs()) {
        text.append(probes.get(i).kernel(name(i, special), special));
      }
    }
    // The functions of a retargeted module lose the CPU that they name.
    var module =
        job.target().adaptation() == null
            ? text.toString()
            : text.toString().replace("\"target-", "\"original-target-");
    var outcome = job.llvm().run("llc", job.target().machineFlags(), module.getBytes(UTF_8));
    var functions = job.read(outcome).functions();
    for (int i = 0; i < probes.size(); i++) {
      var probe = probes.get(i);
      for (int special : probe.specialSgprs()) {
        var figures = Amdgpu.comments(functions.getOrDefault(name(i, special), ""));
        long counted = figures.getOrDefault("TotalNumSgprs", figures.getOrDefault("NumSgprs", 0L));
        if (figures.containsKey("Occupancy") && (probe.sgprs == 0 || probe.sgprs == counted)) {
          waves.put(probe, figures.get("Occupancy"));
        }
      }
    }
    return waves;
  }

  private static String name(int index, int special) {
    return "probe" + index + "_" + special;
  }

  private List<Integer> specialSgprs() {
    return IntStream.rangeClosed(0, sgprs == 0 ? 0 : MOST_SPECIAL_SGPRS / 2)
        .mapToObj(pairs -> 2 * pairs)
        .toList();
  }

  private String kernel(String name, int special) {
    var clobbers = new ArrayList<String>();
    long plain = unified ? Math.min(vgprs, Hardware.NAMEABLE_VGPRS) : vgprs;
    if (plain > 0) {
      clobbers.add("~{v" + (plain - 1) + "}");
    }
    if (vgprs > plain) {
      clobbers.add("~{a" + (vgprs - plain - 1) + "}");
    }
    if (sgprs > 0) {
      clobbers.add("~{s" + (sgprs - special - 1) + "}");
    }
    var global =
        "@%s.lds = internal addrspace(3) global [%d x i8] undef, align 4\n".formatted(name, lds);
    var store = "  store volatile i8 0, ptr addrspace(3) @" + name + ".lds\n";
    return """
    %sdefine amdgpu_kernel void @%s() %s {
    %s  call void asm sideeffect "", "%s"()
      ret void
    }
    """
        .formatted(
            lds > 0 ? global : "",
            name,
            attributes,
            lds > 0 ? store : "",
            String.join(",", clobbers));
  }
}
