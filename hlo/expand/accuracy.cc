#include "hlo/expand/accuracy.h"

#include <algorithm>

namespace picohlo {
namespace {

using enum ElementType;

constexpr std::string_view kTf32 = "tf32";

struct Preset {
  const char* name;
  const char* operand_type;
  const char* accumulation_type;
  int primitive_operations;
};

constexpr Preset kPresets[] = {
    {"dot_any_f8_any_f8_f32", "f8", "f32", 1},
    {"dot_any_f8_any_f8_f32_fast_accum", "f8", "f32", 1},
    {"dot_bf16_bf16_bf16", "bf16", "bf16", 1},
    {"dot_bf16_bf16_f32", "bf16", "f32", 1},
    {"dot_bf16_bf16_f32_x3", "bf16", "f32", 3},
    {"dot_bf16_bf16_f32_x6", "bf16", "f32", 6},
    {"dot_bf16_bf16_f32_x9", "bf16", "f32", 9},
    {"dot_f16_f16_f16", "f16", "f16", 1},
    {"dot_f16_f16_f32", "f16", "f32", 1},
    {"dot_f32_f32_f32", "f32", "f32", 1},
    {"dot_f64_f64_f64", "f64", "f64", 1},
    {"dot_tf32_tf32_f32", "tf32", "f32", 1},
    {"dot_tf32_tf32_f32_x3", "tf32", "f32", 3},
};

// Null if `x` cannot be given that precision.
Instruction* RoundTo(Builder& b, Instruction* x, std::string_view name, bool is_split) {
  if (IsComplex(x->type())) return nullptr;
  // The parts add up to an f32 at most, whose own product is no less accurate than theirs.
  if (is_split) return name == "bf16" || name == kTf32 ? b.Convert(x, kF32) : nullptr;
  if (name == "f8") return IsFloat(x->type()) && BitWidth(x->type()) == 8 ? x : nullptr;
  if (name == kTf32) {
    return b.Op(Opcode::kReducePrecision, {b.Convert(x, kF32)},
                {attr::kExponentBits(8), attr::kMantissaBits(10)});
  }
  const ElementType type = ElementTypeNamed(name);
  return IsFloat(type) ? b.Convert(x, type) : nullptr;
}

}  // namespace

bool FindDotAlgorithm(std::string_view name, DotAlgorithm& algorithm) {
  for (const Preset& preset : kPresets) {
    if (name != preset.name) continue;
    algorithm = {{preset.operand_type, preset.operand_type},
                 preset.accumulation_type,
                 preset.primitive_operations};
    return true;
  }
  return false;
}

ElementType ApplyDotAlgorithm(Builder& b, const DotAlgorithm& algorithm, Instruction** operands) {
  const ElementType sum_type = ElementTypeNamed(algorithm.accumulation_type);
  const int64_t operations = algorithm.primitive_operations;
  const bool is_known =
      operations == 1 ? IsFloat(sum_type) : sum_type == kF32 && Dims{3, 6, 9}.Contains(operations);
  for (int i = 0; i < 2 && b.ok(); ++i) {
    Instruction* rounded =
        is_known ? RoundTo(b, operands[i], algorithm.operand_types[i], operations > 1) : nullptr;
    if (rounded == nullptr) {
      b.Update(Unimplemented(b, "the dot algorithm ", algorithm.operand_types[0], "_",
                             algorithm.operand_types[1], "_", algorithm.accumulation_type, "_x",
                             operations, " is not supported for an operand of ",
                             operands[i]->type()));
    } else {
      operands[i] = rounded;
    }
  }
  return b.ok() ? sum_type : kF32;
}

ElementType ApplyResultAccuracy(Builder& b, Opcode opcode, const ResultTolerance* tolerance,
                                Instruction*& operand) {
  // The error of every f32 function is below this, and so is what a C library allows itself in f64.
  constexpr double kOwnUlps = 4;
  const ElementType type = operand->type();
  const ElementType real = RealType(type);
  if (!IsFloat(real)) return type;
  if (opcode == Opcode::kErfc) {
    b.Update(Unimplemented(b, "erfc takes no result_accuracy: its error grows along its tail"));
    return type;
  }
  // A real root is correctly rounded. Narrow floats and c64 are rounded from a wider type.
  const bool is_rounded =
      (opcode == Opcode::kSqrt && type == real) || (real != kF64 && type != kF32);
  double allowed = real == kF64 ? kOwnUlps : 1;
  if (tolerance != nullptr) {
    // An absolute error says something only of a function that is at most 1.
    const bool is_bounded =
        type == real &&
        List<Opcode>({Opcode::kCos, Opcode::kErf, Opcode::kLogistic, Opcode::kSin, Opcode::kTanh})
            .Contains(opcode);
    const double relative = tolerance->relative + (is_bounded ? tolerance->absolute : 0);
    allowed = std::max(static_cast<double>(tolerance->ulps),
                       relative * static_cast<double>(uint64_t{1} << Info(real).mantissa_bits));
  }
  if (allowed >= (is_rounded ? 1 : kOwnUlps)) return type;
  if (type == kF32 && allowed >= 1) {
    operand = b.Convert(operand, kF64);
    return kF64;
  }
  b.Update(Unimplemented(b, "the result_accuracy cannot be met: ", opcode, " of ", type,
                         " needs ulps or an rtol that allow ", real == kF64 && !is_rounded ? 4 : 1,
                         " ULP"));
  return type;
}

}  // namespace picohlo
