#include "interp/kernels/narrow/decoders.h"
#include "interp/simd/vec_float.h"

namespace picohlo::PICOHLO_ISA {
namespace narrow {
namespace {

template <typename Decoder>
void UnpackWith(const PackedWeights& weights, const Panel& panel, ptrdiff_t begin, ptrdiff_t end,
                float* rows) {
  constexpr ptrdiff_t kTerms = Decoder::kTerms;
  constexpr uintptr_t kPrefetchDistance = 1024;
  const std::byte* step = panel.steps + begin / kTerms * kStepBytes;
  for (ptrdiff_t group = begin / weights.group_depth; begin < end; ++group) {
    const ptrdiff_t steps = (Least(end, (group + 1) * weights.group_depth) - begin) / kTerms;
    for (ptrdiff_t column = 0; column < kColumns; column += kLanes) {
      const VecF32 scale = panel.scales.Load(group, column);
      const Shift shift = Decoder::ShiftOf(weights, panel, group, column);
      for (ptrdiff_t s = 0; s < steps; ++s) {
        PrefetchLine(step + s * kStepBytes, kPrefetchDistance);
        const Decoder decoder(step + s * kStepBytes, column);
        PICOHLO_UNROLL
        for (int term = 0; term < kTerms; ++term) {
          VecF32 weight = decoder.Term(term, shift);
          if constexpr (Decoder::kGain != 1) weight = weight * (1 / Decoder::kGain);
          if constexpr (Decoder::kFormat.bits < 16) weight = weight * scale;
          weight.Store(rows + (s * kTerms + term) * kColumns + column);
        }
      }
    }
    if (weights.rounded_type != ElementType::kF32) {
      RoundPanels(weights.rounded_type, rows, steps * kTerms * kColumns);
    }
    begin += steps * kTerms;
    step += steps * kStepBytes;
    rows += steps * kTerms * kColumns;
  }
}

}  // namespace

void Unpack(const PackedWeights& weights, const Panel& panel, ptrdiff_t begin, ptrdiff_t end,
            float* rows) {
  VisitDecoder(weights, []<typename Decoder>(Decoder) { return &UnpackWith<Decoder>; })(
      weights, panel, begin, end, rows);
}

}  // namespace narrow

void RoundPanels(ElementType type, float* elements, ptrdiff_t count) {
  for (float* at = elements; at != elements + count; at += VecF32::kLanes) {
    const VecF32 x = VecF32::Load(at);
    (type == ElementType::kF16 ? RoundToF16(x) : RoundToBf16(x)).Store(at);
  }
}

void UnpackPanels(const void* params, const Frame& frame, ptrdiff_t first, ptrdiff_t count,
                  float* panels) {
  const auto& weights = *static_cast<const PackedWeights*>(params);
  const ptrdiff_t depth = weights.values.depth;
  for (ptrdiff_t i = 0; i < count; ++i) {
    narrow::Unpack(weights, {weights, frame, first + i}, 0, depth,
                   panels + i * depth * narrow::kColumns);
  }
}

}  // namespace picohlo::PICOHLO_ISA
