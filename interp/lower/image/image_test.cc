// The family of image kernels: sliding depthwise, pooling and layer groups.
#include <algorithm>
#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "interp/lower/contraction/tests/modules.h"
#include "tools/testing/engines.h"

namespace picohlo::test {
namespace {

using arrays::Concat;
using arrays::Random;

constexpr char kCombiners[] = R"(
maximum { a = f32[] parameter(0)  b = f32[] parameter(1)  ROOT c = f32[] maximum(a, b) }
minimum { a = f32[] parameter(0)  b = f32[] parameter(1)  ROOT c = f32[] minimum(b, a) }
add { a = f32[] parameter(0)  b = f32[] parameter(1)  ROOT c = f32[] add(a, b) }
GE { a = f32[] parameter(0)  b = f32[] parameter(1)  ROOT c = pred[] compare(a, b), direction=GE }
LE { a = f32[] parameter(0)  b = f32[] parameter(1)  ROOT c = pred[] compare(a, b), direction=LE }
)";

WindowDim RandomPadding(int64_t size, int64_t stride, Random& random) {
  return {size, stride, random.Between(0, size - 1), random.Between(0, size - 1)};
}

// Writes a network of layers, one after another. Every `$` in an op stands for the image's shape,
// and every `@` for the value that the call started from.
class Network {
 public:
  Network(int64_t images, int64_t lines, int64_t pixels, int64_t channels, bool channels_last)
      : dims_{images, lines, pixels, channels}, channels_last_(channels_last), input_(Shape()) {}

  void Convolve(int64_t channels, const WindowDim& y, const WindowDim& x, int64_t groups = 1) {
    const std::string weights =
        Weight(Concat({y.size, ",", x.size, ",", dims_[3] / groups, ",", channels}));
    const std::string bias = Weight(Concat({channels}));
    const std::string labels = channels_last_ ? "b01f" : "bf01";
    Slide(y, x);
    dims_[3] = channels;
    Add({"$ convolution(@, " + weights + "), " + WindowText({y, x}) + "dim_labels=" + labels +
         "_01io->" + labels + Concat({", feature_group_count=", groups})});
    Add({"$ broadcast(" + bias + "), dimensions={" + (channels_last_ ? "3}" : "1}"),
         "$ add(@, #0)"});
  }

  void Pool(const std::string& combiner, const WindowDim& y, const WindowDim& x) {
    Slide(y, x);
    Add({combiner == "add" ? "f32[] constant(0)" : "f32[] constant(-2)",
         "$ reduce-window(@, #0), " + PoolWindow(y, x) + "to_apply=" + combiner});
  }

  // Of pooling the input, with the present value as the source.
  void PoolGradient(const std::string& select, const WindowDim& y, const WindowDim& x) {
    Add({"f32[] constant(0.5)", input_ + " select-and-scatter(x, @, #0), " + PoolWindow(y, x) +
                                    "select=" + select + ", scatter=add"});
  }

  void Activate(int64_t kind) {
    const std::vector<std::string> kActivations[] = {
        {"$ maximum(@, #0)"},
        {"$ add(@, #1)", "$ clamp(#0, #2, #1)", "$ divide(#3, #1)", "$ multiply(@, #4)"},
        {"$ negate(@)", "$ exponential(#2)", "$ add(#3, #1)", "$ divide(@, #4)"},
        {"pred" + Shape().substr(3) + " compare(@, #0), direction=GE", "$ divide(@, #1)",
         "$ select(#2, @, #3)"},
        {"$ tanh(@)", "$ abs(@)", "$ clamp(#0, #2, #3)", "$ subtract(#4, #2)"}};
    std::vector<std::string> ops = {"$ broadcast(zero), dimensions={}",
                                    "$ broadcast(four), dimensions={}"};
    ops.insert(ops.end(), kActivations[kind].begin(), kActivations[kind].end());
    Add(ops);
  }

  // `#i` stands for the value of op i.
  void Add(const std::vector<std::string>& ops) {
    const std::string from = value_;
    const int first = count_;
    for (const std::string& op : ops) {
      value_ = Concat({"v", count_++});
      body_ += "  " + value_ + " = ";
      for (size_t i = 0; i < op.size(); ++i) {
        if (op[i] == '#') {
          body_ += Concat({"v", first + (op[++i] - '0')});
        } else {
          body_ += op[i] == '$' ? Shape() : (op[i] == '@' ? from : op.substr(i, 1));
        }
      }
      body_ += "\n";
    }
  }

  int weights() const { return weights_; }
  std::string Hlo() const {
    return kCombiners + ("ENTRY main {\n" + parameters_) + "  x = " + input_ +
           Concat({" parameter(", weights_, ")\n"}) +
           "  zero = f32[] constant(0)\n  four = f32[] constant(4)\n" + body_ + "}\n";
  }

 private:
  std::string Shape() const {
    const auto [n, h, w, c] = dims_;
    return channels_last_ ? Concat({"f32[", n, ",", h, ",", w, ",", c, "]"})
                          : Concat({"f32[", n, ",", c, ",", h, ",", w, "]"});
  }
  std::string Weight(const std::string& dims) {
    const std::string name = Concat({"w", weights_});
    parameters_ += "  " + name + " = f32[" + dims + Concat({"] parameter(", weights_++, ")\n"});
    return name;
  }
  std::string PoolWindow(const WindowDim& y, const WindowDim& x) const {
    return channels_last_ ? WindowText({{}, y, x, {}}) : WindowText({{}, {}, y, x});
  }
  void Slide(const WindowDim& y, const WindowDim& x) {
    dims_[1] = OutputSize(dims_[1], y);
    dims_[2] = OutputSize(dims_[2], x);
  }

  int64_t dims_[4];
  bool channels_last_;
  std::string input_;
  std::string value_ = "x";
  std::string parameters_;
  std::string body_;
  int weights_ = 0;
  int count_ = 0;
};

void ExpectOneGroup(const Network& network, uint64_t seed) {
  ExpectEnginesAgree(network.Hlo(),
                     {.weights = network.weights(),
                      .values = Values::kModerate,
                      .seed = seed,
                      .tolerance = {.of_largest = 5e-6},
                      .kernels = {"layer group"},
                      .absent_kernels = {"convolution", "depthwise", "pool", "wino"}});
}

TEST(ImageTest, DepthwiseSlidesAlongEitherAxis) {
  Random random(1);
  for (int i = 0; i < 60; ++i) {
    const int64_t taps = i % 2 == 0 ? 3 : 5;
    const bool is_flat = i % 6 < 2;
    WindowDim x = RandomPadding(taps, i % 6 < 4 ? 1 : 2, random);
    const WindowDim y = RandomPadding(is_flat ? 1 : taps, random.Between(1, 3), random);
    x.reversed = random.Between(0, 1);
    const auto size = [&](const WindowDim& window) {
      return std::max<int64_t>(1, window.size - window.pad_low - window.pad_high) +
             random.Between(0, 7);
    };
    const int64_t channels = 8 * random.Between(1, 5);
    Network network(random.Between(1, 2), size(y), size(x), channels, !random.OneIn(4));
    network.Convolve(channels, y, x, channels);
    if (random.OneIn(2)) network.Activate(0);
    ExpectEnginesAgree(network.Hlo(),
                       {.weights = 2, .seed = random.Bits(), .kernels = {"sliding"}});
  }
}

TEST(ImageTest, PoolsAndTheirGradients) {
  Random random(2);
  for (int i = 0; i < 60; ++i) {
    // Results must be exact, so awkward values are only selected, and never meet in a sum.
    const bool is_awkward = i % 4 < 2;
    const auto window = [&](int64_t size) {
      const bool may_overlap = !is_awkward || i % 2 != 0;
      return RandomPadding(size, may_overlap ? random.Between(1, 3) : size, random);
    };
    const WindowDim y = window(random.Between(1, 4));
    const WindowDim x = window(random.Between(2, 4));
    Network network(random.Between(1, 3), random.Between(4, 9), random.Between(4, 9),
                    random.Choose({4, 7, 8, 16, 27, 59}), !random.OneIn(4));
    const std::string combiner =
        !is_awkward && random.OneIn(2) ? "add" : random.Choose({"maximum", "minimum"});
    network.Pool(combiner, y, x);
    if (i % 2 == 0) network.PoolGradient(random.Choose({"GE", "LE"}), y, x);
    ExpectEnginesAgree(network.Hlo(),
                       {.values = is_awkward ? Values::kAwkward : Values::kSmallIntegers,
                        .seed = random.Bits(),
                        .kernels = {i % 2 == 0 ? "pool gradient" : "pool"},
                        .absent_kernels = {"reduce"}});
  }
}

TEST(ImageTest, PoolsAreSplitAmongTasks) {
  Network network(2, 61, 50, 40, true);
  network.Pool("maximum", {3, 2, 1, 1}, {3, 2, 1, 1});
  network.PoolGradient("GE", {3, 2, 1, 1}, {3, 2, 1, 1});
  ExpectEnginesAgree(network.Hlo(), {.kernels = {"pool gradient"}});
}

TEST(ImageTest, GroupsOfRandomLayers) {
  Random random(3);
  for (int i = 0; i < 12; ++i) {
    Network network(i % 4 == 0 ? 2 : 1, random.Between(75, 80), random.Between(22, 25), 2,
                    i % 3 != 0);
    const WindowDim first = RandomPadding(random.Between(1, 2), 1, random);
    network.Convolve(16, first, {});
    network.Activate(i % 5);
    const int64_t stride = i % 2 + 1;
    const int64_t taps = random.Choose({3, 5});
    const WindowDim y = RandomPadding(taps, stride, random);
    const WindowDim x = {taps, stride, taps / 2, taps / 2};
    if (i % 3 == 1) {
      network.Pool(random.Choose({"maximum", "add"}), y, x);
    } else {
      network.Convolve(16, y, x, 16);
    }
    if (stride == 1) {
      network.Activate(random.Between(0, 4));
      const WindowDim dilated = {2, random.Between(1, 3), 1, 2, 1, random.Between(2, 3)};
      network.Convolve(random.Between(2, 19), random.OneIn(2) ? dilated : WindowDim(), {});
    }
    ExpectOneGroup(network, random.Bits());
  }
}

TEST(ImageTest, GroupEndsWithAResidualOfItsInput) {
  Network network(1, 31, 21, 3, true);
  network.Convolve(40, {}, {});
  network.Activate(0);
  network.Convolve(40, {3, 1, 1, 1}, {3, 1, 1, 1}, 40);
  network.Convolve(3, {}, {});
  network.Add({"$ add(@, x)"});
  ExpectOneGroup(network, 1);
  ExpectSurvivesAllocationFailures(network.Hlo(), {.weights = network.weights()});
}

// The runs with one thread and with three must have the same bits.
TEST(ImageTest, SmallImagesAreGroupedOnlyAmongTasks) {
  Network network(1, 70, 5, 3, true);
  network.Convolve(40, {3, 1, 1, 1}, {3, 1, 1, 1});
  network.Activate(2);
  network.Convolve(40, {3, 1, 1, 1}, {3, 1, 1, 1}, 40);
  network.Convolve(24, {}, {});
  ExpectEnginesAgree(network.Hlo(), {.weights = network.weights(),
                                     .values = Values::kModerate,
                                     .tolerance = {.of_largest = 5e-6},
                                     .absent_kernels = {"layer group"}});
}

TEST(ImageTest, GroupOfNarrowImages) {
  Network network(1, 150, 7, 2, true);
  network.Convolve(24, {}, {});
  network.Convolve(24, {5, 2, 1, 2}, {5, 2, 2, 2}, 24);
  ExpectOneGroup(network, 1);
}

TEST(ImageTest, GroupOfWinogradLayers) {
  Network network(1, 121, 14, 16, true);
  network.Convolve(16, {3, 1, 1, 1}, {3, 1, 1, 1});
  network.Activate(0);
  network.Convolve(16, {3, 1, 2, 0}, {3, 1, 1, 1});
  ExpectOneGroup(network, 1);
}

TEST(ImageTest, AnImageThatIsUsedAgainEndsTheGroup) {
  Network network(1, 80, 24, 2, true);
  network.Convolve(16, {}, {});
  network.Add({"$ tanh(@)", "f32[] constant(0)",
               "$ reduce-window(#0, #1), window={size=1x3x3x1 pad=0_0x1_1x1_1x0_0}, to_apply=add",
               "$ add(#2, @)"});
  ExpectEnginesAgree(network.Hlo(), {.weights = 2,
                                     .tolerance = {.of_largest = 5e-6},
                                     .kernels = {"pool"},
                                     .absent_kernels = {"layer group"}});
}

}  // namespace
}  // namespace picohlo::test
