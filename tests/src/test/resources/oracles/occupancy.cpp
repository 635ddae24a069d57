// For each line "SM REGISTERS SHARED-BYTES THREADS" of its input, prints the warps per multiprocessor
// that the CUDA toolkit's calculator gives, and the set of factors that limit them.
#include <cuda_occupancy.h>
#include <stdio.h>

// What a device would report, from the table of compute capabilities in NVIDIA's programming guide.
static cudaOccDeviceProp device(int sm) {
  cudaOccDeviceProp p;
  p.computeMajor = sm / 10;
  p.computeMinor = sm % 10;
  p.numSms = 1;
  p.warpSize = 32;
  p.maxThreadsPerBlock = 1024;
  p.maxThreadsPerMultiprocessor = sm == 75 ? 1024 : sm == 80 || sm == 90 ? 2048 : 1536;
  p.regsPerBlock = p.regsPerMultiprocessor = 64 << 10;
  p.sharedMemPerBlock = 48 << 10;
  p.sharedMemPerMultiprocessor = (sm == 75 ? 64 : sm == 90 ? 228 : sm == 80 || sm == 87 ? 164 : 100) << 10;
  p.reservedSharedMemPerBlock = sm < 80 ? 0 : 1024;
  p.sharedMemPerBlockOptin = p.sharedMemPerMultiprocessor - p.reservedSharedMemPerBlock;
  return p;
}

int main() {
  int sm, registers, shared, threads;
  while (scanf("%d %d %d %d", &sm, &registers, &shared, &threads) == 4) {
    cudaOccDeviceProp properties = device(sm);
    cudaOccFuncAttributes kernel;
    kernel.maxThreadsPerBlock = 1024;
    kernel.numRegs = registers;
    kernel.sharedSizeBytes = shared;
    kernel.numBlockBarriers = 1;
    cudaOccDeviceState state;
    cudaOccResult result;
    if (cudaOccMaxActiveBlocksPerMultiprocessor(&result, &properties, &kernel, &state, threads, 0) != CUDA_OCC_SUCCESS) {
      return 1;
    }
    unsigned limits = result.limitingFactors;
    printf("%d%s%s%s\n", result.activeBlocksPerMultiprocessor * ((threads + 31) / 32),
           limits & OCC_LIMIT_REGISTERS ? " registers" : "", limits & OCC_LIMIT_SHARED_MEMORY ? " shared-memory" : "",
           limits & (OCC_LIMIT_WARPS | OCC_LIMIT_BLOCKS) ? " work-group-size nothing" : "");
  }
}
