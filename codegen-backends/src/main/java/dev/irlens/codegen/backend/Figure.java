package dev.irlens.codegen.backend;

/** What is measured of a function. The keys are those of the JSON report. */
public enum Figure {
  VGPRS("vgprs", "VGPRs", Cost.NEUTRAL),
  AGPRS("agprs", "AGPRs", Cost.NEUTRAL),
  SGPRS("sgprs", "SGPRs", Cost.NEUTRAL),
  REGISTERS("registers", "registers", Cost.NEUTRAL),
  VGPR_SPILLS("vgprSpills", "VGPR spills", Cost.SPILL),
  SGPR_SPILLS("sgprSpills", "SGPR spills", Cost.SPILL),
  SPILLS("spills", "spills", Cost.SPILL),
  RELOADS("reloads", "reloads", Cost.SPILL),
  SPILL_STORE_BYTES("spillStoreBytes", "B spill stores", Cost.SPILL),
  SPILL_LOAD_BYTES("spillLoadBytes", "B spill loads", Cost.SPILL),
  CALLEE_SPILLS("calleeSpills", "spills in callees", Cost.NEUTRAL),
  CALLEE_SPILL_STORE_BYTES("calleeSpillStoreBytes", "B spill stores in callees", Cost.NEUTRAL),
  SCRATCH_BYTES("scratchBytes", "B scratch", Cost.MEMORY),
  LOCAL_BYTES("localBytes", "B local", Cost.MEMORY),
  STACK_BYTES("stackBytes", "B stack", Cost.MEMORY),
  /** Of a coroutine. The pipeline gives it, and no back end. */
  FRAME_BYTES("frameBytes", "B coroutine frame", Cost.MEMORY),
  DYNAMIC_STACK("dynamicStack", "dynamic stack", Cost.NEUTRAL),
  LDS_BYTES("ldsBytes", "B LDS", Cost.NEUTRAL),
  SHARED_BYTES("sharedBytes", "B shared", Cost.NEUTRAL),
  OCCUPANCY("occupancy", "waves", Cost.GAIN);

  /** What it means when the figure grows. */
  public enum Cost {
    NEUTRAL,
    SPILL,
    MEMORY,
    GAIN
  }

  private final String key;
  private final String unit;
  private final Cost cost;

  Figure(String key, String unit, Cost cost) {
    this.key = key;
    this.unit = unit;
    this.cost = cost;
  }

  public String key() {
    return key;
  }

  /** What follows the number in a sentence. */
  public String unit() {
    return unit;
  }

  public Cost cost() {
    return cost;
  }

  /** Whether a value is the more welcome one. Of all but occupancy, that is the smaller. */
  public boolean prefers(long one, long other) {
    return cost == Cost.GAIN ? one > other : one < other;
  }

  public boolean worsened(long before, long after) {
    return cost == Cost.GAIN ? after < before : cost != Cost.NEUTRAL && after > before;
  }
}
