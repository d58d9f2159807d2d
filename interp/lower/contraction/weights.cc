#include "interp/lower/contraction/weights.h"

#include <algorithm>

#include "hlo/types/element.h"

namespace picohlo {
namespace {

// At most this many transposes, scales and converts are looked through.
constexpr int kMaxLinks = 8;

// The scale that `factor` is a broadcast of, if any.
Scale ScaleOf(const Contraction& c, const AxisView& view, const Instruction* factor) {
  if (const Instruction* value = BroadcastAlong(factor, {})) return {ScaleAxis::kUniform, value};
  if (const Instruction* value = BroadcastAlong(factor, view.LastDims(c.channel_dims))) {
    return {ScaleAxis::kColumn, value};
  }
  const Dims depth = view.LastDims(c.depth_dims + c.channel_dims).first(c.depth_dims);
  if (const Instruction* value = BroadcastAlong(factor, depth)) return {ScaleAxis::kDepth, value};
  return {};
}

// The same for a matrix that is seen as quantisation groups, the rows of a group, and columns.
Scale QuantGroupScaleOf(const AxisView& view, const Instruction* factor) {
  const int64_t groups = view.order[0];
  const int64_t columns = view.order[2];
  const Instruction* value =
      BroadcastAlong(factor, {std::min(groups, columns), std::max(groups, columns)});
  if (value == nullptr || value->rank() != 2) return {};
  return {ScaleAxis::kColumn, value, view.value->dims()[view.order[1]], columns < groups};
}

// Follows a reshape between a matrix and the same with its depth in groups, either way.
bool FollowReshape(AxisView& view) {
  const Instruction* source = view.value->operand(0);
  const int64_t columns = view.sizes[kColumnAxis];
  if (view.order.size() + source->rank() != 5 || source->rank() < 2 || source->rank() > 3) {
    return false;
  }
  const bool columns_first = view.order.back() == 0;
  if (source->dims()[columns_first ? 0 : source->rank() - 1] != columns) return false;
  view.order = Sequence(source->rank());
  if (columns_first) std::rotate(view.order.begin(), view.order.begin() + 1, view.order.end());
  view.value = source;
  return true;
}

// Tells one scale from another in the key of packed weights.
int64_t Fingerprint(const Instruction* scale, const std::byte* data, uint64_t multiplier) {
  uint64_t hash = 0;
  for (int64_t at = 0; at < scale->shape().byte_size(); at += ByteWidth(scale->type())) {
    hash = (hash + LoadBits(scale->type(), data + at) + 1) * multiplier;
    hash ^= hash >> 29;
  }
  return static_cast<int64_t>(hash);
}

}  // namespace

PanelLayout::PanelLayout(const Contraction& c, const DepthOrder& depth_order, int lane_neighbours)
    : order(depth_order),
      kr(lane_neighbours),
      panel_columns(kPanelBytes / ByteWidth(c.sum_type)),
      columns(c.columns() * (c.depthwise ? c.groups() : 1)),
      panel_count(CeilDiv(columns, panel_columns)),
      panel_stride(panel_columns) {
  for (int i = kNestLoops - 1; i >= 0; --i) {
    strides[order[i]] = panel_stride;
    panel_stride *= CeilDiv(c.b.sizes[order[i]], order[i] == kDepthAxis ? kr : 1);
  }
  strides[kGroupAxis] = panel_count * panel_stride;
  strides[kOuterGroupAxis] = strides[kGroupAxis] * c.b.sizes[kGroupAxis];
}

Weights::Weights(Lowering& lowering, const Contraction& contraction)
    : lowering_(lowering), contraction_(contraction), view_(contraction.b) {
  LookThrough();
  const ElementType sum_type = contraction.sum_type;
  const bool stays_narrow =
      type() != sum_type && sum_type != ElementType::kS32 && !contraction.depthwise;
  if (lowering.options().weights_in_place || stays_narrow) return;
  const KnownArray known = lowering.Known(view_.value);
  if (known.data == nullptr || !view_.StridesFrom(known.strides, known_strides_)) return;
  // Packing would write out a broadcast.
  if (view_.value->shape().element_count() > known.constant->shape().element_count()) return;
  if (scale_.value != nullptr) {
    const KnownArray scale = lowering.Known(scale_.value);
    if (scale.data == nullptr || !IsDense(scale_.value->dims(), scale.strides)) return;
    known_scale_ = scale.data;
  }
  constant_ = known.constant;
  known_data_ = known.data + Orient(known_strides_);
  pack_ahead_ = true;
}

void Weights::LookThrough() {
  const ElementType sum_type = contraction_.sum_type;
  if (sum_type == ElementType::kS32 || contraction_.IsSmall()) return;
  AxisView view = view_;
  Scale scale;
  const bool is_matrix = !contraction_.is_convolution() && view.value->rank() == 2 &&
                         contraction_.depth_dims == 1 && contraction_.channel_dims == 1;
  for (int link = 0; link < kMaxLinks; ++link) {
    const Instruction* value = view.value;
    if (lowering_.Known(value).data != nullptr || value->type() != sum_type) {
      // Only the kernels for narrow weights have quantisation groups.
      if (scale.quant_group_size != 0 && value->type() == sum_type) return;
      view_ = view;
      scale_ = scale;
      return;
    }
    const bool is_grouped = is_matrix && value->rank() == 3;
    if (is_matrix && value->Is(Opcode::kReshape)) {
      if (!FollowReshape(view)) return;
    } else if (value->Is(Opcode::kTranspose) && !is_grouped) {
      view.order = Pick(value->dimensions(), view.order);
      view.value = value->operand(0);
    } else if (value->Is(Opcode::kMultiply) && scale.value == nullptr) {
      const int factor = value->operand(1)->Is(Opcode::kBroadcast) ? 1 : 0;
      scale = is_grouped ? QuantGroupScaleOf(view, value->operand(factor))
                         : ScaleOf(contraction_, view, value->operand(factor));
      if (scale.value == nullptr) return;
      view.value = value->operand(1 - factor);
    } else {
      view.value = BeforeWidening(value, sum_type);
      if (view.value == value) return;
    }
  }
}

int64_t Weights::Orient(PerAxis& strides) const {
  int64_t first = 0;
  for (int i = 0; i < kSpatialAxes; ++i) {
    if (contraction_.window[i].reversed == 0) continue;
    first += (contraction_.window[i].size - 1) * strides[kZAxis + i];
    strides[kZAxis + i] = -strides[kZAxis + i];
  }
  if (contraction_.columns() == 1) {
    strides[kColumnAxis] = contraction_.depthwise ? strides[kGroupAxis] : 1;
  }
  return first * ByteWidth(type());
}

Placed Weights::Read() const {
  Placed placed = Place(lowering_, view_);
  placed.first.byte_offset += Orient(placed.strides);
  return placed;
}

PanelSource Weights::Source(const PanelLayout& layout, const PerAxis& strides) const {
  PanelSource source = {.type = type(),
                        .scale_axis = scale_.axis,
                        .kr = static_cast<int16_t>(layout.kr),
                        .quant_group_size = scale_.quant_group_size,
                        .scale_stride = layout.columns,
                        .column_stride = strides[kColumnAxis],
                        .panel_stride = layout.panel_stride};
  for (int i = 0; i < kNestLoops; ++i) {
    const Axis axis = layout.order[i];
    source.depth[i] = {view_.sizes[axis], strides[axis], layout.strides[axis]};
  }
  if (layout.kr == 1 && scale_.axis != ScaleAxis::kDepth) JoinLoops(source.depth, kNestLoops);
  return source;
}

Weights::Key Weights::KeyOf(const PanelLayout& layout) const {
  const Contraction& c = contraction_;
  Key transform = {known_data_ - constant_->literal().data(),
                   static_cast<int64_t>(c.sum_type),
                   layout.order[0],
                   layout.columns,
                   layout.panel_stride,
                   c.is_convolution() ? 1 : 0,
                   static_cast<int64_t>(scale_.axis)};
  transform.append(view_.sizes);
  transform.append(known_strides_);
  if (known_scale_ != nullptr) {
    transform.push_back(Fingerprint(scale_.value, known_scale_, 0x9e3779b97f4a7c15));
    transform.push_back(Fingerprint(scale_.value, known_scale_, 0xd1b54a32d192ed03));
  }
  return transform;
}

Region Weights::TableOf(const PanelLayout& layout, int64_t bytes,
                        FunctionRef<void(std::byte*)> make) const {
  // No key of panels has this length.
  Key key = KeyOf(layout);
  key.push_back(0);
  return lowering_.constants().Packed(constant_, key, bytes, make);
}

Placed Weights::PackAhead(const PanelLayout& layout, FunctionRef<void(std::byte*)> finish) const {
  const Contraction& c = contraction_;
  const GemmFamily* family = RequireFamily();
  if (family == nullptr) return {};
  const auto pack_panels =
      reinterpret_cast<PackFunction>(family->pack->find(lowering_.host_isa(), 0));
  const PanelSource source = Source(layout, known_strides_);
  const int width = ByteWidth(c.sum_type);
  const int64_t groups = c.depthwise ? 1 : c.groups();
  const int64_t group_bytes = layout.strides[kGroupAxis] * width;
  const int64_t panel_bytes = layout.panel_stride * width;
  // Panels are finished while they are still in the cache.
  const int64_t step = finish ? 4 * layout.panel_columns : layout.columns;
  const auto pack = [&](std::byte* panels) {
    for (int64_t group = 0; group < groups; ++group) {
      const int64_t first = group / view_.sizes[kGroupAxis] * known_strides_[kOuterGroupAxis] +
                            group % view_.sizes[kGroupAxis] * known_strides_[kGroupAxis];
      for (int64_t column = 0; column < layout.columns; column += step) {
        const int64_t columns = std::min(step, layout.columns - column);
        const int64_t channel = (c.is_convolution() ? group * layout.columns : 0) + column;
        std::byte* to = panels + group * group_bytes + column / layout.panel_columns * panel_bytes;
        pack_panels(source,
                    known_data_ + (first + column * source.column_stride) * ByteWidth(type()),
                    known_scale_ + (scale_.axis == ScaleAxis::kColumn ? channel * width : 0),
                    static_cast<ptrdiff_t>(columns), to);
        for (int64_t i = 0; finish && i * layout.panel_columns < columns; ++i)
          finish(to + i * panel_bytes);
      }
    }
  };
  return {lowering_.constants().Packed(constant_, KeyOf(layout), groups * group_bytes, pack),
          layout.strides};
}

}  // namespace picohlo
