// Ops whose results take their dimensions from their operands.
#include "passes/bounding/rules/rules.h"

namespace picohlo::bounding {

// Arrays that were unbounded broadcast as in NumPy, but only from a size that is known to be 1.
Value* BoundElementwise(Rule& r, Opcode opcode) {
  const int count = Info(opcode).arity;
  Operand* operands = r.TakeOf(count, count);
  if (operands == nullptr) return nullptr;
  const Size one = r.s.Int(1);
  SizeVector sizes;
  for (int i = 0; i < count; ++i) {
    while (sizes.size() < operands[i].rank()) sizes.insert(0, one);
    Size* size = sizes.end() - operands[i].rank();
    for (const Size own : operands[i].sizes) {
      if (own != one) *size = *size == one ? own : r.s.Meet(*size, own);
      ++size;
    }
  }
  InlineVector<Instruction*, 3> stretched;
  for (int i = 0; i < count; ++i) {
    DimVector mapping = Sequence(operands[i].rank());
    for (int64_t& d : mapping) d += sizes.size() - operands[i].rank();
    const bool may_be_scalar =
        (opcode == Opcode::kSelect && i == 0) || (opcode == Opcode::kClamp && i != 1);
    stretched.push_back(may_be_scalar && mapping.empty()
                            ? operands[i].x
                            : Broadcast(r, operands[i], sizes, mapping));
  }
  return r.Give(r.Emit(opcode, stretched), sizes);
}

Value* BoundAligned(Rule& r, Opcode opcode) {
  const int count = r.site.operand_count();
  Operand* operands = r.Take(0, count);
  if (operands == nullptr) return nullptr;
  r.PairAll(operands, opcode == Opcode::kReduce ? count / 2 : count);
  SizeVector sizes = operands[0].sizes;
  Instruction* result = r.EmitFitted(opcode, operands, count);
  if (!r.b.ok()) return nullptr;
  if (opcode == Opcode::kTranspose) sizes = r.Pick(sizes, result->dimensions());
  if (opcode == Opcode::kReduce)
    sizes = r.Pick(sizes, OtherDims(sizes.size(), result->dimensions()));
  if (opcode == Opcode::kFft || opcode == Opcode::kBitcastConvert) {
    const int kept = std::min(sizes.size(), result->rank()) - r.Get(attr::kFftLength).size();
    for (; sizes.size() > kept; sizes.pop_back()) {
      if (!r.s.IsConstant(sizes.back())) return r.Refuse("a dimension that it transforms");
    }
    for (const int64_t size : result->dims().from(kept)) sizes.push_back(r.s.Int(size));
  }
  return r.Give(result, sizes);
}

Value* BoundDot(Rule& r, Opcode opcode) {
  Operand* operands = r.TakeOf(2, 2);
  if (operands == nullptr) return nullptr;
  const Dims batch[] = {r.Get(attr::kLhsBatchDims), r.Get(attr::kRhsBatchDims)};
  const Dims summed[] = {r.Get(attr::kLhsContractingDims), r.Get(attr::kRhsContractingDims)};
  r.Pair(operands[0], batch[0], operands[1], batch[1]);
  r.Pair(operands[0], summed[0], operands[1], summed[1]);
  SizeVector sizes = r.Pick(operands[0].sizes, batch[0]);
  for (int i = 0; i < 2; ++i) {
    const DimVector free = OtherDims(operands[i].rank(), batch[i], summed[i]);
    if (!r.site.Expect(sizes.size() + free.size() <= kMaxRank,
                       {"rank is above the limit of ", kMaxRank}))
      return nullptr;
    sizes.append(r.Pick(operands[i].sizes, free));
  }
  return r.Give(r.EmitFitted(opcode, operands, 2), sizes);
}

Value* BoundTriangular(Rule& r, Opcode opcode) {
  const int count = Info(opcode).arity;
  Operand* operands = r.TakeOf(count, count);
  if (operands == nullptr) return nullptr;
  Operand& matrix = operands[0];
  Operand& last = operands[count - 1];
  const int rows = matrix.rank() - 2;
  const int side = r.Get(attr::kLeftSide) ? rows : rows + 1;
  r.Pair(matrix, Sequence(rows), last, Sequence(rows));
  r.Pair(matrix, {rows, rows + 1, rows}, last, {side, side, side});
  return r.Give(r.EmitFitted(opcode, operands, count), last.sizes);
}

Value* BoundTopK(Rule& r, Opcode opcode) {
  const bool takes_k = TakesSizes(r, opcode);
  Operand* x = r.TakeOf(takes_k ? 2 : 1, 1);
  if (x == nullptr) return nullptr;
  const SizeVector k = takes_k ? r.SizesFrom(1, 1) : List<Size>({r.s.Int(r.Get(attr::kK))});
  SizeVector sizes = x->sizes;
  Size& last = r.At(sizes, sizes.size() - 1);
  if (!r.b.ok()) return nullptr;
  r.s.RequireAtMost(k[0], last, "k must be at most the size, but they are");
  r.site.attributes.push_back(attr::kK(std::min(r.s.Most(k[0]), r.s.Most(last))));
  last = k[0];
  return r.Give(r.EmitFitted(opcode, x, 1), sizes, DimMask{1} << (sizes.size() - 1));
}

// The exact answer is as good as any approximation.
Value* BoundApproxTopK(Rule& r, Opcode /*opcode*/) {
  const int count = r.site.operand_count() / 2;
  Operand* operands = r.TakeOf(2 * count + 1, count);
  if (operands == nullptr) return nullptr;
  const List<Size> k = r.SizesFrom(2 * count, 1);
  r.PairAll(operands, count);
  Instruction* sorted = r.EmitFitted(Opcode::kSort, operands, count);
  if (!r.b.ok()) return nullptr;
  const int64_t d = sorted->dimensions()[0];
  SizeVector sizes = operands[0].sizes;
  r.s.RequireAtMost(k[0], sizes[d], "k must be at most the size, but they are");
  sizes[d] = k[0];
  return r.Give(sorted, sizes, DimMask{1} << d);
}

}  // namespace picohlo::bounding
