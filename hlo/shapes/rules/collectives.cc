// Ops that exchange data between partitions. There is one replica.
#include "hlo/ir/module.h"
#include "hlo/shapes/rules/inference.h"

namespace picohlo::shape_rules {
namespace {

class DeviceSet {
 public:
  // Says whether `id` is a device's, and is new.
  bool Add(int64_t id) {
    if (id < 0 || id >= kMaxPartitions) return false;
    uint32_t& word = words_[id / kWordBits];
    const uint32_t before = word;
    word |= uint32_t{1} << (id % kWordBits);
    return word != before;
  }

 private:
  static constexpr int kWordBits = 32;
  uint32_t words_[CeilDiv(kMaxPartitions, kWordBits)] = {};
};

// How many devices take part together. Only the groups of an all-reduce may differ in size.
StatusOr<int64_t> GroupSize(const Inference& in) {
  DeviceSet seen;
  int64_t size = 0;
  int64_t members = 0;
  for (const int64_t id : in.Get(attr::kReplicaGroups)) {
    if (id != kGroupEnd) {
      ++members;
      if (seen.Add(id)) continue;
      return in.Invalid({"replica_groups: ", id, " is repeated or not below ", kMaxPartitions});
    }
    if (members == 0 || (size != 0 && members != size && !in.op().Is(Opcode::kAllReduce))) {
      return in.Invalid({"replica_groups are empty or differ in size"});
    }
    size = members;
    members = 0;
  }
  const int64_t listed = size == 0 ? 1 : size;
  if (in.Get(attr::kChannelId) < 0) return listed;
  const int partitions =
      in.op().parent() != nullptr ? in.op().parent()->module().num_partitions : 1;
  const bool lists_partitions = in.Get(attr::kUseGlobalDeviceIds) || in.op().Is(Opcode::kAllToAll);
  return lists_partitions && size != 0 ? size : listed * (partitions > 1 ? partitions : 1);
}

StatusOr<Shape> ExchangedArray(const Inference& in, int64_t group_size, Shape x, Shape reusable) {
  PICOHLO_ASSIGN_OR_RETURN(const int64_t dim, in.SoleDimension(x.rank()));
  Extents extents(x);
  if (in.op().Is(Opcode::kAllGather)) {
    if (x.dim(dim) > kMaxElements / group_size) return in.Invalid({"the result is too large"});
    extents.dims[dim] *= group_size;
  } else if (x.dim(dim) % group_size != 0) {
    return in.Invalid({"dimension ", dim, " of ", x, " does not divide among ", group_size});
  } else if (in.op().Is(Opcode::kReduceScatter)) {
    extents.dims[dim] /= group_size;
  }
  return in.Array(x.type(), extents, reusable);
}

// Without a dimension to split, an all-to-all has an operand for each device.
StatusOr<Shape> InferTupleAllToAll(const Inference& in, int64_t group_size) {
  if (in.operand_count() != group_size) {
    return in.Invalid({"has ", in.operand_count(), " operands, expected ", group_size});
  }
  for (int i = 1; i < in.operand_count(); ++i) {
    PICOHLO_RETURN_IF_ERROR(in.ExpectOperand(i, in.operand(0)));
  }
  return InferTuple(in);
}

}  // namespace

StatusOr<Shape> InferCollective(const Inference& in) {
  PICOHLO_RETURN_IF_ERROR(in.ExpectOperandsAtLeast(1));
  PICOHLO_ASSIGN_OR_RETURN(const int64_t group_size, GroupSize(in));
  if (in.op().Is(Opcode::kAllToAll) && in.op().dimensions().empty()) {
    return InferTupleAllToAll(in, group_size);
  }
  if (!in.op().callees().empty()) {
    PICOHLO_RETURN_IF_ERROR(in.ExpectReducer(0, 1));
    for (int i = 1; i < in.operand_count(); ++i) {
      PICOHLO_RETURN_IF_ERROR(in.ExpectOperandType(i, in.operand(0).type()));
    }
  }
  return in.OneOrTuple(in.operand_count(), [&](int i, Shape reusable) -> StatusOr<Shape> {
    if (in.op().Is(Opcode::kAllReduce)) return in.operand(i);
    return ExchangedArray(in, group_size, in.operand(i), reusable);
  });
}

StatusOr<Shape> InferCollectivePermute(const Inference& in) {
  DeviceSet sources;
  DeviceSet targets;
  for (Dims rest = in.Get(attr::kSourceTargetPairs); !rest.empty(); rest = rest.from(3)) {
    if (rest.IndexOf(kGroupEnd) != 2 || !sources.Add(rest[0]) || !targets.Add(rest[1])) {
      return in.Invalid({"source_target_pairs must be pairs of ids below ", kMaxPartitions,
                         ", with no source and no target repeated"});
    }
  }
  return in.operand(0);
}

}  // namespace picohlo::shape_rules
