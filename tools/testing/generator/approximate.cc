// Ops that the engines may round differently. They get well-conditioned operands, and their values
// go straight to the program's result, so the tolerance is that of the one op.
#include <algorithm>
#include <cmath>
#include <string>

#include "tools/testing/generator/recipes.h"

namespace picohlo::test::generator {
namespace {

double Epsilon(ElementType type) { return std::ldexp(1, -Info(RealType(type)).mantissa_bits); }

// The error is at most `units` of the compute type's epsilon, times the largest value or `scale`;
// and one last rounding, in a narrow type.
void KeepApproximate(Scope& s, Instruction* value, double units, double scale = 0) {
  const double error = units * Epsilon(ComputeType(value->type()));
  const double narrow = BitWidth(value->type()) < 32 ? Epsilon(value->type()) : 0;
  s.draft.approximate.push_back(
      {value, {.absolute = error * scale, .relative = narrow, .of_largest = error}});
}

ElementType AnyWideType(Scope& s) {
  using enum ElementType;
  return s.random.Choose({kF32, kF32, kF64, kC64, kC128});
}

// Small numbers divided by a power of two above their sum along a row, plus the identity.
Instruction* DominantMatrices(Scope& s, ElementType type) {
  Builder& b = s.b;
  const int64_t n = s.AnySize(s.max_elements > 1000 ? 33 : 9);
  DimVector dims = {n, n};
  while (dims.size() < 4 && s.random.OneIn(3)) dims.insert(0, s.AnySize(3));
  const Shape counts = b.ArrayShape(ElementType::kS32, dims);
  Instruction* row = b.Iota(counts, dims.size() - 2);
  Instruction* on_diagonal = b.Compare(row, Comparison::kEq, b.Iota(counts, dims.size() - 1));
  Instruction* x = s.Small(type, dims);
  x = b.Mul(x, b.Splat(x->shape(), n > 9 ? 0x1p-9 : 0x1p-7));
  return b.Select(on_diagonal, b.Splat(x->shape(), s.random.Choose({1, 3})), x);
}

}  // namespace

// The scores are exact, so only the softmax and the weighted sums round.
void Attention(Scope& s, Opcode opcode) {
  DimVector batch;
  while (batch.size() < 4 && s.random.OneIn(2)) batch.push_back(s.AnySize(2));
  const auto matrices = [&](ElementType type, int64_t rows, int64_t columns, bool may_repeat) {
    DimVector dims = batch;
    for (int64_t& size : dims) size = may_repeat && s.random.OneIn(3) ? 1 : size;
    dims.append({rows, columns});
    return type == ElementType::kPred ? s.Get(type, dims) : s.Small(type, dims);
  };
  const int64_t queries = s.AnySize(18);
  const int64_t keys = s.AnySize(10);
  const int64_t depth = s.AnySize(10);
  const auto cache = [&](int64_t columns) {
    using enum ElementType;
    return matrices(s.random.OneIn(4) ? s.random.Choose({kS8, kF16, kBf16}) : kF32, keys, columns,
                    true);
  };
  std::vector<Instruction*> operands = {matrices(ElementType::kF32, queries, depth, false),
                                        cache(depth), cache(s.AnySize(10))};
  std::string steps;
  double largest_value = kSmall;
  if (s.random.OneIn(2)) {
    steps = "multiply-queries add keep-if";
    operands.insert(
        operands.end(),
        {s.b.Scalar(ElementType::kF32, 0.25), matrices(ElementType::kF32, queries, keys, false),
         matrices(ElementType::kPred, queries, keys, false),
         s.random.OneIn(2) ? s.Small(ElementType::kF32, {}) : s.b.Scalar(ElementType::kF32, -1e9)});
    for (int i = 1; i < 3; ++i) {
      if (!s.random.OneIn(4)) continue;
      steps += i == 1 ? " scale-keys" : " scale-values";
      operands.push_back(s.Small(ElementType::kF32, operands[i]->dims()));
      if (i == 2) largest_value *= kSmall;
    }
    if (s.random.OneIn(3)) steps += " skip-masked";
    steps += " first-keys";
    operands.push_back(s.Indices(ElementType::kS32, {}, keys));
  }
  KeepApproximate(s, s.b.Op(opcode, operands, {attr::kSteps(std::string_view(steps))}), 8,
                  largest_value);
}

void Gelu(Scope& s, Opcode opcode) {
  Instruction* x = s.Small(ElementType::kF32, s.AnyDims());
  KeepApproximate(s, s.b.Op(opcode, {x}, {attr::kApproximate(s.random.OneIn(2))}), 4, 1);
}

void BatchNorm(Scope& s, Opcode opcode) {
  using enum ElementType;
  const ElementType type = s.random.Choose({kF32, kF32, kF64, kBf16});
  const DimVector dims = s.AnyDims(1);
  const int64_t feature = s.random.Between(0, dims.size() - 1);
  const auto vector = [&] { return s.Small(type, {dims[feature]}); };
  std::vector<Instruction*> operands = {s.Small(type, dims), vector(), vector()};
  if (opcode == Opcode::kBatchNormInference) operands.push_back(vector());
  if (opcode != Opcode::kBatchNormTraining) operands.push_back(s.b.Op(Opcode::kAbs, {vector()}));
  if (opcode == Opcode::kBatchNormGrad) operands.push_back(s.Small(type, dims));
  Instruction* y = s.b.Op(opcode, operands, {attr::kEpsilon(0.75F), attr::kFeatureIndex(feature)});
  const auto terms = static_cast<double>(Product(Pick(dims, OtherDims(dims.size(), {feature}))));
  constexpr double kLargestTerm = 2 * kSmall * kSmall;
  if (y->shape().is_array()) KeepApproximate(s, y, 4, kLargestTerm);
  for (int i = 0; i < y->shape().tuple_size(); ++i) {
    KeepApproximate(s, s.b.Element(y, i), 8 + terms, kLargestTerm);
  }
}

void Fft(Scope& s, Opcode opcode) {
  const auto kind = static_cast<FftType>(s.random.Between(0, 3));
  const ElementType complex = s.random.Choose({ElementType::kC64, ElementType::kC128});
  DimVector dims = s.AnyDims(1);
  for (int64_t& size : dims) size = size > 140 ? size % 140 : size;  // The reference is quadratic.
  const int rank = static_cast<int>(s.random.Between(1, std::min(dims.size(), 3)));
  const DimVector lengths = dims.list().from(dims.size() - rank);
  if (kind == FftType::kIrfft && dims.back() > 0) dims.back() = dims.back() / 2 + 1;
  Instruction* x = s.Small(kind == FftType::kRfft ? RealType(complex) : complex, dims);
  KeepApproximate(s, s.b.Op(opcode, {x}, {attr::kFftType(kind), attr::kFftLength(lengths)}), 16,
                  kSmall);
}

void Cholesky(Scope& s, Opcode opcode) {
  Instruction* a = DominantMatrices(s, AnyWideType(s));
  KeepApproximate(s, s.b.Op(opcode, {a}, {attr::kLower(s.random.OneIn(2))}), 16);
}

void TriangularSolve(Scope& s, Opcode opcode) {
  Instruction* a = DominantMatrices(s, AnyWideType(s));
  if (!s.b.ok()) return;
  const bool left = s.random.OneIn(2);
  DimVector dims = a->dims();
  dims[dims.size() - (left ? 1 : 2)] = s.AnySize(9);
  Instruction* x = s.b.Op(opcode, {a, s.Small(a->type(), dims)},
                          {attr::kLeftSide(left), attr::kLower(s.random.OneIn(2)),
                           attr::kUnitDiagonal(s.random.OneIn(2)),
                           attr::kTransposeA(static_cast<TransposeMode>(s.random.Between(0, 2)))});
  KeepApproximate(s, x, 16);
}

}  // namespace picohlo::test::generator
