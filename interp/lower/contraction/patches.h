// Cuts a convolution's output into boxes within which every pixel uses the same taps.
#ifndef PICOHLO_INTERP_LOWER_CONTRACTION_PATCHES_H_
#define PICOHLO_INTERP_LOWER_CONTRACTION_PATCHES_H_

#include <cstdint>

#include "hlo/base/function_ref.h"
#include "interp/lower/contraction/contraction.h"

namespace picohlo {

// Zeros to put around a copy of the input, counted before it is dilated.
struct InputPadding {
  int64_t low[kSpatialAxes] = {};
  int64_t high[kSpatialAxes] = {};

  bool any() const;
};

// Along one axis: evenly spaced outputs, and the evenly spaced taps that meet the input for each.
struct Span {
  int64_t first_output;
  int64_t output_count;
  int64_t output_step;
  int64_t first_tap;
  int64_t tap_count;
  int64_t tap_step;
  int64_t first_input;
  int64_t input_step_per_output;
  int64_t input_step_per_tap;
};

using Box = std::array<Span, kSpatialAxes>;

// The number of boxes, or -1 if they are too many. It calls `visit` with each.
int ForEachBox(const Contraction& contraction, const InputPadding& padding,
               FunctionRef<void(const Box&)> visit);

// Pads where the edges would otherwise make many small boxes. It gives false if neither way is
// practical.
bool ChoosePadding(const Contraction& contraction, InputPadding& padding);

}  // namespace picohlo

#endif  // PICOHLO_INTERP_LOWER_CONTRACTION_PATCHES_H_
