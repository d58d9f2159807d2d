// The choice of a rule, and the rules that are short.
#include "passes/dynamic/inference/walker.h"

namespace picohlo::dynamic {
namespace {

void InferElementwise(Site& site) {
  const Instruction* op = site.op;
  if (op->operand_count() != 2 || op->Is(Opcode::kMap)) {
    return site.Give(site.AgreeOperands(0, op->operand_count()));
  }
  Sizes sizes;
  for (int d = 0; d < op->rank(); ++d) {
    sizes[d] = site.AgreeOrBroadcast(site.In(0)[d], site.In(1)[d]);
  }
  site.Give(sizes);
}

void InferTuple(Site& site) {
  DimensionSizes& table = site.walker.sizes;
  for (int i = 0; i < site.op->operand_count(); ++i) {
    const Instruction* element = site.op->operand(i);
    for (int leaf = 0; table.IsDynamic(element) && leaf < element->shape().leaf_count(); ++leaf) {
      table.Set(site.op, table.Of(element, leaf), site.op->shape().leaf_offset(i) + leaf);
    }
  }
}

void InferSetSize(Site& site) {
  const int64_t d = site.op->dimensions()[0];
  Instruction* size = site.op->operand(1);
  site.RequireInRange(size, site.op->dims()[d]);
  Sizes sizes = site.In(0);
  sizes[d] = site.walker.static_marks.Get(size) ? nullptr : size;
  site.Give(sizes);
}

void InferBroadcast(Site& site) {
  const Dims mapping = site.op->dimensions();
  Sizes sizes;
  for (int d = 0; d < mapping.size(); ++d) sizes[mapping[d]] = site.In(0)[d];
  site.Give(sizes);
}

// Dimension i of the result is dimension `picked[i]` of `from`.
void GivePicked(Site& site, const Sizes& from, Dims picked) {
  Sizes sizes;
  for (int d = 0; d < picked.size(); ++d) sizes[d] = from[picked[d]];
  site.Give(sizes);
}

// The first `count` operands get the same sizes.
Sizes ConformAll(Site& site, int count) {
  const Sizes sizes = site.AgreeOperands(0, count);
  for (int i = 0; i < count; ++i) site.Conform(i, sizes);
  return sizes;
}

void InferConcatenate(Site& site) {
  const int64_t axis = site.op->dimensions()[0];
  Sizes sizes;
  int64_t static_part = 0;
  for (int i = 0; i < site.op->operand_count(); ++i) {
    for (const int64_t d : OtherDims(site.op->rank(), {axis})) {
      sizes[d] = site.Agree(sizes[d], site.In(i)[d]);
    }
    if (Instruction* size = site.In(i)[axis]) {
      sizes[axis] = sizes[axis] ? site.b.Calc(Opcode::kAdd, sizes[axis], size) : size;
    } else {
      static_part += site.Bounds(i)[axis];
    }
  }
  if (sizes[axis] != nullptr) sizes[axis] = site.b.Plus(sizes[axis], static_part);
  site.Give(sizes);
}

void InferSlice(Site& site) {
  SizeBuilder& b = site.b;
  Sizes sizes;
  for (int d = 0; d < site.op->rank(); ++d) {
    Instruction* size = site.In(0)[d];
    if (size == nullptr) continue;
    const auto [start, limit, stride] = site.op->Get(attr::kSlice)[d];
    if (site.op->dims()[d] == 1) {
      site.RequireAtLeast(size, start + 1, "the size and the end of the slice are");
      continue;
    }
    if (limit < site.Bounds(0)[d]) size = b.AtMost(size, limit);
    if (start > 0) size = b.AtLeast(b.Plus(size, -start), 0);
    b.CheckFits(limit - start + stride - 1);
    sizes[d] = b.Over(b.Plus(size, stride - 1), stride);
  }
  site.Give(sizes);
}

void InferPad(Site& site) {
  SizeBuilder& b = site.b;
  Sizes sizes;
  for (int d = 0; d < site.op->rank(); ++d) {
    Instruction* size = site.In(0)[d];
    if (size == nullptr) continue;
    const auto [low, high, interior] = site.op->Get(attr::kPadding)[d];
    if (interior > 0) size = b.AtLeast(b.Plus(b.Times(size, interior + 1), -interior), 0);
    b.CheckFits(site.Bounds(0)[d] * (interior + 1));
    if (low + high < 0) site.RequireAtLeast(size, -low - high, "the size and what is cut off are");
    sizes[d] = b.Plus(size, low + high);
  }
  site.Give(sizes);
}

void InferTopK(Site& site) {
  Sizes sizes = site.In(0);
  Instruction*& last = sizes[site.Bounds(0).size() - 1];
  if (last != nullptr) last = site.b.AtMost(last, site.op->Get(attr::kK));
  site.Give(sizes);
}

// The result has the operand's sizes, of which those from `first_static` on must be static.
void InferLeading(Site& site, int first_static, const char* rest) {
  if (site.In(0).dynamic_dims() >> first_static != 0) return site.Refuse(rest);
  site.Give(site.In(0));
}

// The two sides of the square matrices agree, and with what they are solved against.
void InferSquare(Site& site) {
  const int rows = site.op->rank() - 2;
  Sizes matrix = site.In(0);
  matrix[rows] = site.Agree(matrix[rows], matrix[rows + 1]);
  Sizes result = matrix;
  if (site.op->Is(Opcode::kTriangularSolve)) {
    result = site.In(1);
    for (int d = 0; d <= rows; ++d) {
      const int own = d < rows || site.op->Get(attr::kLeftSide) ? d : rows + 1;
      matrix[d] = result[own] = site.Agree(matrix[d], result[own]);
    }
    site.Conform(1, result);
  } else {
    result[rows + 1] = matrix[rows];
  }
  matrix[rows + 1] = matrix[rows];
  site.Conform(0, matrix);
  site.Give(result);
}

// The partitions exchange a size as they will the array, so that none takes another's padding.
void RequireSameOnPartitions(Site& site, Instruction* size) {
  SizeBuilder& b = site.b;
  const auto exchange = [&](Instruction* value, List<Computation*> reducer) {
    return b.Op(site.op->opcode(), {value}, site.op->attributes(), reducer);
  };
  const char* what = "a dimension must have one size on all partitions, but has";
  if (site.op->Is(Opcode::kAllReduce)) {
    Instruction* least = exchange(size, {b.Reducer(Opcode::kMinimum, ElementType::kS32)});
    Instruction* most = exchange(size, {b.Reducer(Opcode::kMaximum, ElementType::kS32)});
    return site.Require(b.Compare(least, Comparison::kEq, most), what, least, most);
  }
  // A partition that is sent nothing gets 0, which must not pass for a size.
  Instruction* sent = b.Plus(exchange(b.Plus(size, 1), {}), -1);
  Instruction* got_nothing = b.Equals(sent, -1);
  site.Require(b.Or(got_nothing, b.Compare(sent, Comparison::kEq, size)), what, sent, size);
}

void InferCollective(Site& site) {
  for (int i = 0; i < site.op->operand_count(); ++i) {
    for (int d = 0; d < site.Bounds(i).size(); ++d) {
      if (Instruction* size = site.In(i)[d]) RequireSameOnPartitions(site, size);
    }
  }
  if (site.op->shape().is_tuple()) return InferTuple(site);
  site.Give(site.In(0));
}

void InferCustomCall(Site& site) {
  const auto& handler = site.walker.options.custom_call_handler;
  if (!handler) return site.Refuse("with no handler for it, its operands");
  site.b.Update(handler(site.op, site.walker.sizes));
}

}  // namespace

void InferOp(Site& site) {
  Instruction* op = site.op;
  DimensionSizes& table = site.walker.sizes;
  const int rank = op->operand_count() > 0 ? op->operand(0)->rank() : 0;
  if (IsElementwise(op->opcode()) || op->Is(Opcode::kMap)) {
    if (!op->shape().is_bounded()) return site.Refuse("beside an unbounded one, an operand");
    return InferElementwise(site);
  }
  switch (op->opcode()) {
    case Opcode::kAddDependency:
    case Opcode::kCopy:
    case Opcode::kDynamicUpdateSlice:
    case Opcode::kGelu:
    case Opcode::kOptimizationBarrier:
    case Opcode::kReverse:
      return table.Forward(op->operand(0), op);
    case Opcode::kAllReduce:
    case Opcode::kCollectivePermute:
      return InferCollective(site);
    case Opcode::kBitcastConvert:
      return InferLeading(site, op->rank(), "the dimension that it joins");
    case Opcode::kBroadcast:
      return InferBroadcast(site);
    case Opcode::kCholesky:
    case Opcode::kTriangularSolve:
      return InferSquare(site);
    case Opcode::kConcatenate:
      return InferConcatenate(site);
    case Opcode::kConvolution:
      return InferConvolution(site);
    case Opcode::kCustomCall:
      return InferCustomCall(site);
    case Opcode::kDot:
      return InferDot(site);
    case Opcode::kDynamicReshape:
      return InferDynamicReshape(site);
    case Opcode::kDynamicSlice:
      return InferDynamicSlice(site);
    case Opcode::kFft:
      return InferLeading(site, rank - op->Get(attr::kFftLength).size(), "a transformed dimension");
    case Opcode::kGather:
      return InferGather(site);
    case Opcode::kGetTupleElement:
      return table.Forward(op->operand(0), op,
                           op->operand(0)->shape().leaf_offset(op->Get(attr::kIndex)));
    case Opcode::kOutfeed:
      return;
    case Opcode::kPad:
      return InferPad(site);
    case Opcode::kReduce:
      return GivePicked(site, ConformAll(site, op->operand_count() / 2),
                        OtherDims(rank, op->dimensions()));
    case Opcode::kReduceWindow:
      ConformAll(site, op->operand_count() / 2);
      return InferReduceWindow(site);
    case Opcode::kReshape:
      return InferReshape(site);
    case Opcode::kScatter:
      return InferScatter(site);
    case Opcode::kSelectAndScatter:
      return InferSelectAndScatter(site);
    case Opcode::kSetDimensionSize:
      return InferSetSize(site);
    case Opcode::kSlice:
      return InferSlice(site);
    case Opcode::kSort:
      return site.Give(ConformAll(site, op->operand_count()));
    case Opcode::kTopK:
      return InferTopK(site);
    case Opcode::kTranspose:
      return GivePicked(site, site.In(0), op->dimensions());
    case Opcode::kTuple:
      return InferTuple(site);
    default:
      return site.Refuse("its operands");
  }
}

}  // namespace picohlo::dynamic
