// Elementwise loops on arrays whose shapes are known only at run time.
#ifndef PICOHLO_INTERP_KERNELS_UNRANKED_DISPATCH_H_
#define PICOHLO_INTERP_KERNELS_UNRANKED_DISPATCH_H_

#include <cstddef>
#include <cstdint>

#include "hlo/types/shape.h"
#include "interp/kernels/loop/loop.h"
#include "interp/runtime/frame.h"

namespace picohlo {

// An array, and where its dimensions are found.
struct ShapedOperand {
  enum class Source : uint8_t { kStatic, kInput, kWorkspace };

  Dims FindDims(const Frame& frame) const;

  Address data;
  int width = 0;
  Source source = Source::kStatic;
  Dims static_dims;
  int input = 0;
  // Of a DimVector.
  Address stored_dims;
};

struct ShapedResult {
  Address data;
  // The run's dimensions must fit it.
  Shape shape;
  // The output that it is written to, or -1 if it is in the workspace.
  int output = -1;
};

struct RankDispatch {
  // In a case's slots, the space of an address whose offset numbers a class, or after them a
  // result.
  static constexpr uint32_t kOperandSpace = LoopSlot::kRegisters - 1;

  // The operands that are not scalars.
  List<ShapedOperand> classes;
  List<ShapedResult> results;
  // Each is the bytecode for one tile, in the order of ChooseCase().
  List<Loop> cases;
  int64_t max_elements = 0;
  // For a DimVector, which gets the results' dimensions.
  Address dims;
  // Repeats an element along a row, for each class: from slot 1 to slot 0.
  List<TileOp> fills;
  int max_tasks = 1;
  int64_t elements_per_task = 1;
  // A task has its case's bytes_per_task, and from `staging_offset` on a tile for each class.
  Address scratch;
  ptrdiff_t staging_offset = 0;
  ptrdiff_t staging_bytes = 0;
  ptrdiff_t bytes_per_task = 0;
};
void RunRankDispatch(const RankDispatch& dispatch, Frame& frame);

// For n shapes that broadcast: 0 if there is one. Otherwise i if all but the i-th hold one element;
// n if they hold the same elements; or n plus the rank of their minimum broadcast shapes.
int ChooseCase(List<Dims> shapes, Dims result);

// Gives an output the elements and dimensions of an array that lies elsewhere.
struct CopyShaped {
  ShapedOperand from;
  ShapedResult to;
};
void RunCopyShaped(const CopyShaped& copy, Frame& frame);

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_UNRANKED_DISPATCH_H_
