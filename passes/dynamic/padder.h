#ifndef PICOHLO_PASSES_DYNAMIC_PADDER_H_
#define PICOHLO_PASSES_DYNAMIC_PADDER_H_

#include <cstdint>

#include "passes/dynamic/dimension_inference.h"
#include "passes/pass.h"

namespace picohlo {

// Whether an op can work on arrays that are dense at their actual sizes.
enum class DynamismSupport : uint8_t {
  // It takes and gives arrays at their bounds.
  kNone,
  // It keeps to actual sizes if all its dynamic operands have them, and is padded otherwise.
  kOptional,
  kRequired,
};

struct PadderOptions {
  DimensionInferenceOptions inference;
  // Asked of ops that compute on dynamic operands. Without it, only outfeed has any: kRequired.
  FunctionRef<DynamismSupport(const Instruction* op)> dynamism_support;
  // Whether the entry gives its dynamic results at their actual sizes, or with their padding.
  bool slice_dynamic_output = true;
};

// Makes a module with bounded dynamic dimensions static. Arrays are at their bounds, sizes are
// s32[] values, and no result depends on the padding. What stays dynamic is joined to the rest by
// PadToStatic and SliceToDynamic (hlo/dynamic/size_calls.h): the entry's parameters and results,
// and the ops that support it. Run it before other passes, which trust the declared shapes.
StatusOr<bool> PadDynamicDimensions(Module& module, const PadderOptions& options = {});

// With null, the default options.
constexpr Pass PadderPass(const PadderOptions* options = nullptr) {
  return {"pad-dynamic", "Pads dynamic dimensions to their bounds, and masks the padding",
          [](Module& module, const void* given) {
            return given != nullptr
                       ? PadDynamicDimensions(module, *static_cast<const PadderOptions*>(given))
                       : PadDynamicDimensions(module);
          },
          options};
}

}  // namespace picohlo

#endif  // PICOHLO_PASSES_DYNAMIC_PADDER_H_
