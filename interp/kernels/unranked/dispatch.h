// Elementwise loops on arrays whose shapes are known only at run time.
#ifndef PICOHLO_INTERP_KERNELS_UNRANKED_DISPATCH_H_
#define PICOHLO_INTERP_KERNELS_UNRANKED_DISPATCH_H_

#include <cstdint>

#include "hlo/types/shape.h"
#include "interp/kernels/loop/loop.h"
#include "interp/runtime/frame.h"

namespace picohlo {

// An array, and where its dimensions are found.
struct ShapedOperand {
  Dims FindDims(const Frame& frame) const;

  Address data;
  int width = 0;
  // The dimensions are those of this input if it is not -1, or else in the DimVector at
  // `stored_dims` if that is bound, or else static.
  int input = -1;
  Address stored_dims;
  ImageList<int64_t> static_dims;
};

struct ShapedResult {
  Address data;
  // The run's dimensions must fit it.
  ImageShape shape;
  // The output that it is written to, or -1 if it is in the workspace.
  int64_t output = -1;
};

struct RankDispatch {
  // In a case's slots, the space of an address whose offset numbers a class, or after them a
  // result.
  static constexpr uint32_t kOperandSpace = LoopSlot::kRegisters - 1;

  // The operands that are not scalars.
  ImageList<ShapedOperand> classes;
  ImageList<ShapedResult> results;
  // Each is the bytecode for one tile, in the order of ChooseCase().
  ImageList<Loop> cases;
  int64_t max_elements = 0;
  // The address of the DimVector that gets the results' dimensions.
  Address dims;
  // For each class, the op that repeats an element along a row, from slot 1 to slot 0.
  ImageList<TileOp> fills;
  int64_t max_tasks = 1;
  int64_t elements_per_task = 1;
  // A task has its case's bytes_per_task, and from `staging_offset` on a tile for each class.
  Address scratch;
  Word staging_offset;
  Word staging_bytes;
  Word bytes_per_task;
};
extern const StepKernel<RankDispatch> kRankDispatchKernel;

// For n shapes that broadcast: 0 if there is one. Otherwise i if all but the i-th hold one element;
// n if they hold the same elements; or n plus the rank of their minimum broadcast shapes.
int ChooseCase(List<Dims> shapes, Dims result);

// Gives an output the elements and dimensions of an array that lies elsewhere.
struct CopyShaped {
  ShapedOperand from;
  ShapedResult to;
};
extern const StepKernel<CopyShaped> kCopyShapedKernel;

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_UNRANKED_DISPATCH_H_
