// How each format of packed weights becomes vectors of f32.
#ifndef PICOHLO_INTERP_KERNELS_NARROW_DECODERS_H_
#define PICOHLO_INTERP_KERNELS_NARROW_DECODERS_H_

#include "interp/kernels/narrow/kernels.h"
#include "interp/kernels/narrow/per_group.h"

namespace picohlo::PICOHLO_ISA::narrow {

inline constexpr ptrdiff_t kColumns = PackedMatrix::kPanelColumns;
inline constexpr ptrdiff_t kStepBytes = PackedMatrix::kStepBytes;
inline constexpr ptrdiff_t kLanes = VecF32::kLanes;

struct Panel {
  Panel() = default;
  PICOHLO_INLINE Panel(const PackedWeights& weights, const Frame& frame, ptrdiff_t index)
      : steps(frame.At(weights.values.panels) +
              index * weights.values.depth * (kColumns * weights.values.bits / 8)),
        scales(weights.scales, frame, index, weights.groups),
        zero_points(weights.zero_points, frame, index, weights.groups) {}

  const std::byte* steps = nullptr;
  GroupReader scales;
  GroupReader zero_points;
};

enum class ZeroPoints : uint8_t { kNone, kWhole, kAny };

// What is taken off a vector of stored integers, before and after they become floats.
struct Shift {
  VecS32 whole;
  VecF32 rest;
};

// It holds a vector of columns of one step. With zero points, it serves both signs of its width.
template <ElementType kType, ZeroPoints kZeroPoints = ZeroPoints::kNone>
class Decoder {
 public:
  static constexpr WeightFormat kFormat = FormatOf(kType);
  static constexpr int kTerms = 32 / kFormat.bits;
  static constexpr bool kHasZeroPoints = kZeroPoints != ZeroPoints::kNone;
  // A signed weight is converted from the top of its lane, which saves extending its sign. So it
  // comes out this many times too large.
  static constexpr float kGain = kFormat.offset != 0 ? 1U << (32 - kFormat.bits) : 1;

  PICOHLO_INLINE static Shift ShiftOf(const PackedWeights& weights, const Panel& panel,
                                      ptrdiff_t group, ptrdiff_t column) {
    if constexpr (!kHasZeroPoints) return {VecS32::Zero(), VecF32::Zero()};
    const VecS32 offset = VecS32::Splat(weights.values.type == kType ? 0 : 1 << (kFormat.bits - 1));
    const VecF32 zero_points = panel.zero_points.Load(group, column, 0);
    return {kZeroPoints == ZeroPoints::kWhole ? offset + Convert<int32_t>(zero_points) : offset,
            zero_points};
  }

  Decoder() = default;
  PICOHLO_INLINE Decoder(const std::byte* step, ptrdiff_t column) {
    if constexpr (kFormat.is_planar) {
      halves_ = reinterpret_cast<const F16*>(step) + column;
    } else {
      constexpr uint32_t kOffsets = UINT32_MAX / kFormat.mask() * kFormat.offset;
      words_ = VecU32::Load(reinterpret_cast<const uint32_t*>(step) + column) ^ kOffsets;
    }
  }

  // `term` is known once loops are unrolled.
  PICOHLO_INLINE VecF32 Term(int term, const Shift& shift) const {
    if constexpr (kFormat.is_planar) return LoadWidened<float>(halves_ + term * kColumns);
    constexpr uint32_t kTop = 32 - kFormat.bits;
    constexpr uint32_t kMask = kFormat.mask();
    const uint32_t bit = kFormat.FirstBit(term, 0);
    if constexpr (kHasZeroPoints) {
      const VecU32 lowered = words_ >> bit;
      const VecF32 value =
          Convert<float>(BitCast<int32_t>(bit == kTop ? lowered : lowered & kMask) - shift.whole);
      return kZeroPoints == ZeroPoints::kAny ? value - shift.rest : value;
    }
    const VecU32 raised = words_ << (kTop - bit);
    const VecU32 at_top = bit == 0 ? raised : raised & kMask << kTop;
    return kType == ElementType::kBf16 ? BitCast<float>(at_top)
                                       : Convert<float>(BitCast<int32_t>(at_top));
  }

 private:
  VecU32 words_ = VecU32::Zero();
  const F16* halves_ = nullptr;
};

// Calls `visit` with a value of the Decoder for these weights.
template <typename Visitor>
PICOHLO_INLINE auto VisitDecoder(const PackedWeights& weights, Visitor visit) {
  using enum ElementType;
  const ElementType type = weights.values.type;
  if (type == kF16) return visit(Decoder<kF16>());
  if (type == kBf16) return visit(Decoder<kBf16>());
  if (weights.zero_points.type == kInvalid && type == kS4) return visit(Decoder<kS4>());
  if (weights.zero_points.type == kInvalid && type == kS8) return visit(Decoder<kS8>());
  const bool has_4_bits = weights.values.bits == 4;
  if (weights.has_whole_zero_points) {
    return has_4_bits ? visit(Decoder<kU4, ZeroPoints::kWhole>())
                      : visit(Decoder<kU8, ZeroPoints::kWhole>());
  }
  return has_4_bits ? visit(Decoder<kU4, ZeroPoints::kAny>())
                    : visit(Decoder<kU8, ZeroPoints::kAny>());
}

// Writes the weights of terms `begin` to `end`, which are whole steps, as the program defines them.
void Unpack(const PackedWeights& weights, const Panel& panel, ptrdiff_t begin, ptrdiff_t end,
            float* rows);

}  // namespace picohlo::PICOHLO_ISA::narrow

#endif  // PICOHLO_INTERP_KERNELS_NARROW_DECODERS_H_
