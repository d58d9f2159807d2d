// Convolution and pooling. Their padding, and even their windows, may depend on the sizes.
#include "passes/bounding/rules/rules.h"

namespace picohlo::bounding {
namespace {

// One dimension of a window. Of `fixed`, only the stride and the dilations count at first.
struct Slide {
  WindowDim fixed;
  Size taps = kUnknown;
  Size low = kUnknown;
  Size high = kUnknown;
  // The number of places that the window takes.
  Size count = kUnknown;
};

using Slides = PerDim<Slide>;

Slides SlidesOf(Rule& r, List<WindowDim> window) {
  Slides slides;
  for (const WindowDim& w : window) {
    slides.push_back({w, r.s.Int(w.size), r.s.Int(w.pad_low), r.s.Int(w.pad_high)});
  }
  return slides;
}

void ReadPadding(Rule& r, int operand, Slides& slides) {
  const List<Size> padding = r.SizesFrom(operand, 2 * slides.size());
  for (int i = 0; i + 1 < padding.size(); i += 2) {
    slides[i / 2].low = padding[i];
    slides[i / 2].high = padding[i + 1];
  }
}

// After the arrays and initial values come sizes, strides, the two dilations, and padding.
Slides ReadSlides(Rule& r, int first, int rank) {
  static constexpr int64_t WindowDim::*kFixed[] = {&WindowDim::stride, &WindowDim::base_dilation,
                                                   &WindowDim::window_dilation};
  Slides slides = Slides::Filled(rank, {});
  for (int i = 0; i < 4; ++i) {
    const List<Size> column = r.SizesFrom(first + i, rank);
    for (int d = 0; d < column.size(); ++d) {
      if (i == 0) {
        slides[d].taps = column[d];
        continue;
      }
      if (!r.s.IsConstant(column[d])) r.Refuse("a stride or a dilation");
      slides[d].fixed.*kFixed[i - 1] = r.s.Most(column[d]);
    }
  }
  ReadPadding(r, first + 4, slides);
  return slides;
}

void CountPlaces(Rule& r, Slide& slide, Size size) {
  RunTimeSizes& s = r.s;
  const WindowDim& w = slide.fixed;
  const auto [least, most] = std::minmax({w.stride, w.base_dilation, w.window_dilation});
  if (!r.site.Expect(least >= 1 && most <= INT32_MAX, {"a stride or a dilation is out of range"})) {
    return;
  }
  const Size padded = s.Add(s.Dilated(size, w.base_dilation), s.Add(slide.low, slide.high));
  const Size slack = s.Sub(padded, s.Dilated(slide.taps, w.window_dilation));
  slide.count = s.Over(s.Max(s.Plus(slack, w.stride), s.Int(0)), w.stride);
}

// Gives the static window that takes the same places in the static arrays `xs`, whose padding holds
// `fills`. If the low padding is not a constant, the arrays are padded here and shifted.
WindowDim Fix(Rule& r, const Slide& slide, int64_t d, Instruction** xs, List<Instruction*> fills) {
  RunTimeSizes& s = r.s;
  WindowDim w = slide.fixed;
  if (!r.b.ok()) return w;
  w.size = std::max<int64_t>(s.Most(slide.taps), 1);
  w.pad_low = s.Most(slide.low);
  w.pad_high = s.Most(slide.high);
  const int64_t places = std::max<int64_t>(s.Most(slide.count), 1);
  const Size span = s.Int((places - 1) * w.stride + (w.size - 1) * w.window_dilation + 1);
  const int64_t dilated = s.Most(s.Dilated(s.Int(xs[0]->dims()[d]), w.base_dilation));
  if (s.IsConstant(slide.low)) {
    const int64_t needed = s.Most(span) - dilated - w.pad_low;
    if (w.pad_high < needed || w.pad_high >= needed + w.stride) w.pad_high = needed;
    return w;
  }
  const int64_t low = std::max<int64_t>(w.pad_low, 0);
  const Size start = s.Sub(s.Int(low), slide.low);
  for (int i = 0; i < fills.size() && r.b.ok(); ++i) {
    auto padding = PerDim<PadDim>::Filled(xs[i]->rank(), {});
    auto starts = SizeVector::Filled(xs[i]->rank(), s.Int(0));
    SizeVector spans;
    for (const int64_t bound : xs[i]->dims()) spans.push_back(s.Int(bound));
    const int64_t high = std::max<int64_t>(s.Most(start) + s.Most(span) - dilated - low, 0);
    padding[d] = {low, high, w.base_dilation - 1};
    starts[d] = start;
    spans[d] = span;
    xs[i] = r.Window(r.b.Pad(xs[i], fills[i], padding), starts, spans);
  }
  w.pad_low = w.pad_high = 0;
  w.base_dilation = 1;
  return w;
}

// A window whose length is a size grows to its bound, at an end where it only gains padding. That
// serves cumulative reductions and global pooling. Says whether it grew at the high end.
bool Grow(Rule& r, Slide& slide, Size size) {
  RunTimeSizes& s = r.s;
  const WindowDim& w = slide.fixed;
  const Size reach = s.Dilated(slide.taps, w.window_dilation);
  const Size end = s.Add(slide.low, s.Dilated(size, w.base_dilation));
  const Size last_start = s.Mul(s.Plus(slide.count, -1), s.Int(w.stride));
  constexpr const char* kTooShort = "a window of a run-time size must reach an end, but has";
  if (s.IsConstant(s.Sub(reach, slide.low))) {
    s.RequireAtMost(last_start, slide.low, kTooShort);
    slide.low = s.Plus(s.Sub(slide.low, reach), (s.Most(slide.taps) - 1) * w.window_dilation + 1);
    return false;
  }
  if (!s.IsSurelyAtMost(end, reach) && !s.IsConstant(s.Sub(reach, slide.high))) {
    r.Refuse("a window that reaches neither end");
  }
  s.RequireAtMost(end, reach, kTooShort);
  return true;
}

}  // namespace

// A kernel whose length is a size, as in the gradient of a convolution, is padded with zeros.
Value* BoundConvolution(Rule& r, Opcode opcode) {
  RunTimeSizes& s = r.s;
  const bool takes_padding = TakesSizes(r, opcode);
  Operand* operands = r.TakeOf(takes_padding ? 3 : 2, 2);
  if (operands == nullptr) return nullptr;
  Operand& x = operands[0];
  Operand& kernel = operands[1];
  const ConvDims labels(r.Get(attr::kDimLabels));
  Slides slides = SlidesOf(r, r.Get(attr::kWindow));
  if (takes_padding) ReadPadding(r, 2, slides);
  const SizeVector input = r.Pick(x.sizes, labels.input);
  const SizeVector filter = r.Pick(kernel.sizes, labels.kernel);
  SizeVector sizes = x.sizes;
  r.Pick(sizes, labels.output);
  const bool fits = slides.size() + 2 == x.rank() && labels.input.size() == x.rank();
  if (!r.site.Expect(fits, {"its window and labels do not fit ", x.x->shape()})) return nullptr;

  const int64_t batch_groups = r.Get(attr::kBatchGroupCount);
  const bool groups_features = r.Get(attr::kFeatureGroupCount) != 1;
  if ((groups_features && !(s.IsConstant(input[1]) && s.IsConstant(filter[0]))) ||
      (batch_groups != 1 && !s.IsConstant(input[0])) ||
      ((groups_features || batch_groups != 1) && !s.IsConstant(filter[1]))) {
    return r.Refuse("a dimension that is split into groups");
  }
  if (!groups_features) r.Pair(x, {labels.input[1]}, kernel, {labels.kernel[0]});
  sizes[labels.output[0]] = s.Over(input[0], batch_groups);
  sizes[labels.output[1]] = filter[1];
  DimMask summed = DimMask{1} << labels.input[1];
  for (int i = 0; i < slides.size(); ++i) {
    slides[i].taps = filter[2 + i];
    CountPlaces(r, slides[i], input[2 + i]);
    sizes[labels.output[2 + i]] = slides[i].count;
    // Any wide window needs it: a kernel such as Winograd's mixes neighbouring windows' inputs.
    const bool is_wide = s.Most(slides[i].taps) > 1 || s.Most(slides[i].high) > 0;
    summed |= DimMask{is_wide} << labels.input[2 + i];
    if (slides[i].fixed.reversed == 0 || s.IsConstant(slides[i].taps)) continue;
    kernel.x = r.b.Op(Opcode::kReverse, {kernel.x}, {attr::kDimensions({labels.kernel[2 + i]})});
    slides[i].fixed.reversed = 0;
  }
  Instruction* zero = r.b.Scalar(x.x->type(), 0);
  Instruction* padded = r.Filled(x, summed, zero);
  PerDim<WindowDim> window;
  for (int i = 0; i < slides.size(); ++i) {
    window.push_back(Fix(r, slides[i], labels.input[2 + i], &padded, {zero}));
  }
  r.site.attributes.push_back(attr::kWindow(window));
  Instruction* taps =
      r.Filled(kernel, ~(DimMask{1} << labels.kernel[1]), r.b.Scalar(kernel.x->type(), 0));
  return r.Give(r.Emit(opcode, {padded, taps}), sizes);
}

Value* BoundReduceWindow(Rule& r, Opcode opcode) {
  const int extra = TakesSizes(r, opcode) ? 5 : 0;
  const int count = (r.site.operand_count() - extra) / 2;
  Operand* operands = r.TakeOf(2 * count + extra, 2 * count);
  if (operands == nullptr) return nullptr;
  r.PairAll(operands, count);
  const int rank = operands->rank();
  Slides slides = extra > 0 ? ReadSlides(r, 2 * count, rank) : SlidesOf(r, r.Get(attr::kWindow));
  r.site.Expect(slides.size() == rank, {"its window does not fit ", operands->x->shape()});
  SizeVector sizes;
  DimMask exposed = 0;
  for (int d = 0; d < rank && r.b.ok(); ++d) {
    CountPlaces(r, slides[d], operands->sizes[d]);
    sizes.push_back(slides[d].count);
    const bool grew = !r.s.IsConstant(slides[d].taps) && Grow(r, slides[d], operands->sizes[d]);
    exposed |= DimMask{grew || r.s.Most(slides[d].high) > 0} << d;
  }
  Vector<Instruction*> arrays(r.temp);
  for (int i = 0; i < 2 * count; ++i) {
    arrays.push_back(i < count ? r.Filled(operands[i], exposed, operands[count + i].x)
                               : operands[i].x);
  }
  PerDim<WindowDim> window;
  for (int d = 0; d < rank && r.b.ok(); ++d) {
    window.push_back(Fix(r, slides[d], d, arrays.data(), arrays.list().from(count)));
  }
  r.site.attributes.push_back(attr::kWindow(window));
  return r.Give(r.Emit(opcode, arrays), sizes);
}

Value* BoundSelectAndScatter(Rule& r, Opcode opcode) {
  Operand* operands = r.TakeOf(3, 3);
  if (operands == nullptr) return nullptr;
  Slides slides = SlidesOf(r, r.Get(attr::kWindow));
  SizeVector sizes = operands[0].sizes;
  DimVector bounds;
  for (int d = 0; d < slides.size(); ++d) {
    CountPlaces(r, slides[d], r.At(sizes, d));
    r.s.Meet(slides[d].count, r.At(operands[1].sizes, d));
    CountPlaces(r, slides[d], r.s.Int(r.s.Most(r.At(sizes, d))));
    bounds.push_back(r.s.Most(slides[d].count));
  }
  // The op cuts a static source to the number of its windows.
  Instruction* source = r.s.Resized(operands[1].x, bounds);
  return r.Give(r.Emit(opcode, {operands[0].x, source, operands[2].x}), sizes, ~DimMask{0});
}

}  // namespace picohlo::bounding
