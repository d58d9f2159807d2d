#include "interp/kernels/sorting/comparators.h"

#include <cmath>

namespace picohlo {
namespace {

// The comparison, if `select` is `select(compare(...), constant, ...)` on real floats; else null.
const Instruction* ReplacementCondition(const Instruction& select, Comparison direction) {
  if (!select.Is(Opcode::kSelect) || !IsFloat(select.type())) return nullptr;
  const Instruction* condition = select.operand(0);
  const bool matches = select.operand(1)->Is(Opcode::kConstant) &&
                       condition->Is(Opcode::kCompare) &&
                       condition->Get(attr::kDirection) == direction &&
                       condition->Get(attr::kComparisonOrder) == ComparisonOrder::kNatural;
  return matches ? condition : nullptr;
}

bool IsZero(const Instruction* value) {
  return value->Is(Opcode::kConstant) && value->literal().GetDouble() == 0;
}

bool IsPositiveNan(const Instruction* constant) {
  const uint64_t code = LoadBits(constant->type(), constant->literal().data());
  return std::isnan(constant->literal().GetDouble()) &&
         code >> (BitWidth(constant->type()) - 1) == 0;
}

// The x of `select(x != x, nan, select(x == 0, 0, x))`, or null.
const Instruction* Canonicalized(const Instruction& outer) {
  const Instruction* is_nan = ReplacementCondition(outer, Comparison::kNe);
  if (is_nan == nullptr || !IsPositiveNan(outer.operand(1))) return nullptr;
  const Instruction& inner = *outer.operand(2);
  const Instruction* is_zero = ReplacementCondition(inner, Comparison::kEq);
  if (is_zero == nullptr || !IsZero(inner.operand(1))) return nullptr;
  const Instruction* x = inner.operand(2);
  const bool matches = is_nan->operand(0) == x && is_nan->operand(1) == x &&
                       is_zero->operand(0) == x && IsZero(is_zero->operand(1));
  return matches ? x : nullptr;
}

}  // namespace

std::optional<SortKey> MatchSortKey(const Computation& comparator) {
  const Instruction& root = *comparator.root();
  if (!root.Is(Opcode::kCompare) || comparator.has_side_effect()) return std::nullopt;
  const Comparison direction = root.Get(attr::kDirection);
  if (direction != Comparison::kLt && direction != Comparison::kGt) return std::nullopt;

  const Instruction* lhs = root.operand(0);
  const Instruction* rhs = root.operand(1);
  const bool total = root.Get(attr::kComparisonOrder) == ComparisonOrder::kTotal;
  FloatOrder order = total || !IsFloat(lhs->type()) ? FloatOrder::kTotal : FloatOrder::kPartial;
  if (total && Canonicalized(*lhs) != nullptr && Canonicalized(*rhs) != nullptr) {
    lhs = Canonicalized(*lhs);
    rhs = Canonicalized(*rhs);
    order = FloatOrder::kNanGreatest;
  }
  if (!lhs->Is(Opcode::kParameter) || !rhs->Is(Opcode::kParameter) || IsComplex(lhs->type())) {
    return std::nullopt;
  }
  const int64_t number = lhs->Get(attr::kParameterNumber);
  if (rhs->Get(attr::kParameterNumber) != (number ^ 1)) return std::nullopt;
  const bool swapped = number % 2 == 1;
  return SortKey{static_cast<int>(number / 2),
                 {lhs->type(), order, (direction == Comparison::kGt) != swapped}};
}

}  // namespace picohlo
