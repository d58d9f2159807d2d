#include "interp/lower/demand.h"

#include <algorithm>

#include "hlo/dynamic/size_calls.h"

namespace picohlo {
namespace {

constexpr int kMaxMaskDepth = 4;
constexpr int64_t kNowhere = -1;

bool IsRunTimeSize(const Instruction* value) {
  return value->shape() == Shape::Scalar(ElementType::kS32) && !value->Is(Opcode::kConstant);
}

Demand OnDim(Dims dims, int64_t dim, const Instruction* size, int64_t at_least = 0) {
  return {size, at_least, Product(dims.from(static_cast<int>(dim) + 1)), dims[dim]};
}

// Dimension d of `from` is dimension mapping[d] of `to`, or kNowhere. A demand moves along if it is
// on a dimension, or on the major part of one.
Demands Moved(List<Demand> demands, Dims from, Dims to, Dims mapping) {
  Demands moved;
  const DimVector strides = RowMajorStrides(from);
  for (Demand demand : demands) {
    for (int d = 0; d < from.size(); ++d) {
      if (mapping[d] == kNowhere || to[mapping[d]] != from[d] || from[d] == 1 ||
          strides[d] * from[d] != demand.period() || demand.stride % strides[d] != 0) {
        continue;
      }
      demand.stride = demand.stride / strides[d] * OnDim(to, mapping[d], nullptr).stride;
      moved.push_back(demand);
      break;
    }
  }
  return moved;
}

// Where a predicate can be true.
Demands MaskOf(const Instruction* predicate, int depth = kMaxMaskDepth) {
  if (depth == 0 || predicate->operand_count() == 0) return {};
  const Instruction* first = predicate->operand(0);
  switch (predicate->opcode()) {
    case Opcode::kReshape:
      return MaskOf(first, depth - 1);
    case Opcode::kBroadcast:
      return Moved(MaskOf(first, depth - 1), first->dims(), predicate->dims(),
                   predicate->dimensions());
    case Opcode::kAnd: {
      Demands both = MaskOf(first, depth - 1);
      both.append(MaskOf(predicate->operand(1), depth - 1));
      return both;
    }
    case Opcode::kCompare: {
      const Instruction* limit = predicate->operand(1);
      if (predicate->Get(attr::kDirection) != Comparison::kLt || !first->Is(Opcode::kIota) ||
          !limit->Is(Opcode::kBroadcast) || !IsRunTimeSize(limit->operand(0))) {
        return {};
      }
      return {OnDim(first->dims(), first->Get(attr::kIotaDimension), limit->operand(0))};
    }
    default:
      return {};
  }
}

bool IsCut(const Instruction& op) {
  return IsCallTo(&op, kSliceToDynamic) && op.operand_count() > 0 &&
         op.operand_count() == 1 + op.operand(0)->rank();
}

DimVector DotMapping(const Instruction& dot, int side) {
  const Dims batch = dot.Get(side == 0 ? attr::kLhsBatchDims : attr::kRhsBatchDims);
  const Dims contracting =
      dot.Get(side == 0 ? attr::kLhsContractingDims : attr::kRhsContractingDims);
  const DimVector free = OtherDims(dot.operand(side)->rank(), batch, contracting);
  DimVector mapping = DimVector::Filled(dot.rank(), kNowhere);
  const int first_free = side == 0 ? batch.size() : dot.rank() - free.size();
  for (int i = 0; i < batch.size(); ++i) mapping[i] = batch[i];
  for (int i = 0; i < free.size(); ++i) mapping[first_free + i] = free[i];
  return mapping;
}

// For each dimension of the result, the dimension of the operand whose index it shares.
DimVector SharedDims(const Instruction& op, int operand) {
  DimVector mapping = DimVector::Filled(op.rank(), kNowhere);
  if (op.Is(Opcode::kDot)) return DotMapping(op, operand);
  if (operand != 0 || !op.shape().is_array()) return mapping;
  if (op.Is(Opcode::kTranspose)) return op.dimensions();
  if (op.Is(Opcode::kReduce)) return OtherDims(op.operand(0)->rank(), op.dimensions());
  if (op.Is(Opcode::kSlice)) return Sequence(op.rank());  // Where the size is unchanged.
  if (op.Is(Opcode::kBroadcast)) {
    for (int i = 0; i < op.dimensions().size(); ++i) mapping[op.dimensions()[i]] = i;
  } else if (op.Is(Opcode::kConvolution) && op.Get(attr::kBatchGroupCount) == 1) {
    const ConvDims labels(op.Get(attr::kDimLabels));
    mapping[labels.output[0]] = labels.input[0];
  } else if (op.Is(Opcode::kReduceWindow)) {
    for (int d = 0; d < op.rank(); ++d) {
      const WindowDim& w = op.Get(attr::kWindow)[d];
      if (w.size == 1 && w.stride == 1 && w.pad_low == 0 && w.base_dilation == 1) mapping[d] = d;
    }
  }
  return mapping;
}

// What one use needs of its operand, given what is needed of the user.
Demands OfUse(const Instruction& user, int index, List<Demand> demands) {
  const Instruction* operand = user.operand(index);
  const Dims dims = operand->dims();
  Demands result;
  if (IsCut(user)) {
    for (int d = 0; index == 0 && d < dims.size(); ++d) {
      if (IsRunTimeSize(user.operand(1 + d))) result.push_back(OnDim(dims, d, user.operand(1 + d)));
    }
  } else if (user.Is(Opcode::kReshape) ||
             (IsElementwise(user.opcode()) && operand->rank() == user.rank())) {
    result = demands;
    if (user.Is(Opcode::kSelect) && index == 1) result.append(MaskOf(user.operand(0)));
  } else if (!user.has_side_effect()) {
    result = Moved(demands, user.dims(), dims, SharedDims(user, index));
    for (int d = 0; user.Is(Opcode::kSlice) && d < dims.size(); ++d) {
      const int64_t limit = user.Get(attr::kSlice)[d].limit;
      if (limit < dims[d]) result.push_back(OnDim(dims, d, nullptr, limit));
    }
  }
  return result;
}

// What still holds for the elements that either side needs.
Demands Either(List<Demand> a, List<Demand> b) {
  Demands result;
  for (const Demand& x : a) {
    for (const Demand& y : b) {
      if (x.stride != y.stride || x.extent != y.extent) continue;
      if (x.size != nullptr && y.size != nullptr && x.size != y.size) continue;
      result.push_back(
          {x.size ? x.size : y.size, std::max(x.at_least, y.at_least), x.stride, x.extent});
      break;
    }
  }
  return result;
}

bool HasRunTimeSizes(const Computation& computation) {
  for (const Instruction* op : computation.instructions()) {
    if (IsCut(*op) || (op->Is(Opcode::kCompare) && !MaskOf(op).empty())) return true;
  }
  return false;
}

}  // namespace

void FindDemands(const Computation& computation, Arena& arena,
                 InstructionMap<const Demands*>& demands) {
  if (!HasRunTimeSizes(computation)) return;
  for (const Instruction* op : computation.reversed_instructions()) {
    const Shape shape = op->shape();
    if (op->is_root() || !shape.is_array() || !shape.is_static() || shape.element_count() < 2) {
      continue;
    }
    Demands needed;
    bool is_first = true;
    for (const Use* use : op->uses()) {
      const Demands* of_user = demands.Get(use->user());
      const Demands more =
          OfUse(*use->user(), use->operand_index(), of_user ? of_user->list() : List<Demand>());
      needed = is_first ? more : Either(needed, more);
      is_first = false;
    }
    if (!needed.empty()) demands.Set(op, arena.New<Demands>(needed));
  }
}

}  // namespace picohlo
