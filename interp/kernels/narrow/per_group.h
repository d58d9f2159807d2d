#ifndef PICOHLO_INTERP_KERNELS_NARROW_PER_GROUP_H_
#define PICOHLO_INTERP_KERNELS_NARROW_PER_GROUP_H_

#include "interp/kernels/contraction/widths.h"
#include "interp/kernels/narrow/packed_matrix.h"

namespace picohlo::PICOHLO_ISA {

// Reads the scales or the zero points of one panel.
class GroupReader {
 public:
  GroupReader() = default;
  PICOHLO_INLINE GroupReader(const PerGroup& numbers, const Frame& frame, ptrdiff_t panel,
                             ptrdiff_t groups)
      : type_(numbers.type) {
    if (type_ == ElementType::kInvalid) return;
    first_ = frame.At(numbers.panels) +
             panel * groups * PackedMatrix::kPanelColumns * (type_ == ElementType::kF32 ? 4 : 2);
  }

  // A vector of columns from `column` on, or `absent` if the matrix has no such numbers.
  PICOHLO_INLINE VecF32 Load(ptrdiff_t group, ptrdiff_t column, float absent = 1) const {
    const ptrdiff_t at = group * PackedMatrix::kPanelColumns + column;
    if (type_ == ElementType::kF16) return LoadWidened<float>(As<F16>() + at);
    if (type_ == ElementType::kBf16) return LoadWidened<float>(As<Bf16>() + at);
    return type_ == ElementType::kF32 ? VecF32::Load(As<float>() + at) : VecF32::Splat(absent);
  }

  // Fetches those of a later group, perhaps of the next panel.
  PICOHLO_INLINE void Prefetch(ptrdiff_t group) const {
    constexpr uintptr_t kGroupsAhead = 8;
    if (type_ == ElementType::kInvalid) return;
    PrefetchLine(first_, (group + kGroupsAhead) * (type_ == ElementType::kF32 ? 64 : 32));
  }

 private:
  template <typename Stored>
  PICOHLO_INLINE const Stored* As() const {
    return reinterpret_cast<const Stored*>(first_);
  }

  const std::byte* first_ = nullptr;
  ElementType type_ = ElementType::kInvalid;
};

}  // namespace picohlo::PICOHLO_ISA

#endif  // PICOHLO_INTERP_KERNELS_NARROW_PER_GROUP_H_
