// Padding, dilation and sliding windows, with the bounds that keep arithmetic on them in int64_t.
#include "hlo/shapes/rules/inference.h"
#include "hlo/shapes/shape_inference.h"

namespace picohlo::shape_rules {
namespace {

// Multiplies by `factor`, with 0 counted as 1, and says whether the product is within `limit`.
bool Accumulate(int64_t& product, int64_t factor, int64_t limit) {
  return factor == 0 || (!__builtin_mul_overflow(product, factor, &product) && product <= limit);
}

// Dilates and pads `extents`, which start as operand 0's, a dimension at a time.
class Padder {
 public:
  Padder(const Inference& in, Extents& extents)
      : in_(in), extents_(extents), whole_(extents.dims) {}

  // The size may come out negative.
  Status Pad(int64_t dim, int64_t low, int64_t high, int64_t interior) {
    const Shape x = in_.operand(0);
    PICOHLO_RETURN_IF_ERROR(ExpectModest(in_, "padding", low, x));
    PICOHLO_RETURN_IF_ERROR(ExpectModest(in_, "padding", high, x));
    PICOHLO_RETURN_IF_ERROR(ExpectModest(in_, "dilation", interior, x));
    const int64_t size = extents_.dims[dim];
    const int64_t dilated = size == 0 ? 0 : size + (size - 1) * interior;
    extents_.dims[dim] = low + dilated + high;
    whole_[dim] = (low > 0 ? low : 0) + dilated + (high > 0 ? high : 0);
    return OkStatus();
  }

  Status Finish() const {
    int64_t count = 1;
    for (const int64_t size : whole_) {
      if (!Accumulate(count, size, kMaxIndexSpan)) {
        return in_.Invalid({"the padded operand, of dimensions ", whole_,
                            ", is above the limit of ", kMaxIndexSpan, " elements"});
      }
    }
    return OkStatus();
  }

 private:
  const Inference& in_;
  Extents& extents_;
  DimVector whole_;  // Before negative padding cuts anything off.
};

}  // namespace

Status ExpectModest(const Inference& in, const char* name, int64_t value, Shape array) {
  int64_t limit = kMaxIndexSpan;
  for (const int64_t size : array.dims()) limit /= size > 1 ? size : 1;
  if (value >= -limit && value <= limit) return OkStatus();
  return in.Invalid({name, " ", value, " is above the limit of ", limit, " for ", array});
}

Status SlideWindow(const Inference& in, Dims dims, Extents& extents) {
  const List<WindowDim> window = in.Get(attr::kWindow);
  PICOHLO_RETURN_IF_ERROR(in.ExpectLength("window", window.size(), dims.size()));
  Padder padder(in, extents);
  int64_t taps = 1;
  for (int i = 0; i < window.size(); ++i) {
    const WindowDim& w = window[i];
    if (w.size < 1 || w.stride < 1 || w.base_dilation < 1 || w.window_dilation < 1) {
      return in.Invalid({"window dimension ", i, " needs a positive size, stride and dilations"});
    }
    int64_t reach = w.size;
    if (!Accumulate(taps, w.size, kMaxElements) ||
        !Accumulate(reach, w.window_dilation, kMaxElements)) {
      return in.Invalid({"the window is above the limit of ", kMaxElements, " elements"});
    }
    PICOHLO_RETURN_IF_ERROR(ExpectModest(in, "window extent", reach, in.operand(0)));
    PICOHLO_RETURN_IF_ERROR(ExpectModest(in, "stride", w.stride, in.operand(0)));
    PICOHLO_RETURN_IF_ERROR(padder.Pad(dims[i], w.pad_low, w.pad_high, w.base_dilation - 1));
    const int64_t slack = extents.dims[dims[i]] - ((w.size - 1) * w.window_dilation + 1);
    extents.dims[dims[i]] = slack < 0 ? 0 : slack / w.stride + 1;
  }
  return padder.Finish();
}

StatusOr<Shape> InferPad(const Inference& in) {
  const Shape x = in.operand(0);
  PICOHLO_RETURN_IF_ERROR(in.ExpectOperand(1, Shape::Scalar(x.type())));
  const List<PadDim> padding = in.Get(attr::kPadding);
  PICOHLO_RETURN_IF_ERROR(in.ExpectLength("padding", padding.size(), x.rank()));
  Extents extents(x);
  Padder padder(in, extents);
  for (int d = 0; d < x.rank(); ++d) {
    const auto [low, high, interior] = padding[d];
    if (interior < 0) return in.Invalid({"interior padding ", interior, " is negative"});
    PICOHLO_RETURN_IF_ERROR(padder.Pad(d, low, high, interior));
    if (extents.dims[d] < 0) {
      return in.Invalid({"padding leaves dimension ", d, " of ", x, " a negative size"});
    }
  }
  PICOHLO_RETURN_IF_ERROR(padder.Finish());
  return in.Array(x.type(), extents);
}

}  // namespace picohlo::shape_rules
