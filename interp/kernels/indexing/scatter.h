// Each kernel changes its results in place, one window after another in the row-major order of the
// indices. It skips a window that is not wholly within bounds.
#ifndef PICOHLO_INTERP_KERNELS_INDEXING_SCATTER_H_
#define PICOHLO_INTERP_KERNELS_INDEXING_SCATTER_H_

#include "interp/kernels/indexing/index_walk.h"
#include "interp/runtime/frame.h"

namespace picohlo {

struct ScatterArray {
  ElementType type = ElementType::kInvalid;
  Address updates;
  Address result;
};

struct ScatterParams {
  IndexWalk walk;
  Address indices;
  List<ScatterArray> arrays;
  Callee combiner;
};

// Each update replaces what is there.
void RunScatterAssign(const ScatterParams& params, Frame& frame);

enum class ScatterArithmetic : uint8_t { kAdd, kMaximum, kMinimum };
using ScatterKernel = void (*)(const void* params, Frame& frame);
// The kernel that combines one array of this type with its updates so, or null if there is none.
ScatterKernel FindArithmeticScatter(ScatterArithmetic arithmetic, ElementType type);

// What is there, then the updates, are the combiner's parameters.
void RunScatterCall(const ScatterParams& params, Frame& frame);

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_INDEXING_SCATTER_H_
