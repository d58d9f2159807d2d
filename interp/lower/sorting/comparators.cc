#include "interp/lower/sorting/comparators.h"

#include <cmath>
#include <optional>

#include "hlo/match/match.h"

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
  if (is_zero == nullptr || !IsSplatOf(inner.operand(1), 0)) return nullptr;
  const Instruction* x = inner.operand(2);
  const bool matches = is_nan->operand(0) == x && is_nan->operand(1) == x &&
                       is_zero->operand(0) == x && IsSplatOf(is_zero->operand(1), 0);
  return matches ? x : nullptr;
}

// Matches `==` if `equality` is set, and otherwise `<` or `>`.
std::optional<SortKey> MatchKey(const Instruction& compare, bool equality) {
  if (!compare.Is(Opcode::kCompare)) return std::nullopt;
  const Comparison direction = compare.Get(attr::kDirection);
  const bool is_strict = direction == Comparison::kLt || direction == Comparison::kGt;
  if (equality ? direction != Comparison::kEq : !is_strict) return std::nullopt;

  const Instruction* lhs = compare.operand(0);
  const Instruction* rhs = compare.operand(1);
  const bool total = compare.Get(attr::kComparisonOrder) == ComparisonOrder::kTotal;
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

// The `rest` of `tie = a == b and rest`, where a and b are those of `key`; or null.
const Instruction* AfterTie(const Instruction& tie, const SortKey& key) {
  for (int i = 0; i < 2 && tie.Is(Opcode::kAnd); ++i) {
    std::optional<SortKey> equal = MatchKey(*tie.operand(i), true);
    if (!equal) continue;
    equal->order.descending = key.order.descending;
    if (*equal == key) return tie.operand(1 - i);
  }
  return nullptr;
}

// Appends the key of `key or tie`, and gives what decides after a tie; or null.
const Instruction* TakeKey(const Instruction& either, SortKeys& keys) {
  for (int i = 0; i < 2 && either.Is(Opcode::kOr); ++i) {
    const std::optional<SortKey> key = MatchKey(*either.operand(i), false);
    const Instruction* rest = key ? AfterTie(*either.operand(1 - i), *key) : nullptr;
    if (!key || rest == nullptr) continue;
    keys.push_back(*key);
    return rest;
  }
  return nullptr;
}

}  // namespace

SortKeys MatchSortKeys(const Computation& comparator) {
  if (comparator.has_side_effect()) return {};
  SortKeys keys;
  for (const Instruction* rest = comparator.root(); rest != nullptr && !keys.full();
       rest = TakeKey(*rest, keys)) {
    const std::optional<SortKey> last = MatchKey(*rest, false);
    if (!last) continue;
    keys.push_back(*last);
    return keys;
  }
  return {};
}

}  // namespace picohlo
