// The operand `b` of a contraction: what it is made from, and its packing.
#ifndef PICOHLO_INTERP_LOWER_CONTRACTION_WEIGHTS_H_
#define PICOHLO_INTERP_LOWER_CONTRACTION_WEIGHTS_H_

#include <array>
#include <cstdint>

#include "interp/kernels/contraction/kernels.h"
#include "interp/lower/contraction/contraction.h"
#include "interp/lower/contraction/gemm_family.h"
#include "interp/lower/contraction/operands.h"
#include "interp/lower/lowering.h"

namespace picohlo {

// The axes that a sum runs through, outermost first.
using DepthOrder = std::array<Axis, kNestLoops>;
inline constexpr DepthOrder kChannelsInnermost = {kZAxis, kYAxis, kXAxis, kDepthAxis};
inline constexpr DepthOrder kChannelsOutermost = {kDepthAxis, kZAxis, kYAxis, kXAxis};

// The shape of packed weights.
struct PanelLayout {
  PanelLayout(const Contraction& contraction, const DepthOrder& order, int lane_neighbours = 1);

  DepthOrder order;
  // It is that of the microkernel that reads the panels.
  int kr;
  int64_t panel_columns;
  int64_t columns;
  // One group has this many panels.
  int64_t panel_count;
  int64_t panel_stride;
  PerAxis strides = {};
};

class Weights {
 public:
  // Looks through the transposes, the scale and the widening of weights that are known or narrow.
  Weights(Lowering& lowering, const Contraction& contraction);

  const AxisView& view() const { return view_; }
  ElementType type() const { return view_.value->type(); }
  // The family whose kernels read these weights. If it is null, lowering has failed.
  const GemmFamily* RequireFamily() const {
    return RequireGemmFamily(lowering_, type(), contraction_.sum_type);
  }
  const Scale& scale() const { return scale_; }

  // Whether to pack while compiling, in the type of the sums. Quantised weights stay narrow, unless
  // they are depthwise, and so do a dot's halves.
  bool ShouldPackAhead() const { return pack_ahead_; }
  // Whether that widens or rounds floats, so that they cannot be used as they lie instead.
  bool IsChangedByPacking() const {
    return pack_ahead_ && (IsHalf(type()) || rounded_type_ != ElementType::kF32);
  }
  // The strides of the columns and of the depth where it is known; ShouldPackAhead() is true.
  const PerAxis& known_strides() const { return known_strides_; }
  // Packs them, scaled and with the window's reversal undone; ShouldPackAhead() is true.
  // `finish` may rework each panel; what it does must follow from the layout.
  Placed PackAhead(const PanelLayout& layout, FunctionRef<void(std::byte*)> finish = {}) const;
  // A table that `make` works out from those panels. It is made once, and kept as they are.
  Region TableOf(const PanelLayout& layout, int64_t bytes,
                 FunctionRef<void(std::byte*)> make) const;

  // Gives them where they lie, unscaled, with the window's reversal undone. For a depthwise kernel
  // the columns run across all the groups.
  Placed Read() const;
  // Describes, for the packer, weights that lie with these strides.
  PanelSource Source(const PanelLayout& layout, const PerAxis& strides) const;

 private:
  using Key = InlineVector<int64_t, 2 * kAxisCount + 11>;

  // It says all that packing does, as Lowering::Packed() wants.
  Key KeyOf(const PanelLayout& layout) const;
  void LookThrough();
  void FindKnown();
  // Adjusts `strides` as Read() promises, and gives the byte offset of the new first element.
  int64_t Orient(PerAxis& strides) const;

  Lowering& lowering_;
  const Contraction& contraction_;
  AxisView view_;
  Scale scale_;
  // The program casts f32 weights to this type before it uses them.
  ElementType rounded_type_ = ElementType::kF32;
  bool pack_ahead_ = false;
  const Instruction* constant_ = nullptr;
  const std::byte* known_data_ = nullptr;
  const std::byte* known_scale_ = nullptr;
  PerAxis known_strides_ = {};
};

}  // namespace picohlo

#endif  // PICOHLO_INTERP_LOWER_CONTRACTION_WEIGHTS_H_
