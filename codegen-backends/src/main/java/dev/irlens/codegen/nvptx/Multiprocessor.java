package dev.irlens.codegen.nvptx;

import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The limits that NVIDIA publishes for a compute capability, and the occupancy that follows from
 * them when all of the on-chip memory that can be shared memory is.
 *
 * @param sharedBytes of one multiprocessor
 * @param reserved what the driver takes of that for each block
 * @param sharedGranule a block gets shared memory in multiples of this
 */
public record Multiprocessor(
    int mostWarps, int mostBlocks, int sharedBytes, int reserved, int sharedGranule) {
  static final int WARP = 32;
  static final int MOST_REGISTERS = 255;
  static final int LARGEST_BLOCK = 1024;
  private static final int MOST_STATIC_SHARED = 48 << 10;

  /** A warp's registers all come from one of four partitions. */
  private static final int PARTITIONS = 4;

  private static final int REGISTERS_PER_PARTITION = 16 << 10;
  private static final int REGISTER_GRANULE = 8;
  private static final Pattern NAME = Pattern.compile("sm_(\\d{2,3})[af]?");

  /** None for a GPU whose limits are not known here. */
  public static Optional<Multiprocessor> of(String cpu) {
    var name = NAME.matcher(cpu);
    return Optional.ofNullable(
        switch (name.matches() ? Integer.parseInt(name.group(1)) : 0) {
          case 70, 72 -> new Multiprocessor(64, 32, 96 << 10, 0, 256);
          case 75 -> new Multiprocessor(32, 16, 64 << 10, 0, 256);
          case 80 -> new Multiprocessor(64, 32, 164 << 10, 1024, 128);
          case 86 -> new Multiprocessor(48, 16, 100 << 10, 1024, 128);
          case 87 -> new Multiprocessor(48, 16, 164 << 10, 1024, 128);
          case 89, 120, 121 -> new Multiprocessor(48, 24, 100 << 10, 1024, 128);
          case 90, 100, 103 -> new Multiprocessor(64, 32, 228 << 10, 1024, 128);
          default -> null;
        });
  }

  /** The resident warps; 0 if no block fits. */
  public long warps(long registers, long shared, long threads) {
    long blocks =
        Math.min(
            blocksBySize(threads),
            Math.min(blocksByRegisters(registers, threads), blocksByShared(shared)));
    return blocks * warpsOf(threads);
  }

  long blocksBySize(long threads) {
    return threads > LARGEST_BLOCK ? 0 : Math.min(mostBlocks, mostWarps / warpsOf(threads));
  }

  long blocksByRegisters(long registers, long threads) {
    long ofAWarp = roundUp(Math.max(1, registers), REGISTER_GRANULE) * WARP;
    return REGISTERS_PER_PARTITION / ofAWarp * PARTITIONS / warpsOf(threads);
  }

  long blocksByShared(long shared) {
    return shared > MOST_STATIC_SHARED
        ? 0
        : sharedBytes / Math.max(1, roundUp(shared + reserved, sharedGranule));
  }

  /** The most registers per thread that leave room for so many blocks. */
  long registersFor(long blocks, long threads) {
    long warps = roundUp(blocks * warpsOf(threads), PARTITIONS) / PARTITIONS;
    long most = REGISTERS_PER_PARTITION / warps / WARP / REGISTER_GRANULE * REGISTER_GRANULE;
    return Math.min(MOST_REGISTERS, most);
  }

  long sharedFor(long blocks) {
    return Math.min(
        MOST_STATIC_SHARED, sharedBytes / blocks / sharedGranule * sharedGranule - reserved);
  }

  static long warpsOf(long threads) {
    return roundUp(threads, WARP) / WARP;
  }

  private static long roundUp(long number, long granule) {
    return (number + granule - 1) / granule * granule;
  }
}
