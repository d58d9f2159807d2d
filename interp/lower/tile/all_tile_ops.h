// Every family of tile ops, for tests and tools that select ops without lowering a module.
#ifndef PICOHLO_INTERP_LOWER_TILE_ALL_TILE_OPS_H_
#define PICOHLO_INTERP_LOWER_TILE_ALL_TILE_OPS_H_

#include <cstddef>

#include "interp/lower/tile/select.h"

namespace picohlo {

// Use it as in SelectWiden(*AllTileOps(), type).Find(isa).
class AllTileOps {
 public:
  Schedule& operator*() { return schedule_; }

 private:
  static constexpr const KernelFamily* kFamilies[] = {
      &kF32Kernels,   &kF32MathKernels, &kF32RareMathKernels, &kF64Kernels,       &kInt32Kernels,
      &kInt64Kernels, &kComplexKernels, &kConvertKernels,     &kConvertAnyKernels};

  std::byte bytes_[1024];
  Arena arena_{bytes_};
  LowerOptions options_;
  Schedule schedule_{kFamilies, options_, {Target::Baseline()}, arena_, arena_};
};

}  // namespace picohlo

#endif  // PICOHLO_INTERP_LOWER_TILE_ALL_TILE_OPS_H_
