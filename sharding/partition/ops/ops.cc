#include "sharding/partition/ops/ops.h"

#include "hlo/types/accumulator.h"
#include "sharding/partition/emit/reshard.h"

namespace picohlo::spmd {
namespace {

// Every factor that is split is parallel, and no attribute names a size.
Instruction* SplitInParallel(SplitOp& s) {
  Vector<Instruction*> operands(s.temp);
  for (int i = 0; i < s.operands.size(); ++i) operands.push_back(s.Operand(i));
  Vector<Shape> results(s.temp);
  for (int array = s.operands.size(); array < s.rule().arrays().size(); ++array) {
    const Shape whole = s.rule().arrays()[array];
    results.push_back(s.b.ArrayShape(whole.type(), s.TilingOf(array).ShardDims(whole.dims())));
  }
  if (!s.b.ok()) return nullptr;
  return s.b.Like(&s.op, operands, s.op.shape().is_tuple() ? s.b.TupleShape(results) : results[0]);
}

ElementType UnsignedLike(ElementType type) {
  switch (BitWidth(type)) {
    case 4:
      return ElementType::kU4;
    case 8:
      return ElementType::kU8;
    case 16:
      return ElementType::kU16;
    case 32:
      return ElementType::kU32;
    case 64:
      return ElementType::kU64;
    default:
      return type;
  }
}

}  // namespace

Tiling SplitOp::TilingOf(int array) const {
  Tiling tiling = rule().TilingOf(b.mesh(), array, strategy);
  tiling.manual = site.slots[operands.size()]->tiling.manual;
  return tiling;
}

Split SplitOp::SplitAt(int array, int64_t dim) const {
  const int factor = rule().FactorOf(array, dim);
  return factor != Rule::kNone ? strategy[factor] : Split();
}

bool SplitOp::IsSplitAs(FactorKind kind, int array, int64_t dim) const {
  return SplitAt(array, dim).is_split() &&
         rule().factors()[rule().FactorOf(array, dim)].kind == kind;
}

DimVector SplitOp::ResultDims() const {
  return TilingOf(operands.size()).ShardDims(rule().arrays()[operands.size()].dims());
}

Instruction* SplitOp::Operand(int i) const { return operands[i]->In(b, TilingOf(i)); }

Instruction* SplitOp::FilledOperand(int i, Instruction* fill) const {
  Instruction* x = b.Convert(Operand(i), fill->type());
  const Shape whole = operands[i]->shape();
  for (int d = 0; d < whole.rank(); ++d) {
    if (IsSplitAs(FactorKind::kReduced, i, d)) {
      x = b.FillPadding(x, d, whole.dim(d), SplitAt(i, d), fill);
    }
  }
  return x;
}

Instruction* SplitOp::Fetch(int i, List<Cover> wanted, Instruction* fill) const {
  Value& value = *operands[i];
  const Dims whole = value.shape().dims();
  const Tiling target = TilingOf(i);
  // A dimension that a partition has all of needs no exchange.
  Tiling tiling = target;
  for (int d = 0; d < whole.size(); ++d) {
    if (!wanted[d].split().is_split()) continue;
    const int64_t cost = value.Cost(b.mesh(), tiling);
    tiling.dims[d] = {};
    if (value.Cost(b.mesh(), tiling) > cost) tiling.dims[d] = target.dims[d];
  }
  Instruction* x = value.In(b, tiling);
  for (int d = 0; d < whole.size() && b.ok(); ++d) {
    const Cover& to = wanted[d];
    if (!to.split().is_split()) continue;
    const Split from = tiling.dims[d];
    Instruction* moved = from.is_split()
                             ? ExchangeInDim(b, x, tiling, d, Cover::Tiles(from, whole[d]), to,
                                             x->shape().element_count() * from.count())
                             : nullptr;
    if (moved == nullptr) {
      x = b.AllGather(x, d, from,
                      JoinAll(b.mesh(), tiling.manual, tiling.dims, d).value_or(Split()));
      moved = b.WindowInDim(x, d, to.length(), [&](int p) {
        return to.Of(p).empty() ? ShardBuilder::kAny : to.Of(p).origin;
      });
    }
    x = moved;
    tiling.dims[d] = to.split();
  }
  for (int d = 0; d < whole.size() && fill != nullptr; ++d) {
    const Cover& to = wanted[d];
    if (!to.split().is_split()) continue;
    x = b.KeepRange(
        x, d, [&](int p) { return -to.Of(p).origin; },
        [&](int p) { return whole[d] - to.Of(p).origin; }, fill);
  }
  return x;
}

Instruction* SplitOp::Local(List<Instruction*> local_operands, List<Attribute> changed,
                            Shape shape) const {
  InlineVector<Attribute, 2 * OpInfo::kMaxAttributes> attributes = op.attributes();
  attributes.append(changed);
  return b.Op(shape, op.opcode(), local_operands, attributes, op.callees());
}

ElementType SplitOp::PartialType(Opcode combiner) const {
  const bool rounds = combiner == Opcode::kAdd || combiner == Opcode::kMultiply;
  return rounds && IsNarrowFloat(op.type()) ? ElementType::kF32 : op.type();
}

Instruction* SplitOp::LocalPartial(List<Instruction*> local_operands, Opcode combiner,
                                   List<Attribute> changed) const {
  const ElementType type = PartialType(combiner);
  if (type == op.type()) return Local(local_operands, changed);
  InlineVector<Attribute, 2 * OpInfo::kMaxAttributes> attributes = op.attributes();
  attributes.append(changed);
  return b.Op(op.opcode(), local_operands, attributes, {b.Reducer(combiner, type)});
}

// The identity of a sum is -0, since adding +0 would turn -0 into +0.
Instruction* SplitOp::PartialIdentity(const ScatterReduction& reduction) const {
  const ElementType type = PartialType(reduction.opcode);
  if (type == op.type()) return b.Constant(reduction.identity);
  return b.Scalar(type, reduction.opcode == Opcode::kAdd ? -0.0 : 1.0);
}

Instruction* SplitOp::Combine(Instruction* partial, Opcode combiner) {
  const Slot& result = *site.slots[operands.size()];
  combined_tiling = TilingOf(operands.size());
  return CombinePartials(b, partial, result.shape.dims(), combiner, Contracted(), result.tiling,
                         *combined_tiling);
}

Instruction* SplitOp::Merge(Instruction* partial) {
  const ElementType type = op.type();
  if (!Contracted().is_split()) return partial;
  if (!IsFloat(type) || UnsignedLike(type) == type) return Combine(partial, Opcode::kAdd);
  // As integers, which keeps -0 and the bits of a NaN.
  const auto cast = [&](Instruction* x, ElementType to) {
    return b.Op(b.ArrayShape(to, x->dims()), Opcode::kBitcastConvert, {x});
  };
  return cast(Combine(cast(partial, UnsignedLike(type)), Opcode::kAdd), type);
}

// What is added as numbers needs -0, since adding +0 would turn -0 into +0.
Instruction* SplitOp::Blank(const Instruction* model) const {
  const ElementType type = RealType(op.type());
  const bool adds_bits = type == op.type() && UnsignedLike(type) != type;
  Instruction* zero = adds_bits ? b.ScalarFromBits(type, 0) : b.Scalar(type, -0.0);
  return b.Spread(IsComplex(op.type()) ? b.Op(Opcode::kComplex, {zero, zero}) : zero, model);
}

Instruction* EmitSplit(SplitOp& s) {
  switch (s.op.opcode()) {
    case Opcode::kConcatenate:
      return SplitConcatenate(s);
    case Opcode::kConvolution:
      return SplitConvolution(s);
    case Opcode::kDot:
      return SplitDot(s);
    case Opcode::kDynamicSlice:
      return SplitDynamicSlice(s);
    case Opcode::kDynamicUpdateSlice:
      return SplitDynamicUpdateSlice(s);
    case Opcode::kGather:
      return SplitGather(s);
    case Opcode::kPad:
      return SplitPad(s);
    case Opcode::kReduce:
      return s.Contracted().is_split() ? SplitReduce(s) : SplitInParallel(s);
    case Opcode::kReduceWindow:
      return SplitReduceWindow(s);
    case Opcode::kReshape:
      return SplitReshape(s);
    case Opcode::kReverse:
      return SplitReverse(s);
    case Opcode::kScatter:
      return SplitScatter(s);
    case Opcode::kSelectAndScatter:
      return SplitSelectAndScatter(s);
    case Opcode::kSlice:
      return SplitSlice(s);
    default:
      return IsRegionEdge(s.op) ? s.Operand(0) : SplitInParallel(s);
  }
}

}  // namespace picohlo::spmd
