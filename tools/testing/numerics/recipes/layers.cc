// Runs of ops that a pass rewrites, or that one kernel takes together.
#include <cmath>

#include "tools/testing/numerics/recipes.h"

namespace picohlo::test::numerics {
namespace {

using enum ElementType;

Value HeadDot(Writer& w, const Value& x, const Value& y, int64_t summed) {
  return w.Op(kF32, {x.dims[0], x.dims[1], y.dims[3 - summed]},
              Text("dot(", x.name, ", ", y.name, "), lhs_batch_dims={0}, rhs_batch_dims={0}, ",
                   "lhs_contracting_dims={2}, rhs_contracting_dims={", summed, "}"));
}

Value CausalMask(Writer& w, const Value& scores, const std::string& fill) {
  const Sizes square = {scores.dims[1], scores.dims[2]};
  const Value query = w.Op(kS64, square, "iota(), iota_dimension=0");
  const Value key = w.Op(kS64, square, "iota(), iota_dimension=1");
  const Value keeps =
      w.Op(kPred, square, Text("compare(", key.name, ", ", query.name, "), direction=LE"));
  return w.Apply("select", {w.Broadcast(keeps, scores.dims, {1, 2}), scores,
                            w.Broadcast(w.Scalar(kF32, fill), scores.dims, {})});
}

Value Attention(Writer& w) {
  const int64_t heads = w.Size(1, 3);
  const int64_t queries = w.Size(8, 64);
  const int64_t keys = w.Length(6000, 60'000) / heads / queries;
  const int64_t depth = w.Size(8, 32);
  const auto now_and_then = [&] { return w.random.OneIn(4) ? w.AnyTheme() : Theme::kNormal; };
  const Value q = w.Input(kF32, {heads, queries, depth}, now_and_then());
  const Value k = w.Input(kF32, {heads, keys, depth}, now_and_then());
  const Sizes dims = {heads, keys, depth};
  // The mean of these values is in range, and their sum is far from it.
  const Value v = w.theme == Theme::kHuge ? w.Scales(kF32, dims, 5e37, 2e38) : w.Input(kF32, dims);
  Value scores = w.With("multiply", HeadDot(w, q, k, 2), "0.2");
  if (w.random.OneIn(2)) scores = CausalMask(w, scores, w.random.Choose({"-inf", "-1e30"}));
  return HeadDot(w, w.Softmax(scores), v, 1);
}

Value Gelu(Writer& w) {
  const Value x = w.With("multiply", w.Input(kF32, {w.Size(16, 64), w.Size(256, 1536)}), "3");
  const Value cube = w.Apply("multiply", {w.Apply("multiply", {x, x}), x});
  const Value inner = w.Apply("add", {x, w.With("multiply", cube, "0.044715")});
  const Value gate = w.With("add", w.Apply("tanh", {w.With("multiply", inner, "0.7978846")}), "1");
  return w.Apply("multiply", {x, w.With("multiply", gate, "0.5")});
}

// A dense layer with known weights.
Value Layer(Writer& w, ElementType type) {
  w.binds_weights = true;
  const int64_t depth = w.Size(8, 300);
  const Value x = w.Input(type, {w.Size(1, 40), depth});
  return w.Dense(x, w.Weights(type, {depth, w.Size(8, 100)}, depth));
}

Value BatchNorm(Writer& w) {
  w.folds_scales = true;
  const ElementType type = w.random.Choose({kF32, kF32, kF32, kF64});
  Value x = Layer(w, type);
  const Sizes channels = {x.dims[1]};
  x = w.PerChannel("subtract", x, w.Weights(type, channels, 4));
  if (w.random.OneIn(4)) x = w.Apply("opt-barrier", {x});
  x = w.PerChannel("divide", x, w.Scales(type, channels, 0.3, 3));
  x = w.PerChannel("multiply", x, w.Weights(type, channels, 1));
  return w.PerChannel("add", x, w.Weights(type, channels, 4));
}

// Whole numbers whose sums are exact and near a large mean, which is then taken away exactly.
Value Centering(Writer& w) {
  w.binds_weights = true;
  const Sizes dims = {w.Size(2, 40), w.Size(4, 64)};
  const int64_t columns = w.Size(2, 40);
  const int64_t level = w.Size(1'000'000, 15'000'000) / dims[1];
  std::vector<double> numbers = Draw(w.random, Theme::kWhole, kF32, dims);
  for (double& x : numbers) x += static_cast<double>(level);
  const Value x = w.Input(kF32, dims, numbers);
  const Value ones = w.Weights(kF32, {dims[1], columns}, std::vector<double>(dims[1] * columns, 1));
  const Value centered = w.With("subtract", w.Dense(x, ones), Text(level * dims[1]));
  return w.With("divide", centered, w.random.Choose({"3", "7", "0.3"}));
}

// Each op as written is in range, and the product of a weight and its scale is not.
Value ExtremeScales(Writer& w) {
  w.binds_weights = true;
  w.folds_scales = true;
  const double size = std::pow(LogUniform(w.random, 1e18, 1e28), w.random.Choose({-1, 1}));
  const Sizes dims = {w.Size(1, 30), w.Size(8, 100)};
  const int64_t columns = w.Size(8, 60);
  std::vector<double> numbers = Draw(w.random, Theme::kNormal, kF32, dims);
  for (double& x : numbers) x /= size;
  const Value x = w.Input(kF32, dims, numbers);
  const Value y = w.Dense(x, w.Scales(kF32, {dims[1], columns}, size / 10, size));
  return w.PerChannel("multiply", y, w.Scales(kF32, {columns}, size / 10, size));
}

// Adding 1.5 * 2^23 rounds an f32 to a whole number, if the barrier keeps the two ops apart.
Value RoundingAcrossABarrier(Writer& w) {
  const Value shifted = w.With("add", Layer(w, kF32), "12582912");
  return w.With("subtract", w.Apply("opt-barrier", {shifted}), "12582912");
}

// The hidden activation is large enough to be computed in bands.
Value FeedForward(Writer& w) {
  w.binds_weights = true;
  const int64_t width = w.Size(8, 20);
  const int64_t hidden = w.Size(400, 1500);
  const Value x = w.Input(kF32, {70'000 / hidden, width});
  const Value active = w.With("maximum", w.Dense(x, w.Weights(kF32, {width, hidden}, width)), "0");
  return w.Dense(active, w.Weights(kF32, {hidden, width}, hidden));
}

// A recurrent layer, h = tanh(x[t] * weights + h / 2), that stacks its states.
Value Recurrence(Writer& w) {
  w.binds_weights = true;
  const int64_t steps = w.Size(12, 30);
  const int64_t rows = w.Size(1, 3);
  const int64_t depth = w.Size(64, 100);
  const int64_t units = w.Size(64, 100);
  const Value inputs = w.Input(kF32, {steps, rows, depth});
  const Value matrix = w.Weights(kF32, {depth, units}, depth);
  const Value start = w.Input(kF32, {rows, units}, Theme::kNormal);
  const Value stack = w.Input(kF32, {steps, rows, units}, Theme::kNormal);
  const std::vector<Value> parts = {{"", kS64, {}}, inputs, matrix, start, stack};
  const std::string state = Text("(s64[], ", inputs.shape(), ", ", matrix.shape(), ", ",
                                 start.shape(), ", ", stack.shape(), ")");
  const auto element = [&](int i) {
    return w.Op(parts[i].type, parts[i].dims, Text("get-tuple-element(state), index=", i));
  };
  const auto pack = [&](const char* name, const std::vector<Value>& values) {
    std::string names;
    for (const Value& value : values) names += (names.empty() ? "" : ", ") + value.name;
    w.AddLine(Text(name, " = ", state, " tuple(", names, ")"));
  };

  w.AddLine(Text("state = ", state, " parameter(0)"));
  const Value count = element(0);
  const Value limit = w.Scalar(kS64, Text(steps));
  w.Op(kPred, {}, Text("compare(", count.name, ", ", limit.name, "), direction=LT"));
  w.EndComputation("more");

  w.AddLine(Text("state = ", state, " parameter(0)"));
  const std::vector<Value> now = {element(0), element(1), element(2), element(3), element(4)};
  const Value zero = w.Scalar(kS64, "0");
  const std::string at = Text(now[0].name, ", ", zero.name, ", ", zero.name, ")");
  const Value x = w.Op(kF32, {1, rows, depth},
                       Text("dynamic-slice(", now[1].name, ", ", at, ", dynamic_slice_sizes={1,",
                            rows, ",", depth, "}"));
  const Value product = w.Dense(w.Reshape(x, {rows, depth}), now[2]);
  const Value h = w.Apply("tanh", {w.Apply("add", {product, w.With("multiply", now[3], "0.5")})});
  const Value row = w.Reshape(h, {1, rows, units});
  const Value stacked =
      w.Op(kF32, stack.dims, Text("dynamic-update-slice(", now[4].name, ", ", row.name, ", ", at));
  pack("ROOT next", {w.Apply("add", {now[0], w.Scalar(kS64, "1")}), now[1], now[2], h, stacked});
  w.EndComputation("step");

  pack("first", {w.Scalar(kS64, "0"), inputs, matrix, start, stack});
  w.AddLine(Text("state = ", state, " while(first), condition=more, body=step"));
  // A narrow layer on the stacked states may move into the loop.
  return w.random.OneIn(2) ? element(4) : w.Dense(element(4), w.Weights(kF32, {units, 8}, units));
}

}  // namespace

std::vector<Recipe> LayerRecipes() {
  return {
      {"attention", "attention", Attention},
      {"gelu", "gelu", Gelu},
      {"batch norm", "fold-weights", BatchNorm, false},
      {"centering", "gemm", Centering, false},
      {"extreme scales", "gemm", ExtremeScales, false},
      {"rounding across a barrier", "gemm", RoundingAcrossABarrier, false},
      {"feed forward", "split-feed-forward", FeedForward},
      {"recurrence", "scan-products", Recurrence, false},
  };
}

}  // namespace picohlo::test::numerics
