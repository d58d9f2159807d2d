// The converters that the table of ops names, by file.
#ifndef PICOHLO_HLO_STABLEHLO_OPS_CONVERTERS_H_
#define PICOHLO_HLO_STABLEHLO_OPS_CONVERTERS_H_

#include "hlo/stablehlo/ops/operation.h"

namespace picohlo::stablehlo::convert {

// arrays.cc. Direct is for an op that the IR has with the same operands and plain attributes.
Converter Direct, Broadcast, BroadcastInDim, Compare, Constant, DynamicBroadcast, DynamicGather,
    DynamicPad, DynamicSlice, Gather, IndexSelect, Pad, ReducePrecision, Sized, Slice;

// contractions.cc
Converter Convolution, Dot, DotGeneral, Einsum, RaggedDot;

// regions.cc
Converter Barrier, Branches, Body, Identity, Infeed, Outfeed, Reduction, Sort, While;

// collectives.cc
Converter AllToAll, Collective, CollectiveBroadcast, CrossReplicaSum;

// calls.cc
Converter Call, Composite, CustomCall;

// chlo.cc
Converter Atan, BesselI1e, Conj, ConstantLike, Digamma, ErfInv, IsInf, LogGamma, MultiplyHigh,
    NextAfter, Polygamma, Square, Zeta;

// annotations.cc
Converter ManualComputation, ShardingConstraint, ShardingGroup;

// What several of them share.

// The window of an op with `rank` windowed dimensions. It lasts as the op's fields do.
List<WindowDim> ReadWindow(Operation& op, Dims sizes);
// Makes the op's regions its callees, which take just their arguments. Operands are converted to
// the types that a sole reducer has, which may be wider.
void SealReducers(Operation& op);
// A call of the op's region on `arguments`, and on what it captures.
Instruction* CallRegion(Operation& op, List<Instruction*> arguments);
// A custom call of the op's shape; one that waits for refinement, if a size is not known.
Instruction* EmitCustomCall(Operation& op, std::string_view target);
// Gives the operands of a `chlo.broadcast_` op the dimensions of its result.
void BroadcastOperands(Operation& op);

}  // namespace picohlo::stablehlo::convert

#endif  // PICOHLO_HLO_STABLEHLO_OPS_CONVERTERS_H_
