#include "passes/algebra/rewrites.h"
#include "passes/support/constants.h"

namespace picohlo::algebra {
namespace {

// The dot or convolution `op` on other operands, with some attributes changed.
Instruction* Amend(Builder& b, const Instruction* op, Shape shape, List<Instruction*> operands,
                   List<Attribute> changed) {
  InlineVector<Attribute, OpInfo::kMaxAttributes + 1> attributes = op->attributes();
  attributes.append(changed);
  return b.Op(shape, op->opcode(), operands, attributes);
}

// A dot cannot say that its free dimensions change their order; such a transpose stays.
Instruction* FoldIntoDot(Builder& b, Instruction* op, int side) {
  const Instruction* transpose = op->operand(side);
  if (!transpose->Is(Opcode::kTranspose)) return nullptr;
  const auto batch = side == 0 ? attr::kLhsBatchDims : attr::kRhsBatchDims;
  const auto contracting = side == 0 ? attr::kLhsContractingDims : attr::kRhsContractingDims;
  const Dims permutation = transpose->dimensions();
  const DimVector free = OtherDims(transpose->rank(), op->Get(batch), op->Get(contracting));
  if (!IsIncreasing(Pick(permutation, free))) return nullptr;
  InlineVector<Instruction*, 2> operands = op->operands();
  operands[side] = transpose->operand(0);
  return Amend(b, op, op->shape(), operands,
               {batch(Pick(permutation, op->Get(batch))),
                contracting(Pick(permutation, op->Get(contracting)))});
}

// transpose(dot(x, y)) => dot(y, x), which is how JAX writes the gradient of a weight.
Instruction* FoldIntoDotOutput(Builder& b, Instruction* transpose) {
  const Instruction* op = transpose->operand(0);
  Instruction* x = op->operand(0);
  Instruction* y = op->operand(1);
  // Weights do best on the right, and a complex product may round differently when swapped.
  if (IsConstantView(y) || IsScaledWeight(y) || IsComplex(op->type())) return nullptr;
  const Dims x_batch = op->Get(attr::kLhsBatchDims);
  const Dims x_contracting = op->Get(attr::kLhsContractingDims);
  const int first_of_y = x->rank() - x_contracting.size();
  DimVector swap = Sequence(x_batch.size());
  for (int i = first_of_y; i < op->rank(); ++i) swap.push_back(i);
  for (int i = x_batch.size(); i < first_of_y; ++i) swap.push_back(i);
  if (swap != transpose->dimensions()) return nullptr;
  return b.Op(
      transpose->shape(), Opcode::kDot, {y, x},
      {attr::kLhsBatchDims(op->Get(attr::kRhsBatchDims)),
       attr::kLhsContractingDims(op->Get(attr::kRhsContractingDims)), attr::kRhsBatchDims(x_batch),
       attr::kRhsContractingDims(x_contracting), attr::kPrecision(op->Get(attr::kPrecision))});
}

using Labels = InlineVector<int64_t, 3 * kMaxRank>;

Instruction* FoldIntoConvolution(Builder& b, Instruction* op, int side) {
  const Instruction* transpose = op->operand(side);
  if (!transpose->Is(Opcode::kTranspose)) return nullptr;
  Labels labels = op->Get(attr::kDimLabels);
  for (int i = side * op->rank(); i < (side + 1) * op->rank(); ++i) {
    labels[i] = transpose->dimensions()[labels[i]];
  }
  InlineVector<Instruction*, 2> operands = op->operands();
  operands[side] = transpose->operand(0);
  return Amend(b, op, op->shape(), operands, {attr::kDimLabels(labels)});
}

Instruction* FoldIntoConvolutionOutput(Builder& b, Instruction* transpose) {
  const Instruction* op = transpose->operand(0);
  Labels labels = op->Get(attr::kDimLabels);
  for (int i = 2 * op->rank(); i < labels.size(); ++i) {
    labels[i] = transpose->dimensions().IndexOf(labels[i]);
  }
  return Amend(b, op, transpose->shape(), op->operands(), {attr::kDimLabels(labels)});
}

}  // namespace

Instruction* FoldTransposes(Builder& b, Instruction* op) {
  if (op->Is(Opcode::kTranspose) && op->operand(0)->sole_user() == op) {
    if (op->operand(0)->Is(Opcode::kDot)) return FoldIntoDotOutput(b, op);
    if (op->operand(0)->Is(Opcode::kConvolution)) return FoldIntoConvolutionOutput(b, op);
  }
  if (!op->Is(Opcode::kDot) && !op->Is(Opcode::kConvolution)) return nullptr;
  const auto fold = op->Is(Opcode::kDot) ? FoldIntoDot : FoldIntoConvolution;
  Instruction* folded = fold(b, op, 0);
  return folded != nullptr ? folded : fold(b, op, 1);
}

}  // namespace picohlo::algebra
