// What a kernel for bytes makes of one op.
#ifndef PICOHLO_INTERP_LOWER_QUANTIZED_DESCRIBE_H_
#define PICOHLO_INTERP_LOWER_QUANTIZED_DESCRIBE_H_

#include <cstdint>
#include <string_view>

#include "interp/kernels/quantized/layer.h"
#include "interp/kernels/quantized/microkernels.h"
#include "interp/lower/lowering.h"

namespace picohlo::quantized {

struct LayerPlan {
  enum class Kind : uint8_t { kDense, kDepthwise, kMaxPool, kAdd, kLookup };

  const Instruction* input() const { return op->operand(layer.is_input_second); }
  int64_t input_bytes() const { return int64_t{images} * layer.geometry.input.elements(); }
  int64_t output_bytes() const {
    return int64_t{images} * layer.geometry.output.elements() * layer.element_bytes;
  }
  int64_t pixels() const {
    return int64_t{images} * layer.geometry.output.lines * layer.geometry.output.width;
  }

  const Instruction* op = nullptr;
  Kind kind = Kind::kDense;
  Tile tile = Tile::kScalar;
  std::string_view name;
  // Its tables and addresses are yet to be set.
  Layer layer;
  int images = 1;
  // Requantizers come in blocks of this many channels.
  int lanes = 1;
  int64_t scratch_bytes = 0;
  int64_t multiply_adds = 0;
};

// It gives false for an op that these kernels do not take.
bool Describe(Lowering& lowering, const Instruction& op, LayerPlan& plan);

}  // namespace picohlo::quantized

#endif  // PICOHLO_INTERP_LOWER_QUANTIZED_DESCRIBE_H_
