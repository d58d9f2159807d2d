// Products of bytes with 8-bit or 4-bit weights, where each group of terms has scales of its own.
#ifndef PICOHLO_INTERP_KERNELS_GROUPED_KERNELS_H_
#define PICOHLO_INTERP_KERNELS_GROUPED_KERNELS_H_

#include <cstddef>
#include <cstdint>

#include "interp/kernels/narrow/packed_matrix.h"
#include "interp/runtime/frame.h"
#include "interp/simd/isa.h"

namespace picohlo {

// The kernels take this many terms at a time, so a group has a multiple of it.
inline constexpr int kChunkTerms = 32;

constexpr int ChunkBytes(int bits) { return PackedMatrix::kPanelColumns * kChunkTerms * bits / 8; }
// It is the `offset` of the format.
constexpr int StoredOffset(int bits) { return 1 << (bits - 1); }

// A group's sum is multiplied by its row's scale and then by its column's, the other way round, or
// by the product of the two.
enum class ScaleSequence : uint8_t { kRowFirst, kColumnFirst, kTogether };

struct GroupedDot {
  PackedMatrix weights;
  PerGroup column_scales;
  // These two are s8[rows, depth] and f32[rows, groups].
  Address x;
  Address row_scales;
  // This is scratch of s32[rows, groups].
  Address starts;
  Address out;
  Word rows;
  Word groups;
  int tasks = 1;
  ScaleSequence sequence = ScaleSequence::kRowFirst;
  Padding<3> padding;
};

// This is the variant of kGroupedDotKernel. A copy of the kernels has those of its own platform.
enum class ByteDot : uint8_t { kPlain, kAvxVnni, kAvx512Vnni, kSdot, kI8mm };

extern const StepKernel<GroupedDot> kGroupedDotKernel;

PICOHLO_DECLARE_PER_ISA(void RunGroupedDot(const GroupedDot& params, ByteDot dot, Frame& frame))

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_GROUPED_KERNELS_H_
