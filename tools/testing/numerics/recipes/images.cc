// Convolutions and pools, on images whose channels are last.
#include "tools/testing/numerics/recipes.h"

namespace picohlo::test::numerics {
namespace {

using enum ElementType;

struct Window {
  int64_t height;
  int64_t width;
  int64_t stride = 1;
  int64_t dilation = 1;
  // "Same" padding, or with `is_causal` all of it ahead of the input.
  bool is_padded = true;
  bool is_causal = false;

  int64_t Reach(int64_t size) const { return (size - 1) * dilation; }
  std::string Padding(int64_t size) const {
    const int64_t total = is_padded ? Reach(size) : 0;
    const int64_t low = is_causal ? total : total / 2;
    return Text(low, "_", total - low);
  }
  Sizes ResultDims(const Value& x, int64_t channels) const {
    const auto slide = [&](int64_t extent, int64_t size) {
      return (extent - 1 - (is_padded ? 0 : Reach(size))) / stride + 1;
    };
    return {x.dims[0], slide(x.dims[1], height), slide(x.dims[2], width), channels};
  }
  std::string OfPool() const {
    return Text("window={size=1x", height, "x", width, "x1 stride=1x", stride, "x", stride,
                "x1 pad=0_0x", Padding(height), "x", Padding(width), "x0_0}");
  }
};

Value Image(Writer& w, ElementType type, int64_t least_side, int64_t most_side, int64_t channels) {
  return w.Input(type, {w.random.OneIn(4) ? 2 : 1, w.Size(least_side, most_side),
                        w.Size(least_side, most_side), channels});
}

// HLO leaves open whether padding times an infinite weight is NaN, so those two never meet.
Value Convolve(Writer& w, const Value& x, const Window& window, int64_t channels,
               int64_t groups = 1) {
  const int64_t depth = x.dims[3] / groups;
  const Value filter = w.Weights(x.type, {window.height, window.width, depth, channels},
                                 window.height * window.width * depth, window.is_padded);
  return w.Op(
      IsFloat(x.type) ? x.type : kS32, window.ResultDims(x, channels),
      Text("convolution(", x.name, ", ", filter.name, "), dim_labels=b01f_01io->b01f, ",
           "window={size=", window.height, "x", window.width, " stride=", window.stride, "x",
           window.stride, " pad=", window.Padding(window.height), "x", window.Padding(window.width),
           " rhs_dilate=", window.dilation, "x", window.dilation, "}, feature_group_count=", groups,
           w.random.OneIn(12) ? ", operand_precision={highest,highest}" : ""));
}

Value Pool(Writer& w, const std::string& kind, const Value& x, const Window& window) {
  const Value init = w.Identity(kind, x.type);
  return w.Op(x.type, window.ResultDims(x, x.dims[3]),
              Text("reduce-window(", x.name, ", ", init.name, "), ", window.OfPool(),
                   ", to_apply=", w.Reducer(kind, x.type)));
}

Window AnyWindow(Writer& w, int64_t side) {
  return {side, side, w.random.Between(1, 2), 1, !w.random.OneIn(3)};
}

Value DirectConvolution(Writer& w) {
  const ElementType type = w.AnyFloat();
  const int64_t side = w.random.Choose({1, 2, 3, 5, 7});
  const Window window = AnyWindow(w, side);
  const Value x = Image(w, type, 8, 20, w.Size(3, 700 / (side * side)));
  return w.Epilogue(Convolve(w, x, window, w.Size(4, 32)));
}

// Its depth is that of the last layers of a large net.
Value DeepConvolution(Writer& w) {
  const ElementType type = w.AnyFloat();
  const Value x = w.Input(type, {1, 4, w.Size(4, 8), 2 * w.Length(128, 1024)});
  return Convolve(w, x, {3, 3}, 16, w.random.Choose({1, 1, 2}));
}

// The sum runs over every pixel of the batch. A depthwise layer's has a batch group for each
// channel.
template <bool kDepthwise>
Value WeightGradient(Writer& w) {
  w.binds_weights = false;
  const ElementType type = w.AnyFloat();
  const int64_t batch = w.Length(2, 8);
  const int64_t side = w.Length(40, 100);
  const int64_t channels = w.Size(3, 6);
  const int64_t padding = w.random.Between(0, 1);
  const int64_t extent = side + 2 - 2 * padding;
  const Value x = w.Input(type, {batch, extent, extent, kDepthwise ? channels : 3});
  const Value gradient =
      w.Weights(type, {batch, side, side, channels}, batch * side * side, padding > 0);
  return w.Op(type, {3, 3, kDepthwise ? 1 : 3, channels},
              Text("convolution(", x.name, ", ", gradient.name, "), dim_labels=f01b_i01o->01bf, ",
                   "window={size=", side, "x", side, " pad=", padding, "_", padding, "x", padding,
                   "_", padding, "}, batch_group_count=", kDepthwise ? channels : 1));
}

Value Depthwise(Writer& w) {
  const ElementType type = w.AnyFloat();
  Window window = AnyWindow(w, w.random.Choose({2, 3, 4, 7}));
  window.dilation = w.random.Between(1, 2);
  const Value x = Image(w, type, 20, 40, w.Size(18, 60));
  return w.Epilogue(Convolve(w, x, window, x.dims[3] * w.random.Choose({1, 1, 2}), x.dims[3]));
}

Value SlidingDepthwise(Writer& w) {
  w.binds_weights = true;
  const Window window = AnyWindow(w, w.random.Choose({3, 5}));
  const Value x = w.Input(kF32, {1, w.Size(30, 64), w.Size(7, 56), 8 * w.Size(3, 12)});
  return w.Epilogue(Convolve(w, x, window, x.dims[3], x.dims[3]));
}

Value Winograd4(Writer& w) {
  w.binds_weights = true;
  w.has_trained_weights = w.random.OneIn(2);
  const Window window = {3, 3, 1, w.random.OneIn(5) ? 2 : 1, !w.random.OneIn(4)};
  const Value x = Image(w, kF32, 16, 26, w.Size(16, 32));
  return w.Epilogue(Convolve(w, x, window, w.random.Choose({16, 24, 32})));
}

Value Winograd2(Writer& w) {
  w.binds_weights = true;
  w.has_trained_weights = w.random.OneIn(2);
  const Value x = w.Input(kF32, {1, 8, w.Size(6, 8), w.Size(48, 96)});
  return w.Epilogue(Convolve(w, x, {3, 3}, w.random.Choose({48, 64})));
}

Value CausalWinograd(Writer& w) {
  w.binds_weights = true;
  w.has_trained_weights = w.random.OneIn(2);
  const Window window = {1, 3, 1, w.random.Choose({1, 1, 2, 4}), true, true};
  const Value x = w.Input(kF32, {1, 1, w.Size(100, 250), w.Size(48, 64)});
  return w.Epilogue(Convolve(w, x, window, 64));
}

Value IntegerConvolution(Writer& w) {
  const Window window = AnyWindow(w, w.random.Choose({1, 3}));
  const Value x = Image(w, kS8, 14, 32, w.Size(3, 64));
  return Convolve(w, x, window, w.Size(8, 32));
}

Value IntegerWinograd(Writer& w) {
  w.binds_weights = true;
  return Convolve(w, Image(w, kS8, 12, 16, 2 * w.Size(16, 32)), {3, 3}, 32);
}

// The image after the first layer is large enough to be made a band at a time.
Value LayerGroup(Writer& w) {
  w.binds_weights = true;
  Value x = w.Input(kF32, {1, w.Size(48, 64), w.Size(36, 44), 3});
  x = w.With("maximum", Convolve(w, x, {3, 3}, 16), "0");
  x = w.random.OneIn(2) ? Convolve(w, x, {3, 3, 2}, 16, 16)
                        : Pool(w, w.random.Choose({"add", "maximum"}), x, {2, 2, 2});
  return Convolve(w, x, {1, 1}, 8);
}

Value GroupWithWinograd(Writer& w) {
  w.binds_weights = true;
  w.has_trained_weights = true;
  w.groups_winograd = true;
  const Value x = w.Input(kF32, {1, w.Size(48, 64), w.Size(32, 40), 16});
  return Pool(w, "maximum", w.With("maximum", Convolve(w, x, {3, 3}, 16), "0"), {2, 2, 2});
}

Value AnyPool(Writer& w) {
  const Window window = AnyWindow(w, w.Size(2, 4));
  const Value x = Image(w, kF32, 28, 56, w.Size(12, 80));
  return Pool(w, w.random.Choose({"add", "add", "maximum", "minimum"}), x, window);
}

// A few windows, each of thousands of pixels.
Value LargePool(Writer& w) {
  const ElementType type = w.AnyFloat();
  const int64_t side = w.Length(60, 250);
  const int64_t stride = w.Size(1, 20);
  const Value x = w.Input(type, {1, side, side + stride, w.Size(1, 6)});
  return Pool(w, "add", x, {side, side, stride, 1, false});
}

Value PoolGradient(Writer& w) {
  const ElementType type = w.random.OneIn(2) ? kF32 : w.AnyFloat();
  const Window window = AnyWindow(w, w.Size(2, 3));
  const int64_t side = window.stride * w.Size(14, 24);
  const Value x = w.Input(type, {2, side, side + 1, w.Size(16, 48)}, w.AnyTheme());
  const Value source = w.Input(type, window.ResultDims(x, x.dims[3]));
  const Value zero = w.Scalar(type, "0");
  w.AddComputation(Text("at_least {\n  a = ", zero.shape(), " parameter(0)\n  b = ", zero.shape(),
                        " parameter(1)\n  ROOT c = pred[] compare(a, b), direction=GE\n}"));
  return w.Op(type, x.dims,
              Text("select-and-scatter(", x.name, ", ", source.name, ", ", zero.name, "), ",
                   window.OfPool(), ", select=at_least, scatter=", w.Reducer("add", type)));
}

}  // namespace

std::vector<Recipe> ImageRecipes() {
  return {
      {"direct convolution", "direct convolution", DirectConvolution},
      {"deep convolution", "direct convolution", DeepConvolution},
      {"weight gradient", "direct convolution", WeightGradient<false>},
      {"depthwise weight gradient", "depthwise convolution", WeightGradient<true>},
      {"depthwise", "depthwise convolution", Depthwise},
      {"sliding depthwise", "sliding depthwise", SlidingDepthwise},
      {"winograd 4x4", "winograd 4", Winograd4},
      {"winograd 2x2", "winograd 2", Winograd2},
      {"winograd 1x4", "winograd 4", CausalWinograd},
      {"integer convolution", "integer convolution", IntegerConvolution},
      {"integer winograd", "winograd 2", IntegerWinograd},
      {"layer group", "layer group", LayerGroup},
      {"layer group with winograd", "layer group", GroupWithWinograd},
      {"pool", "pool", AnyPool},
      {"large windows", "reduce", LargePool, false},
      {"pool gradient", "pool gradient", PoolGradient},
  };
}

}  // namespace picohlo::test::numerics
