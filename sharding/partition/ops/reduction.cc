// A reduce along dimensions that are split. The init value counts once, whatever it is.
#include "sharding/algebra/gather_scatter.h"
#include "sharding/partition/ops/ops.h"
#include "sharding/rules/reducers.h"

namespace picohlo::spmd {
namespace {

bool ChangesNothing(const Instruction& init, const ScatterReduction& reduction) {
  if (!init.Is(Opcode::kConstant)) return false;
  if (IsFloat(init.type()) && reduction.opcode == Opcode::kAdd) {
    return init.literal().GetDouble() == 0;
  }
  return init.literal() == reduction.identity;
}

Instruction* ReduceByCollective(SplitOp& s, const ScatterReduction& reduction) {
  const Opcode opcode = reduction.opcode;
  Instruction* init = s.b.Convert(s.Operand(1), s.PartialType(opcode));
  const bool is_neutral = ChangesNothing(*s.op.operand(1), reduction);
  Instruction* neutral = is_neutral ? init : s.PartialIdentity(reduction);
  Instruction* result =
      s.Combine(s.LocalPartial({s.FilledOperand(0, neutral), neutral}, opcode), opcode);
  if (!is_neutral) result = s.b.Op(opcode, {s.b.Spread(init, result), result});
  return s.b.Convert(result, s.op.type());
}

// The op's reducer on values that each come with a flag, and are ignored unless it is set. That
// gives it an identity.
Computation* SkippingReducer(SplitOp& s) {
  const int count = s.operands.size() / 2;
  return s.b.Callee("reduce_valid", [&](Builder& b) {
    Vector<Instruction*> values(s.temp);
    Instruction* valid[2] = {};
    for (int side = 0; side < 2; ++side) {
      for (int i = 0; i <= count; ++i) {
        const ElementType type = i < count ? s.op.operand(i)->type() : ElementType::kPred;
        valid[side] = b.Parameter(side * (count + 1) + i, Shape::Scalar(type));
        if (i < count) values.push_back(valid[side]);
      }
    }
    Instruction* both = b.Op(Opcode::kCall, values, {}, {s.op.callee()});
    Vector<Instruction*> results(s.temp);
    for (int i = 0; i < count && b.ok(); ++i) {
      Instruction* reduced = both->shape().is_tuple() ? b.Element(both, i) : both;
      results.push_back(
          b.Select(valid[0], b.Select(valid[1], reduced, values[i]), values[count + i]));
    }
    results.push_back(b.Or(valid[0], valid[1]));
    return b.Tuple(results);
  });
}

// The tuple of each partition's own results.
Instruction* ReduceTiles(SplitOp& s) {
  ShardBuilder& b = s.b;
  const int count = s.operands.size() / 2;
  const Dims whole = s.op.operand(0)->dims();
  Instruction* no = b.Scalar(ElementType::kPred, 0);
  Instruction* valid = b.Broadcast(b.Scalar(ElementType::kPred, 1), s.TilingOf(0).ShardDims(whole));
  for (const int64_t d : s.op.dimensions()) {
    valid = b.FillPadding(valid, static_cast<int>(d), whole[d], s.SplitAt(0, d), no);
  }
  Vector<Instruction*> operands(s.temp);
  for (int i = 0; i < 2 * count; ++i) {
    operands.push_back(s.Operand(i));
    if (i % count == count - 1) operands.push_back(i < count ? valid : no);
  }
  return b.Op(Opcode::kReduce, operands, s.op.attributes(), {SkippingReducer(s)});
}

// Gathers one result for each tile that is not empty, and reduces those in order. A sum of floats
// is made apart from the other results, as a plain sum, which the engines block and keep wide.
Instruction* ReduceByGathering(SplitOp& s) {
  ShardBuilder& b = s.b;
  const int count = s.operands.size() / 2;
  const Dims whole = s.op.operand(0)->dims();
  const Tiling tiling = s.TilingOf(0);
  DimVector kept = tiling.ShardDims(whole);
  for (const int64_t d : s.op.dimensions()) kept[d] = 1;
  Instruction* partials = ReduceTiles(s);
  const auto sum = [&](Instruction* x, Instruction* init) {
    return b.Reduce(x, b.Convert(init, x->type()), s.op.dimensions(), Opcode::kAdd);
  };
  Vector<Instruction*> operands(s.temp);
  Vector<Instruction*> sums(s.temp);
  for (int i = 0; i < count; ++i) {
    const ElementType type = s.op.operand(i)->type();
    const bool is_sum = AddsFloats(*s.op.callee(), i);
    Instruction* zero = is_sum ? b.Scalar(ComputeType(type), -0.0) : nullptr;
    Instruction* x =
        b.Reshape(is_sum ? sum(s.FilledOperand(i, zero), zero) : b.Element(partials, i), kept);
    for (const int64_t d : s.op.dimensions()) {
      const auto dim = static_cast<int>(d);
      const Split within = JoinAll(b.mesh(), tiling.manual, tiling.dims, dim).value_or(Split());
      x = b.WindowInDim(b.AllGather(x, dim, tiling.dims[d], within), dim,
                        CeilDiv(whole[d], ShardSize(whole[d], tiling.dims[d])),
                        [](int) { return int64_t{0}; });
    }
    operands.push_back(b.Convert(x, type));
    sums.push_back(is_sum ? b.Convert(sum(x, s.Operand(count + i)), type) : nullptr);
  }
  for (int i = 0; i < count; ++i) operands.push_back(s.Operand(count + i));
  Instruction* folded = s.Local(operands);
  if (count == 1 || !b.ok() || !s.temp.status().ok()) return folded;
  for (int i = 0; i < count; ++i) {
    if (sums[i] == nullptr) sums[i] = b.Element(folded, i);
  }
  return b.Tuple(sums);
}

}  // namespace

Instruction* SplitReduce(SplitOp& s) {
  if (s.operands.size() > 2) return ReduceByGathering(s);
  const StatusOr<ScatterReduction> reduction = FindScatterReduction(s.b.arena(), s.op);
  if (!reduction.ok()) return ReduceByGathering(s);
  // Some of the narrowest floats have no infinity to start from.
  const ElementType type = s.PartialType(reduction->opcode);
  return IsFloat(type) && BitWidth(type) < 16 ? ReduceByGathering(s)
                                              : ReduceByCollective(s, *reduction);
}

}  // namespace picohlo::spmd
