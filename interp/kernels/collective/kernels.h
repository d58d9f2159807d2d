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
  // A sum of floats over more members than one block holds.
  bool is_blocked = false;
};

struct CollectiveParams {
  // The scratch starts with three registers, if the reducer needs them.
  int64_t register_bytes() const {
    return tiles.widen.function || tiles.is_blocked ? 3 * TileReducer::kRegisterBytes : 0;
  }

  collective::Plan plan;
  const Address* operands = nullptr;
  const Address* results = nullptr;
  Address scratch;
  // The callee is for a reducer that has no tile ops.
  TileReducer tiles;
  Callee callee;
  // Of the instruction, for errors.
  int line = 0;
};

void RunCollective(const CollectiveParams& params, Frame& frame);

struct PartitionIdParams {
  int partitions = 1;
  Address result;
};

void RunPartitionId(const PartitionIdParams& params, Frame& frame);

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_COLLECTIVE_KERNELS_H_
