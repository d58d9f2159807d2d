// How the shardings of a gather's or scatter's arrays follow from one another.
//
// The two ops are alike. Windows of the operand (for a scatter, also of its result) are picked by
// the indices, and make up a third array: the gather's output, or the scatter's updates. Each of
// that array's dimensions either runs along a window, or is a batch dimension of the indices. So
// every function here takes either op, and calls that array "the windows".
#ifndef PICOHLO_SHARDING_ALGEBRA_GATHER_SCATTER_H_
#define PICOHLO_SHARDING_ALGEBRA_GATHER_SCATTER_H_

#include <cstdint>
#include <optional>

#include "hlo/ir/module.h"
#include "hlo/sharding/sharding.h"

namespace picohlo {

// The batch dimensions pass their tiles on, and the tiles of the others become replicas.
const Sharding* WindowsShardingFromIndices(Arena& arena, const Instruction& op,
                                           const Sharding* indices);
const Sharding* IndicesShardingFromWindows(Arena& arena, const Instruction& op,
                                           const Sharding* windows);

// The devices that are enough to do the op split along its batch dimensions alone: of those that
// differ along another dimension, the first. It is maximal if no batch dimension is tiled.
const Sharding* EffectiveWindowsSharding(Arena& arena, const Instruction& op,
                                         const Sharding* windows);
const Sharding* EffectiveIndicesSharding(Arena& arena, const Instruction& op,
                                         const Sharding* indices);

// Tiles pass between the operand and the windows along each dimension that a window spans wholly,
// and along parallel dimensions. Null if any other dimension of the operand is tiled.
const Sharding* WindowsShardingFromOperand(Arena& arena, const Instruction& op,
                                           const Sharding* operand);
// The tiles of other batch dimensions become replicas. If a window that spans only part of its
// dimension is tiled, only the parallel dimensions pass, and with none of those it gives null.
const Sharding* OperandShardingFromWindows(Arena& arena, const Instruction& op,
                                           const Sharding* windows);

// The size of a window along each dimension of the operand.
DimVector WindowSizes(const Instruction& op);

// Dimensions along which position i of the indices reaches only position i of the operand, so that
// all three arrays can be split there with no data sent. The lists correspond, and `indices` and
// `windows` increase.
struct ParallelDims {
  DimVector indices;
  DimVector operand;
  DimVector windows;
};

// The op's batching dimensions, and those where a part of the index is an iota. Whoever splits one
// of the latter must subtract the tile's offset from that part.
ParallelDims FindParallelDims(const Instruction& op);

// The dimension along which an integer array counts 0, 1, 2..., if it is an `iota`, a constant, or
// a broadcast of either.
std::optional<int64_t> IotaDimension(const Instruction& array);

// How a scatter combines values, and the scalar that changes nothing.
struct ScatterReduction {
  Opcode opcode = Opcode::kAdd;
  Literal identity;
};

// INVALID_ARGUMENT unless the computation is one add, multiply, minimum, maximum, and, or or xor of
// its two parameters.
StatusOr<ScatterReduction> FindScatterReduction(Arena& arena, const Instruction& scatter);

}  // namespace picohlo

#endif  // PICOHLO_SHARDING_ALGEBRA_GATHER_SCATTER_H_
