// What the families of products hold. They all have the same rules, which reach kernels only
// through these tables.
#ifndef PICOHLO_INTERP_LOWER_CONTRACTION_TABLES_H_
#define PICOHLO_INTERP_LOWER_CONTRACTION_TABLES_H_

#include <string_view>

#include "interp/kernels/contraction/kernels.h"
#include "interp/lower/lowering.h"

namespace picohlo {

class Weights;
struct Placed;

extern const LoweringRule kProductRules[2];

struct Contraction;

// A kernel for a Gemm that reads bytes where they lie, and has `b` packed in quads.
struct QuadKernel {
  void (*run)(const void* params, Frame& frame) = nullptr;
  std::string_view name;
};

// The entry points for one of the ProductTypes; null where it has none.
struct ProductKernels {
  using Kernel = void (*)(const void* params, Frame& frame);

  Kernel gemm = nullptr;
  Kernel tiny_gemm = nullptr;
  Kernel matvec = nullptr;
  Kernel stage = nullptr;
  Kernel round_sums = nullptr;
  PackFunction pack = nullptr;
  // See PackNarrowPanels().
  bool (*pack_narrow)(Lowering& lowering, const Weights& weights, Placed& panels) = nullptr;
  QuadKernel (*choose_quads)(Lowering&, const Contraction&) = nullptr;
};

struct ProductTable {
  ProductKernels (*kernels)(Isa isa);
};

// Those that make sums of `sum` from operands stored as `stored`. If their family is not listed
// they are all null, and lowering has failed.
ProductKernels ProductKernelsFor(Lowering& lowering, ElementType stored, ElementType sum);

}  // namespace picohlo

#endif  // PICOHLO_INTERP_LOWER_CONTRACTION_TABLES_H_
