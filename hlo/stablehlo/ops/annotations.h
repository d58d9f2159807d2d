// Shardings and frontend attributes. Those of Shardy take the `xla.sdy.*` form that they have in
// HLO text, so that one pass (sharding/shardy) gives them their meaning.
#ifndef PICOHLO_HLO_STABLEHLO_OPS_ANNOTATIONS_H_
#define PICOHLO_HLO_STABLEHLO_OPS_ANNOTATIONS_H_

#include <string_view>

#include "hlo/build/builder.h"
#include "hlo/sharding/sharding.h"
#include "hlo/stablehlo/tree/fields.h"

namespace picohlo::stablehlo {

// What the attributes of an op, an argument or a result say of its value.
struct Annotations {
  static Annotations Read(Source& in, Fields& fields, Shape shape);
  bool empty() const { return sharding == nullptr && sdy_sharding.empty() && frontend.empty(); }
  void ApplyTo(Builder& b, Instruction* instruction) const;

  const Sharding* sharding = nullptr;
  // As MLIR spells them.
  std::string_view sdy_sharding;
  std::string_view frontend;
};

// A function's result with its Shardy sharding.
Instruction* WithResultSharding(Builder& b, Instruction* value, std::string_view sdy_sharding);

// The text, with the escapes of its strings as HLO has them.
std::string_view WithHloEscapes(Arena& arena, std::string_view text);

// `{...}` or nothing, with one more entry, whose value gets quotes.
std::string_view WithEntry(Arena& arena, std::string_view dictionary, std::string_view key,
                           std::string_view value);

}  // namespace picohlo::stablehlo

#endif  // PICOHLO_HLO_STABLEHLO_OPS_ANNOTATIONS_H_
