// Steps that reach the other partitions.
#ifndef PICOHLO_INTERP_KERNELS_COLLECTIVE_KERNELS_H_
#define PICOHLO_INTERP_KERNELS_COLLECTIVE_KERNELS_H_

#include <cstdint>

#include "interp/kernels/collective/exchange.h"
#include "interp/kernels/tile/tile_op.h"
#include "interp/runtime/frame.h"

namespace picohlo {

// A reducer that is one elementwise op, as tile ops. Only a narrow type has the last three.
struct TileReducer {
  static constexpr int kRegisterBytes = 1024;

  TileOp apply = {};
  TileOp widen = {};
  TileOp round = {};
  TileOp narrow = {};
  // The op takes the reducer's parameters in reverse.
  bool is_swapped = false;
  // Sums and products of narrow floats are rounded only at the end.
  bool rounds_once = false;
  // It is a sum of floats over more members than one block holds.
  bool is_blocked = false;
  Padding<1> padding;
};

struct CollectiveParams {
  // The scratch starts with three registers, if the reducer needs them.
  int64_t register_bytes() const {
    return tiles.widen.function || tiles.is_blocked ? 3 * TileReducer::kRegisterBytes : 0;
  }

  collective::Plan plan;
  ImageList<int64_t> groups;
  // The operands come first, and then as many results.
  ImageList<Address> arrays;
  Address scratch;
  // The callee is for a reducer that has no tile ops.
  TileReducer tiles;
  Callee callee;
  // Errors start with the op's name, and its line unless that is 0.
  ImageText name;
  int line = 0;
};
extern const StepKernel<CollectiveParams> kCollectiveKernel;

struct PartitionIdParams {
  int partitions = 1;
  Padding<4> padding;
  Address result;
};
extern const StepKernel<PartitionIdParams> kPartitionIdKernel;

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_COLLECTIVE_KERNELS_H_
