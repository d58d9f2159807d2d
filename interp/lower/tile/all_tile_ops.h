// Every family of tile ops, for tests and tools that select ops without lowering a module.
#ifndef PICOHLO_INTERP_LOWER_TILE_ALL_TILE_OPS_H_
#define PICOHLO_INTERP_LOWER_TILE_ALL_TILE_OPS_H_

#include <string_view>

#include "interp/kernels/families.h"
#include "interp/lower/tile/select.h"

namespace picohlo {

// Use it as in SelectWiden(*AllTileOps(), type).Find(isa).
class AllTileOps final : public KernelSource {
 public:
  KernelSource& operator*() { return *this; }

  // Choosing an op needs no image.
  ImageWriter& image() override { __builtin_trap(); }
  Target target() const override { return Target::Baseline(); }
  const void* RequireFamily(std::string_view name) override { return FindFamily(name); }
  const void* FindFamily(std::string_view name) override {
    for (const KernelFamily* family :
         {&kF32Kernels, &kF32MathKernels, &kF32RareMathKernels, &kF64Kernels, &kInt32Kernels,
          &kInt64Kernels, &kComplexKernels, &kConvertKernels, &kConvertAnyKernels}) {
      if (family->name == name) return family->table;
    }
    return nullptr;
  }
};

}  // namespace picohlo

#endif  // PICOHLO_INTERP_LOWER_TILE_ALL_TILE_OPS_H_
