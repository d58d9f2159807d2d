// The family for f32 sums of narrower operands, which packs weights without widening them.
#include <algorithm>
#include <cstring>

#include "interp/lower/contraction/weights.h"
#include "interp/lower/schedule/kernel_family.h"

namespace picohlo {
namespace {

constexpr int64_t kColumns = kPanelBytes / sizeof(float);
// A depth this long, if it is adjacent, streams well as it is.
constexpr int64_t kLongDepth = 64;
// Tells these from other packings of the same constant, whose keys start with an offset.
constexpr int64_t kTransformTag = -4;

// A matrix of elements that are `width` bytes wide. Its strides are in bytes.
struct Matrix {
  const std::byte* data;
  int64_t depth;
  int64_t columns;
  int64_t depth_stride;
  int64_t column_stride;
  int width;
  bool is_4_bit;
};

void PackRow(const Matrix& matrix, const std::byte* from, int64_t count, std::byte* to) {
  std::byte row[2 * kColumns] = {};
  if (count == kColumns && matrix.column_stride == matrix.width) {
    std::memcpy(row, from, kColumns);
    if (matrix.width == 2) std::memcpy(row + kColumns, from + kColumns, kColumns);
  } else {
    for (int64_t c = 0; c < count; ++c) {
      for (int i = 0; i < matrix.width; ++i) {
        row[c * matrix.width + i] = from[c * matrix.column_stride + i];
      }
    }
  }
  if (matrix.is_4_bit) {
    for (int c = 0; c < kColumns / 2; ++c) {
      to[c] = (row[c] & std::byte{15}) | row[c + kColumns / 2] << 4;
    }
    return;
  }
  std::memcpy(to, row, kColumns);
  if (matrix.width == 2) std::memcpy(to + kColumns, row + kColumns, kColumns);
}

void Pack(const Matrix& matrix, int64_t row_bytes, std::byte* panels) {
  // A band of rows stays in the cache until all its columns are read.
  constexpr int64_t kBand = 32;
  for (int64_t band = 0; band < matrix.depth; band += kBand) {
    for (int64_t column = 0; column < matrix.columns; column += kColumns) {
      std::byte* panel = panels + column / kColumns * matrix.depth * row_bytes;
      for (int64_t k = band; k < std::min(band + kBand, matrix.depth); ++k) {
        PackRow(matrix, matrix.data + k * matrix.depth_stride + column * matrix.column_stride,
                std::min(kColumns, matrix.columns - column), panel + k * row_bytes);
      }
    }
  }
}

bool PackNarrowPanels(Lowering& lowering, const Weights& weights, Placed& panels) {
  const AxisView& view = weights.view();
  const int64_t depth = view.sizes[kDepthAxis];
  const int64_t columns = view.sizes[kColumnAxis];
  const KnownArray known = lowering.Known(view.value);
  PerAxis strides;
  if (lowering.options().weights_in_place || known.data == nullptr || columns < kColumns ||
      view.value->shape().element_count() != depth * columns ||
      depth * columns > known.constant->shape().element_count() ||
      !view.StridesFrom(known.strides, strides)) {
    return false;
  }
  const int width = ByteWidth(weights.type());
  const bool is_4_bit = BitWidth(weights.type()) == 4;
  // A table that is also looked up, as a tied embedding is, then exists once.
  const bool streams = strides[kDepthAxis] == 1 && depth >= kLongDepth;
  if (streams && !is_4_bit && weights.scale().quant_group_size == 0) return false;

  const Matrix matrix = {
      known.data, depth,   columns, strides[kDepthAxis] * width, strides[kColumnAxis] * width,
      width,      is_4_bit};
  const int64_t row_units = is_4_bit ? kColumns / 2 : kColumns;
  panels.strides[kDepthAxis] = row_units;
  panels.first =
      lowering.constants().Packed(known.constant,
                                  {kTransformTag, known.data - known.constant->literal().data(),
                                   depth, columns, matrix.depth_stride, matrix.column_stride},
                                  CeilDiv(columns, kColumns) * depth * row_units * width,
                                  [&](std::byte* to) { Pack(matrix, row_units * width, to); });
  return true;
}

constexpr GemmFamily kTable = {
    .matvec = &kNarrowMatVecKernel,
    .stage = &kNarrowStageKernel,
    .round_sums = &kRoundSumsKernel,
    .pack = &kNarrowPackKernel,
    .pack_narrow = PackNarrowPanels,
};

}  // namespace

constinit const KernelFamily kNarrowProductsKernels = {
    kNarrowProductsFamily, kContractionRules, &kTable, RaiseContractions, RaiseOrder::kEpilogues};

}  // namespace picohlo
