// Every family of tile ops, for tests and tools that select ops without lowering a module.
#ifndef PICOHLO_INTERP_KERNELS_TILE_ALL_TILE_OPS_H_
#define PICOHLO_INTERP_KERNELS_TILE_ALL_TILE_OPS_H_

#include <string_view>

#include "interp/kernels/families.h"
#include "interp/kernels/tile/tile_op.h"

namespace picohlo {

// SelectWiden(*AllTileOps(isa), type)
class AllTileOps final : public KernelSource {
 public:
  explicit AllTileOps(Isa isa) : isa_(isa) {}
  KernelSource& operator*() { return *this; }

  ImageWriter& image() override { __builtin_trap(); }  // TRANSITIONAL
  Target target() const override {
    return isa_ == Isa::kPortable ? Target::Baseline() : Target::Host();
  }
  const void* RequireFamily(std::string_view name) override { return FindFamily(name); }
  const void* FindFamily(std::string_view name) override {
    for (const KernelFamily* family :
         {&kF32Kernels, &kF32MathKernels, &kF32RareMathKernels, &kF64Kernels, &kInt32Kernels,
          &kInt64Kernels, &kComplexKernels, &kConvertKernels, &kConvertAnyKernels}) {
      if (family->name == name) return family->table;
    }
    return nullptr;
  }

 private:
  Isa isa_;
};

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_TILE_ALL_TILE_OPS_H_
