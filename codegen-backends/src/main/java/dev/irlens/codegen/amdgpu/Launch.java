package dev.irlens.codegen.amdgpu;

import dev.irlens.codegen.backend.Header;
import java.util.List;

/**
 * The work-group sizes and waves per SIMD that a function's attributes ask for, as far as LLVM
 * honours them.
 *
 * @param leastWaves 0 if none are asked for
 * @param mostWaves 0 if there is no such bound
 */
record Launch(int leastSize, int mostSize, int leastWaves, int mostWaves) {
  static final String GROUP_SIZE = "amdgpu-flat-work-group-size";
  static final String WAVES = "amdgpu-waves-per-eu";
  static final int LARGEST_GROUP = 1024;

  static Launch of(Header header, Hardware hardware) {
    var sizes = header.numbers(GROUP_SIZE);
    if (sizes.size() != 2
        || sizes.get(0) < 1
        || sizes.get(0) > sizes.get(1)
        || sizes.get(1) > LARGEST_GROUP) {
      // Shaders run one wave to a group unless they say otherwise.
      sizes =
          List.of(1, header.hasPrefix("amdgpu_[vlhegp]s") ? hardware.waveSize() : LARGEST_GROUP);
    }
    var waves = header.numbers(WAVES);
    int least = waves.isEmpty() ? 0 : waves.get(0);
    int most = waves.size() < 2 ? 0 : waves.get(1);
    boolean honoured =
        least >= 1
            && least <= (most == 0 ? hardware.mostWaves() : most)
            && most <= hardware.mostWaves();
    return new Launch(sizes.get(0), sizes.get(1), honoured ? least : 0, honoured ? most : 0);
  }

  Launch withSize(int size) {
    return new Launch(size, size, leastWaves, mostWaves);
  }

  Launch withMostSize(int size) {
    return new Launch(
        leastSize <= size && leastSize < mostSize ? leastSize : size, size, leastWaves, mostWaves);
  }

  Launch withLeastWaves(int waves) {
    return new Launch(leastSize, mostSize, waves, mostWaves);
  }

  String sizes() {
    return leastSize + "," + mostSize;
  }

  String waves() {
    return leastWaves + (mostWaves == 0 ? "" : "," + mostWaves);
  }
}
