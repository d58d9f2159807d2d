// Ops that exchange data between partitions.
#include "hlo/stablehlo/ops/converters.h"

namespace picohlo::stablehlo::convert {
namespace {

// Says whether there is one. A handle of 0 is none.
bool ReadChannel(Operation& op) {
  op.fields.Unfold("channel_handle", Fields::Unknown::kIgnored);
  const int64_t handle = op.fields.Integer("handle channel_id", 0);
  if (handle > 0) op.attributes.push_back(attr::kChannelId(handle));
  return handle > 0;
}

// HLO's all-to-all puts the pieces where they were cut, along `split`. This joins them along
// `concat`.
Instruction* MovePieces(Builder& b, Instruction* x, int64_t pieces, int split, int concat) {
  if (split == concat) return x;
  DimVector dims = x->dims();
  dims[split] /= pieces;
  DimVector apart = dims;
  apart.insert(split, pieces);
  DimVector order = OtherDims(apart.size(), {split});
  order.insert(concat, split);
  dims[concat] *= pieces;
  return b.Reshape(b.Transpose(b.Reshape(x, apart), order), dims);
}

}  // namespace

Instruction* Collective(Operation& op) {
  ReadChannel(op);
  return EmitWithReducers(op);
}

Instruction* CrossReplicaSum(Operation& op) {
  op.callees.push_back(op.b.Reducer(Opcode::kAdd, op.operands[0]->type()));
  return Direct(op);
}

Instruction* AllToAll(Operation& op) {
  ReadChannel(op);
  op.ReadAttributes(Opcode::kAllToAll);
  const int64_t split = op.fields.Integer("split_dimension", -1);
  const int64_t concat = op.fields.Integer("concat_dimension", -1);
  const int64_t pieces = op.fields.Integer("split_count", 0);
  // MHLO may instead have an operand for each device.
  if (pieces == 0 && split == -1) return op.Emit(Opcode::kAllToAll);
  for (Instruction*& x : op.operands) {
    if (!x->shape().is_static()) return op.FailUnsupported({"its operands must be of known size"});
    if (split < 0 || split >= x->rank() || concat < 0 || concat >= x->rank() || pieces < 1 ||
        pieces > kMaxPartitions || x->dims()[split] % pieces != 0) {
      return op.Fail({"its dimensions and split_count do not fit ", x->shape()});
    }
    x = op.b.Op(Opcode::kAllToAll, {x}, op.attributes);
    if (op.ok()) x = MovePieces(op.b, x, pieces, static_cast<int>(split), static_cast<int>(concat));
  }
  return OneOrTuple(op.b, op.operands);
}

// The first of what an all-gather collects.
Instruction* CollectiveBroadcast(Operation& op) {
  const bool has_channel = ReadChannel(op);
  op.ReadAttributes(Opcode::kAllReduce);
  const int64_t first = 0;
  op.attributes.append({attr::kDimensions({&first, 1}), attr::kUseGlobalDeviceIds(has_channel)});
  Instruction* x = op.operands[0];
  DimVector dims = x->dims();
  dims.insert(0, 1);
  Instruction* all = op.b.Op(Opcode::kAllGather, {op.b.Reshape(x, dims)}, op.attributes);
  return op.b.Reshape(op.b.SliceInDim(all, 0, 0, 1), x->dims());
}

}  // namespace picohlo::stablehlo::convert
