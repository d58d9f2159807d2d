#include "interp/reference/ops/indices.h"

namespace picohlo::reference {

void Indices::Advance() {
  for (int d = dims_.size() - 1; d >= 0; --d) {
    if (++index_[d] < dims_[d]) return;
    index_[d] = 0;
  }
  done_ = true;
}

Positions::Positions(Dims dims, Dims walked)
    : sizes_(Pick(dims, walked)),
      strides_(Pick(RowMajorStrides(dims), walked)),
      index_(DimVector::Filled(walked.size(), 0)),
      done_(sizes_.Contains(0)) {}

void Positions::Advance() {
  for (int d = sizes_.size() - 1; d >= 0; --d) {
    position_ += strides_[d];
    if (++index_[d] < sizes_[d]) return;
    position_ -= strides_[d] * sizes_[d];
    index_[d] = 0;
  }
  done_ = true;
}

int64_t Position(Dims dims, Dims index) {
  int64_t position = 0;
  for (int d = 0; d < dims.size(); ++d) position = position * dims[d] + index[d];
  return position;
}

void Place(Dims values, Dims positions, DimVector& index) {
  for (int i = 0; i < positions.size(); ++i) index[positions[i]] = values[i];
}

DimVector WindowSizes(List<WindowDim> window) {
  DimVector sizes;
  for (const WindowDim& dim : window) sizes.push_back(dim.size);
  return sizes;
}

bool IndexUnderWindow(List<WindowDim> window, Dims dims, Dims placement, Dims offset,
                      DimVector& index) {
  index.clear();
  for (int d = 0; d < window.size(); ++d) {
    const WindowDim& w = window[d];
    const int64_t dilated = placement[d] * w.stride + offset[d] * w.window_dilation - w.pad_low;
    index.push_back(w.base_dilation > 1 ? dilated / w.base_dilation : dilated);
    if (dilated < 0 || index[d] * w.base_dilation != dilated || index[d] >= dims[d]) return false;
  }
  return true;
}

}  // namespace picohlo::reference
