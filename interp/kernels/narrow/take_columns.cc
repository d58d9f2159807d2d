#include <algorithm>

#include "interp/kernels/narrow/packed_matrix.h"

namespace picohlo {
namespace {

void Run(const TakeColumns& params, Frame& frame) {
  constexpr int kColumns = PackedMatrix::kPanelColumns;
  const PackedMatrix& weights = params.weights;
  const WeightFormat format = FormatOf(weights.type);
  const ptrdiff_t panel_bytes = weights.depth * (kColumns * weights.bits / 8);
  const int terms = 32 / weights.bits;
  auto* to = frame.At<uint8_t>(params.out);
  for (ptrdiff_t i = 0; i < params.count; ++i) {
    const ptrdiff_t column =
        std::clamp<ptrdiff_t>(frame.At<const int32_t>(params.indices)[i], 0, weights.columns - 1);
    const uint8_t* step = frame.At<const uint8_t>(weights.panels) + column / kColumns * panel_bytes;
    for (const uint8_t* const end = step + panel_bytes; step != end;
         step += PackedMatrix::kStepBytes) {
      for (int term = 0; term < terms; ++term) {
        const int bit = format.FirstBit(term, static_cast<int>(column % kColumns));
        *to++ = static_cast<uint8_t>((step[bit / 8] >> bit % 8 & format.mask()) ^ format.offset);
        if (format.bits == 16) *to++ = step[bit / 8 + 1];
      }
    }
  }
}

}  // namespace

PICOHLO_DEFINE_STEP(kTakeColumnsKernel, Run);

}  // namespace picohlo
