// Patterns of instructions.
//
//   Instruction* x = nullptr;
//   if (Match(op, m::Op(Opcode::kAdd, m::Splat(1), m::Op(Opcode::kExp, m::Any(&x))))) ...
//
// A pattern is any function from an Instruction* to bool, so a lambda is one too. What a pattern
// captures means something only if the whole match succeeds.
#ifndef PICOHLO_HLO_MATCH_MATCH_H_
#define PICOHLO_HLO_MATCH_MATCH_H_

#include "hlo/ir/instruction.h"

namespace picohlo {

// A constant of one element, if `value` is that or a broadcast of it; else null.
inline Instruction* SplatSource(Instruction* value) {
  if (value->Is(Opcode::kBroadcast)) value = value->operand(0);
  const bool is_single = value->Is(Opcode::kConstant) && value->shape().is_array() &&
                         value->shape().element_count() == 1;
  return is_single ? value : nullptr;
}

// Every element is known to equal `number`, and is not complex. Both zeros equal 0.
inline bool IsSplatOf(Instruction* value, double number) {
  const Instruction* source = SplatSource(value);
  return source != nullptr && !IsComplex(source->type()) && source->literal().GetDouble() == number;
}

template <typename Pattern>
bool Match(Instruction* value, const Pattern& pattern) {
  return pattern(value);
}

namespace m {

// Matches as `pattern` does, and keeps the instruction.
template <typename Pattern>
auto Capture(Instruction** captured, Pattern pattern) {
  return [=](Instruction* value) {
    if (!pattern(value)) return false;
    *captured = value;
    return true;
  };
}

inline auto Any() {
  return [](Instruction*) { return true; };
}
inline auto Any(Instruction** captured) { return Capture(captured, Any()); }

// The instruction that an earlier part of the pattern captured.
inline auto Same(Instruction* const* captured) {
  return [=](Instruction* value) { return value == *captured; };
}

// An op with exactly these operands; those of a commutative op in either order.
template <typename... Operands>
auto Op(Opcode opcode, Operands... operands) {
  return [=](Instruction* value) {
    if (!value->Is(opcode) || value->operand_count() != sizeof...(operands)) return false;
    [[maybe_unused]] int i = 0;
    if ((operands(value->operand(i++)) && ...)) return true;
    i = sizeof...(operands);
    return Info(opcode).Has(OpInfo::kCommutative) && (operands(value->operand(--i)) && ...);
  };
}

inline auto Constant() { return Op(Opcode::kConstant); }

inline auto Parameter(int64_t number) {
  return [=](Instruction* value) {
    return value->Is(Opcode::kParameter) && value->Get(attr::kParameterNumber) == number;
  };
}

// See IsSplatOf().
inline auto Splat(double number) {
  return [=](Instruction* value) { return IsSplatOf(value, number); };
}

// A value that has one use and is not the root.
template <typename Pattern>
auto OneUse(Pattern pattern) {
  return [=](Instruction* value) { return value->sole_user() != nullptr && pattern(value); };
}

template <typename... Patterns>
auto AnyOf(Patterns... patterns) {
  return [=](Instruction* value) { return (patterns(value) || ...); };
}

template <typename... Patterns>
auto AllOf(Patterns... patterns) {
  return [=](Instruction* value) { return (patterns(value) && ...); };
}

}  // namespace m
}  // namespace picohlo

#endif  // PICOHLO_HLO_MATCH_MATCH_H_
