// Each kernel changes its results in place. All but the wide ones take one window after another in
// the row-major order of the indices. A kernel skips a window that is not wholly within bounds.
#ifndef PICOHLO_INTERP_KERNELS_INDEXING_SCATTER_H_
#define PICOHLO_INTERP_KERNELS_INDEXING_SCATTER_H_

#include "hlo/ir/opcode.h"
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

  // The rest is for the kernels with wide totals.
  Opcode opcode = Opcode::kAdd;
  // Two runs may share some elements without starting at the same one.
  bool runs_overlap = false;
  int64_t result_count = 0;
  Address scratch;
};

// Where a run of updates goes, and where it comes from.
struct ScatterRun {
  int64_t to;
  int64_t from;
};

// Each update replaces what is there.
void RunScatterAssign(const ScatterParams& params, Frame& frame);

enum class ScatterArithmetic : uint8_t { kAdd, kMaximum, kMinimum };
using ScatterKernel = void (*)(const void* params, Frame& frame);
// The kernel that combines one array of this type with its updates so, or null if there is none.
ScatterKernel FindArithmeticScatter(ScatterArithmetic arithmetic, ElementType type);

// These two combine one array with its updates in WideTotals, and round each element once. The
// first has a total for each element in its scratch.
void RunScatterDenseTotals(const ScatterParams& params, Frame& frame);
// This one takes time and scratch that follow the updates. Its scratch has a ScatterRun for each
// run, or for each element of the updates if runs overlap. Where few updates turn out to meet, it
// may add them in order.
void RunScatterSortedTotals(const ScatterParams& params, Frame& frame);

// What is there, then the updates, are the combiner's parameters.
void RunScatterCall(const ScatterParams& params, Frame& frame);

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_INDEXING_SCATTER_H_
