// Positions that are counted in 64 bits and used in 32, as the counters of jax.random are.
#include "hlo/match/match.h"
#include "passes/algebra/rewrites.h"

namespace picohlo::algebra {
namespace {

using enum Opcode;

// A position in an array takes four ops for each dimension.
constexpr int kMaxOps = 4 * kMaxRank;
constexpr int64_t kUnbounded = int64_t{INT32_MAX} + 1;

// The largest element of a sum of products of iotas and whole numbers, or kUnbounded.
int64_t Largest(Instruction* value, int& budget) {
  if (--budget < 0 || !MayRewrite(value)) return kUnbounded;
  int64_t largest = -1;
  if (const Instruction* constant = SplatSource(value)) {
    largest = constant->literal().GetInteger();
  } else if (value->Is(kIota)) {
    largest = value->dims()[value->Get(attr::kIotaDimension)] - 1;
  } else if (value->Is(kAdd) || value->Is(kMultiply)) {
    const int64_t a = Largest(value->operand(0), budget);
    const int64_t b = Largest(value->operand(1), budget);
    if (a != kUnbounded && b != kUnbounded) largest = value->Is(kAdd) ? a + b : a * b;
  }
  return largest < 0 || largest > kUnbounded ? kUnbounded : largest;
}

Instruction* Narrowed(Builder& b, Instruction* value, Shape shape) {
  if (const Instruction* constant = SplatSource(value))
    return b.Splat(shape, constant->literal().GetDouble());
  if (value->Is(kIota)) return b.Iota(shape, value->Get(attr::kIotaDimension));
  return b.Op(value->opcode(),
              {Narrowed(b, value->operand(0), shape), Narrowed(b, value->operand(1), shape)});
}

}  // namespace

Instruction* SimplifyIndices(Builder& b, Instruction* op) {
  if (!op->Is(kConvert) && !op->Is(kShiftRightLogical)) return nullptr;
  Instruction* index = op->operand(0);
  int budget = kMaxOps;
  if (!IsInteger(index->type()) || BitWidth(index->type()) != 64 || !IsInteger(op->type()) ||
      SplatSource(index) != nullptr || Largest(index, budget) == kUnbounded) {
    return nullptr;
  }
  if (op->Is(kConvert))
    return BitWidth(op->type()) == 32 ? Narrowed(b, index, op->shape()) : nullptr;
  return IsSplatOf(op->operand(1), 32) ? b.Splat(op->shape(), 0) : nullptr;
}

}  // namespace picohlo::algebra
