// The custom calls that stand for ops whose sizes are not known yet. The StableHLO importer makes
// them and shape refinement removes them; to everything else they are opaque.
//
//   f32[?,5] custom-call(x, w), custom_call_target="Unrefined.dot",
//       backend_config={lhs_contracting_dims=[1], rhs_contracting_dims=[0]}
//
// After the prefix comes an opcode, or one of the names below.
#ifndef PICOHLO_HLO_UNREFINED_CALLS_H_
#define PICOHLO_HLO_UNREFINED_CALLS_H_

#include <string_view>

#include "hlo/ir/instruction.h"

namespace picohlo::unrefined {

inline constexpr std::string_view kPrefix = "Unrefined.";

// These have the operands of StableHLO's ops, and the attributes of the static ones.
inline constexpr std::string_view kBroadcast = "dynamic_broadcast_in_dim";
inline constexpr std::string_view kConvolution = "dynamic_conv";
inline constexpr std::string_view kGather = "dynamic_gather";
inline constexpr std::string_view kIota = "dynamic_iota";
inline constexpr std::string_view kPad = "dynamic_pad";
inline constexpr std::string_view kReduceWindow = "dynamic_reduce_window";
inline constexpr std::string_view kReshape = "dynamic_reshape";
inline constexpr std::string_view kRng = "dynamic_rng";
inline constexpr std::string_view kRngBitGenerator = "dynamic_rng_bit_generator";
inline constexpr std::string_view kSlice = "real_dynamic_slice";
inline constexpr std::string_view kTopK = "dynamic_top_k";
// (arrays..., their initial values..., k), with a comparator and `dimensions`.
inline constexpr std::string_view kApproxTopK = "dynamic_approx_top_k";
// (pred[], numbers...). The backend_config is the message, as MLIR quotes it.
inline constexpr std::string_view kAssertion = "shape_assertion";
// Has no operands. Its `dimensions` are the result leaf and the parameter leaf of an Alias.
inline constexpr std::string_view kDonation = "donation";
// These begin a name that goes on with the target of another custom call, whose attributes the call
// keeps as they are. The second has a further operand for each result: its dimensions.
inline constexpr std::string_view kCall = "call:";
inline constexpr std::string_view kSizedCall = "sized_call:";

// Takes `prefix` off `text`, if it starts so.
constexpr bool TakePrefix(std::string_view& text, std::string_view prefix) {
  const bool found = text.starts_with(prefix);
  if (found) text.remove_prefix(prefix.size());
  return found;
}

// What follows the prefix; empty for any other instruction.
inline std::string_view NameOf(const Instruction& op) {
  if (!op.Is(Opcode::kCustomCall)) return {};
  std::string_view target = op.Get(attr::kCustomCallTarget);
  return TakePrefix(target, kPrefix) ? target : std::string_view();
}

}  // namespace picohlo::unrefined

#endif  // PICOHLO_HLO_UNREFINED_CALLS_H_
