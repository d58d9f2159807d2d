// Each recipe is valid in every run, and keeps the elements small whole numbers.
#include <algorithm>

#include "tools/testing/symbolic/writer.h"

namespace picohlo::test::symbolic {
namespace {

using Values = std::vector<Named>;

constexpr const char* kInt = "tensor<i32>";

std::vector<int64_t> AllBut(int rank, int except = -1) {
  std::vector<int64_t> dimensions;
  for (int d = 0; d < rank; ++d) {
    if (d != except) dimensions.push_back(d);
  }
  return dimensions;
}

std::string Attribute(const std::string& name, const std::vector<int64_t>& numbers) {
  return "{" + name + " = array<i64" + (numbers.empty() ? "" : ": ") + Join(numbers) + ">}";
}

std::string Dimension(int d) { return "{dimension = " + std::to_string(d) + " : i64}"; }

Sizes With(Sizes sizes, int d, const Size& size) {
  sizes[d] = size;
  return sizes;
}

// A vector of `others` with `size` at `d`.
Named OnlyAt(Writer& w, const Array& x, int d, const Size& size, int64_t others) {
  return w.Vector(With(Sizes(x.rank(), w.Int(others)), d, size));
}

// Some size from 0 to `size`.
Size Part(Writer& w, const Size& size) {
  const Size k = w.Int(w.random.Between(0, 3));
  switch (w.random.Between(0, 4)) {
    case 0:
      return k.most() <= size.least() ? k : w.Calculate("minimum", size, k);
    case 1:
      return w.Calculate("maximum", w.Minus(size, k), w.Int(0));
    case 2:
      return w.Over(size, w.random.Between(1, 3));
    case 3:
      return w.Minus(w.Int(0), w.Over(w.Minus(w.Int(0), size), w.random.Between(2, 3)));
    default:
      return w.Minus(size, Part(w, size));
  }
}

Array Combine(Writer& w, const std::string& op, const Array& x, const Named& y) {
  return w.ArrayOp(op, {x.value, y}, x.sizes);
}

Array Small(Writer& w, const Array& x) {
  return Combine(w, "remainder", x, w.Splat(w.Float("7.0"), x.sizes));
}

// An i32 that depends on the elements, and may be out of any range.
Named AnyIndex(Writer& w, const Array& x) {
  const Named sum = w.Op("reduce", {x.value, w.Float("0.0")}, TypeOf({}),
                         w.Reducer("add") + Attribute("dimensions", AllBut(x.rank())));
  return w.Op("convert", {sum}, kInt);
}

Array Slice(Writer& w, const Array& x, int d, const Size& start, const Size& span, int64_t stride) {
  const Named limits = w.Vector(With(x.sizes, d, w.Calculate("add", start, span)));
  return w.ArrayOp("real_dynamic_slice",
                   {x.value, OnlyAt(w, x, d, start, 0), limits, OnlyAt(w, x, d, w.Int(stride), 1)},
                   With(x.sizes, d, w.Over(w.Plus(span, stride - 1), stride)));
}

bool Cut(Writer& w, Array& x, int d) {
  const Size start = Part(w, x.sizes[d]);
  const Size rest = w.Minus(x.sizes[d], start);
  const Size span = w.random.OneIn(2) ? rest : Part(w, rest);
  x = Slice(w, x, d, start, span, w.random.Choose({1, 1, 2, 3}));
  return true;
}

bool CutAnywhere(Writer& w, Array& x, int d) {
  const Sizes sizes = With(x.sizes, d, Part(w, x.sizes[d]));
  const Named spans = w.Vector(sizes);
  const Named last = w.Op("subtract", {w.Vector(x.sizes), spans}, spans.type);
  const Named zeros = OnlyAt(w, x, d, w.Int(0), 0);
  const Named starts =
      w.Op("clamp", {zeros, w.Vector(Values(x.rank(), AnyIndex(w, x))), last}, spans.type);
  const Named limits = w.Op("add", {starts, spans}, spans.type);
  x = w.ArrayOp("real_dynamic_slice", {x.value, starts, limits, OnlyAt(w, x, d, w.Int(1), 1)},
                sizes);
  return true;
}

// The two parts are joined again, so their sum must meet the size that it came from.
bool Rotate(Writer& w, Array& x, int d) {
  const Size middle = Part(w, x.sizes[d]);
  const Array front = Slice(w, x, d, w.Int(0), middle, 1);
  const Array back = Slice(w, x, d, middle, w.Minus(x.sizes[d], middle), 1);
  x = Combine(w, "add", x,
              w.Op("concatenate", {back.value, front.value}, x.value.type, Dimension(d)));
  return true;
}

bool Concatenate(Writer& w, Array& x, int d) {
  const Sizes other = With(x.sizes, d, Part(w, x.sizes[w.random.Between(0, x.rank() - 1)]));
  Values parts = {x.value, w.Iota(other, d)};
  if (w.random.OneIn(2)) std::swap(parts[0], parts[1]);
  x = w.ArrayOp("concatenate", parts, With(x.sizes, d, w.Calculate("add", x.sizes[d], other[d])),
                Dimension(d));
  return true;
}

Size Dilated(Writer& w, const Size& size, int64_t step) {
  return w.Calculate("maximum", w.Plus(w.Calculate("multiply", size, w.Int(step)), 1 - step),
                     w.Int(0));
}

Size AnyPadding(Writer& w, const Size& size) {
  return w.random.OneIn(2) ? w.Int(w.random.Between(-1, 2)) : w.Plus(Part(w, size), -1);
}

bool Pad(Writer& w, Array& x, int d) {
  const Size low = AnyPadding(w, x.sizes[d]);
  const Size high = AnyPadding(w, x.sizes[d]);
  const int64_t interior = w.random.Choose({0, 0, 1, 2});
  const Size size =
      w.Calculate("add", Dilated(w, x.sizes[d], interior + 1), w.Calculate("add", low, high));
  if (size.least() < 0) return false;
  x = w.ArrayOp("dynamic_pad",
                {x.value, w.Float("5.0"), OnlyAt(w, x, d, low, 0), OnlyAt(w, x, d, high, 0),
                 OnlyAt(w, x, d, w.Int(interior), 0)},
                With(x.sizes, d, size));
  return true;
}

bool Reverse(Writer& w, Array& x, int d) {
  x = w.ArrayOp("reverse", {x.value}, x.sizes, Attribute("dimensions", {d}));
  return true;
}

bool Transpose(Writer& w, Array& x, int d) {
  std::vector<int64_t> order = AllBut(x.rank());
  Sizes sizes = x.sizes;
  std::swap(order[0], order[d]);
  std::swap(sizes[0], sizes[d]);
  x = w.ArrayOp("transpose", {x.value}, sizes, Attribute("permutation", order));
  return d > 0;
}

// Merges two dimensions, or gives them each other's sizes.
bool Reshape(Writer& w, Array& x, int d) {
  if (d == 0) return false;
  Sizes sizes = x.sizes;
  std::swap(sizes[d - 1], sizes[d]);
  if (w.random.OneIn(2)) {
    sizes[d - 1] = w.Calculate("multiply", sizes[d - 1], sizes[d]);
    sizes.erase(sizes.begin() + d);
  }
  x = w.ArrayOp("dynamic_reshape", {x.value, w.Vector(sizes)}, sizes);
  return true;
}

bool Frame(Writer& w, Array& x, int d) {
  const Size width = w.Int(w.random.Between(2, 3));
  Sizes sizes = With(x.sizes, d, w.Over(x.sizes[d], width.most()));
  const Array whole = Slice(w, x, d, w.Int(0), w.Calculate("multiply", sizes[d], width), 1);
  sizes.insert(sizes.begin() + d + w.random.Between(0, 1), width);
  x = w.ArrayOp("dynamic_reshape", {whole.value, w.Vector(sizes)}, sizes);
  return true;
}

bool Broadcast(Writer& w, Array& x, int d) {
  Sizes sizes = x.sizes;
  sizes.insert(sizes.begin() + d, Part(w, x.sizes[w.random.Between(0, x.rank() - 1)]));
  x = w.ArrayOp("dynamic_broadcast_in_dim", {x.value, w.Vector(sizes)}, sizes,
                Attribute("broadcast_dimensions", AllBut(x.rank() + 1, d)));
  x = Combine(w, "add", x, w.Iota(sizes, d));
  return true;
}

bool AddSize(Writer& w, Array& x, int d) {
  x = Combine(w, "subtract", x, w.Splat(w.Op("convert", {x.sizes[d].value}, TypeOf({})), x.sizes));
  return true;
}

bool Reduce(Writer& w, Array& x, int d) {
  if (x.rank() == 1) return false;
  Sizes sizes = x.sizes;
  sizes.erase(sizes.begin() + d);
  const bool adds = w.random.OneIn(2);
  x = Small(w, w.ArrayOp("reduce", {x.value, w.Float(adds ? "0.0" : "-99.0")}, sizes,
                         w.Reducer(adds ? "add" : "maximum") + Attribute("dimensions", {d})));
  return true;
}

bool Dot(Writer& w, Array& x, int d) {
  const Sizes other = {x.sizes[d], w.Plus(Part(w, x.sizes[0]), 1)};
  const Array weights =
      Small(w, Combine(w, "subtract", {w.Iota(other, 0), other}, w.Iota(other, 1)));
  Sizes sizes = x.sizes;
  sizes.erase(sizes.begin() + d);
  sizes.push_back(other[1]);
  x = Small(w, w.ArrayOp("dot_general", {x.value, weights.value}, sizes,
                         "{dot_dimension_numbers = #stablehlo.dot<lhs_contracting_dimensions = [" +
                             Join({d}) + "], rhs_contracting_dimensions = [0]>}"));
  return true;
}

bool Sort(Writer& w, Array& x, int d) {
  const std::string direction = w.random.Choose({"LT", "GT"});
  const std::string comparator = w.Region({TypeOf({}), TypeOf({})}, [&](const Values& pair) {
    return Values{w.Compare(pair[0], direction, pair[1])};
  });
  x = w.ArrayOp("sort", {x.value}, x.sizes, "(" + comparator + ")" + Dimension(d));
  return true;
}

Named Paddings(Writer& w, int rank, int d, const Size& low, const Size& high) {
  const Sizes all = With(With(Sizes(size_t{2} * rank, w.Int(0)), 2 * d, low), 2 * d + 1, high);
  return w.Op("reshape", {w.Vector(all)}, "tensor<" + std::to_string(rank) + "x2xi32>");
}

Size Places(Writer& w, const Size& size, const Size& low, const Size& high, const Size& reach,
            int64_t stride) {
  const Size slack = w.Minus(w.Calculate("add", size, w.Calculate("add", low, high)), reach);
  return w.Calculate("maximum", w.Plus(w.Over(slack, stride), 1), w.Int(0));
}

// A cumulative sum from either end, or a pool.
bool SumWindows(Writer& w, Array& x, int d) {
  const bool accumulates = x.sizes[d].least() > 0 && w.random.OneIn(2);
  const Size taps = accumulates ? x.sizes[d] : w.Int(w.random.Between(1, 3));
  const int64_t stride = accumulates ? 1 : w.random.Between(1, 3);
  Size low = accumulates ? w.Plus(taps, -1) : AnyPadding(w, x.sizes[d]);
  Size high = accumulates ? w.Int(0) : AnyPadding(w, x.sizes[d]);
  if (w.random.OneIn(2)) std::swap(low, high);
  const Named ones = OnlyAt(w, x, d, w.Int(1), 1);
  x = Small(w, w.ArrayOp("custom_call",
                         {x.value, w.Float("0.0"), OnlyAt(w, x, d, taps, 1),
                          OnlyAt(w, x, d, w.Int(stride), 1), ones, ones,
                          Paddings(w, x.rank(), d, low, high)},
                         With(x.sizes, d, Places(w, x.sizes[d], low, high, taps, stride)),
                         R"({call_target_name = "stablehlo.dynamic_reduce_window",
                             called_computations = [@sum]})"));
  return true;
}

bool Convolve(Writer& w, Array& x, int /*d*/) {
  if (x.rank() != 3) return false;
  const Size taps =
      w.random.OneIn(4) ? w.Plus(Part(w, x.sizes[1]), 1) : w.Int(w.random.Between(1, 4));
  const Sizes filter = {taps, x.sizes[2], w.Int(w.random.Between(1, 9))};
  const Array kernel =
      Small(w, Combine(w, "subtract", {w.Iota(filter, 0), filter}, w.Iota(filter, 2)));
  const int64_t stride = w.random.Between(1, 3);
  const int64_t spread = w.random.Choose({1, 1, 2});
  const int64_t dilation = w.random.Choose({1, 1, 2});
  const Size low = AnyPadding(w, x.sizes[1]);
  const Size high = AnyPadding(w, x.sizes[1]);
  const Size places =
      Places(w, Dilated(w, x.sizes[1], spread), low, high, Dilated(w, taps, dilation), stride);
  x = Small(w, w.ArrayOp("dynamic_conv", {x.value, kernel.value, Paddings(w, 1, 0, low, high)},
                         {x.sizes[0], places, filter[2]},
                         "{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, "
                         "feature_group_count = 1 : i64, batch_group_count = 1 : i64, "
                         "window_strides = array<i64: " +
                             Join({stride}) + ">, lhs_dilation = array<i64: " + Join({spread}) +
                             ">, rhs_dilation = array<i64: " + Join({dilation}) + ">}"));
  return true;
}

// Indices from below 0 to past any size.
Named Indices(Writer& w, const Size& count) {
  const Named steps = w.Iota({count}, 0, "i32");
  const Named squares = w.Op("multiply", {steps, steps}, steps.type);
  return w.Op("subtract", {squares, w.Splat(w.Int(1).value, {count}, "i32")}, steps.type);
}

bool Gather(Writer& w, Array& x, int d) {
  const Size count = w.Plus(Part(w, x.sizes[d]), 1);
  const Sizes lengths = With(x.sizes, d, Part(w, x.sizes[d]));
  Sizes sizes = lengths;
  sizes.push_back(count);
  x = w.ArrayOp("dynamic_gather", {x.value, Indices(w, count), w.Vector(lengths)}, sizes,
                "{dimension_numbers = #stablehlo.gather<offset_dims = [" + Join(AllBut(x.rank())) +
                    "], start_index_map = [" + Join({d}) + "], index_vector_dim = 1>}");
  return true;
}

bool Scatter(Writer& w, Array& x, int d) {
  Sizes sizes = With(x.sizes, d, Part(w, x.sizes[d]));
  sizes.push_back(w.Plus(Part(w, x.sizes[d]), 1));
  x = Small(
      w, w.ArrayOp("scatter", {x.value, Indices(w, sizes.back()), w.Iota(sizes, d)}, x.sizes,
                   w.Reducer("add") +
                       "{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [" +
                       Join(AllBut(x.rank())) + "], scatter_dims_to_operand_dims = [" + Join({d}) +
                       "], index_vector_dim = 1>}"));
  return true;
}

Array Update(Writer& w, const Array& x, int d, const Named& start) {
  Values operands(x.rank() + 2, start);
  operands[0] = x.value;
  operands[1] = w.Iota(With(x.sizes, d, Part(w, x.sizes[d])), d);
  return w.ArrayOp("dynamic_update_slice", operands, x.sizes);
}

bool UpdateAnywhere(Writer& w, Array& x, int d) {
  x = Update(w, x, d, AnyIndex(w, x));
  return true;
}

// It runs once for each position along the dimension.
bool Loop(Writer& w, Array& x, int d) {
  const std::vector<std::string> types = {kInt, x.value.type};
  const std::string condition = w.Region(types, [&](const Values& state) {
    return Values{w.Compare(state[0], "LT", x.sizes[d].value)};
  });
  const std::string body = w.Region(types, [&](const Values& state) {
    Array next = Update(w, {state[1], x.sizes}, d, state[0]);
    if (w.random.OneIn(2)) Rotate(w, next, d);
    const Array sum = Small(w, Combine(w, "add", next, x.value));
    return Values{w.Op("add", {state[0], w.Int(1).value}, kInt), sum.value};
  });
  const Named zero = w.Int(0).value;
  const Named initial = w.Splat(w.Float("0.0"), x.sizes);
  const std::string name = w.NewName();
  const std::string state = "(" + types[0] + ", " + types[1] + ")";
  w.text += name + ":2 = \"stablehlo.while\"(" + zero.name + ", " + initial.name + ") (" +
            condition + ", " + body + ") : " + state + " -> " + state + "\n";
  x.value.name = name + "#1";
  return true;
}

bool Branch(Writer& w, Array& x, int d) {
  const Size middle = Part(w, x.sizes[d]);
  const Size rest = w.Minus(x.sizes[d], middle);
  const Sizes sizes = With(x.sizes, d, rest);
  const std::string first =
      w.Region({}, [&](const Values&) { return Values{Slice(w, x, d, middle, rest, 1).value}; });
  const std::string second = w.Region({}, [&](const Values&) {
    Array other = {w.Iota(sizes, d), sizes};
    Rotate(w, other, d);
    return Values{other.value};
  });
  const Named selector = w.random.OneIn(2) ? AnyIndex(w, x) : middle.value;
  x = w.ArrayOp("case", {selector}, sizes, "(" + first + ", " + second + ")");
  return true;
}

// It changes no element that exists, but fills the padding.
void Poison(Writer& w, Array& x, int d) {
  const Named exists =
      w.Compare(w.Iota(x.sizes, d, "i32"), "LT", w.Splat(x.sizes[d].value, x.sizes, "i32"));
  const Named poison = w.Splat(w.Float(w.random.Choose({"0x7FC00000", "3.0e38"})), x.sizes);
  x = w.ArrayOp("select", {exists, x.value, poison}, x.sizes);
}

constexpr bool (*kRecipes[])(Writer&, Array&, int) = {
    AddSize, Branch,  Broadcast, Concatenate, Convolve,  Convolve,       Cut,     CutAnywhere,
    Dot,     Frame,   Gather,    Loop,        Pad,       Reduce,         Reshape, Reverse,
    Rotate,  Scatter, Sort,      SumWindows,  Transpose, UpdateAnywhere,
};

}  // namespace

bool ApplyRecipe(Writer& w, Array& x) {
  const int d = static_cast<int>(w.random.Between(0, x.rank() - 1));
  if (w.random.OneIn(2)) Poison(w, x, d);
  return w.random.Choose(kRecipes)(w, x, d);
}

}  // namespace picohlo::test::symbolic
