#include "tools/testing/numerics/writer.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "hlo/base/list.h"

namespace picohlo::test::numerics {
namespace {

// As JAX writes it. Each # stands for the shape.
constexpr char kLogAddExp[] = R"(  d = # subtract(a, b)
  is_nan = pred[] compare(d, d), direction=NE
  sum = # add(a, b)
  most = # maximum(a, b)
  gap = # abs(d)
  down = # negate(gap)
  ratio = # exponential(down)
  rest = # log-plus-one(ratio)
  usual = # add(most, rest)
  ROOT c = # select(is_nan, sum, usual))";

Sizes ToSizes(Dims dims) { return {dims.begin(), dims.end()}; }

}  // namespace

std::string Join(const Sizes& sizes) {
  std::string text;
  for (const int64_t size : sizes) text += Text(text.empty() ? "" : ",", size);
  return text;
}

Writer::Writer(uint64_t seed, Theme theme)
    : random(seed), theme(theme), binds_weights(!random.OneIn(3)) {}

int64_t Writer::Size(int64_t low, int64_t high) {
  const auto limit = static_cast<double>(std::max(low, high) + 1);
  return static_cast<int64_t>(LogUniform(random, static_cast<double>(low), limit));
}

int64_t Writer::Length(int64_t low, int64_t high) {
  return Size(theme == Theme::kOneValue ? high - high / 4 : low, high);
}

ElementType Writer::AnyFloat() {
  using enum ElementType;
  if (theme == Theme::kOneValue) return kF32;
  return random.Choose({kF32, kF32, kF32, kBf16, kF16, kF64});
}

Value Writer::NewValue(ElementType type, const Sizes& dims) {
  largest_ = std::max(largest_, Product(dims));
  return {Text("v", value_count_++), type, dims};
}

Value Writer::Input(ElementType type, const Sizes& dims, Theme other) {
  Parameter& parameter = inputs_.emplace_back(Parameter{NewValue(type, dims)});
  for (int p = 0; p < partitions; ++p) {
    parameter.arrays.emplace_back(type, Draw(random, other, type, dims));
  }
  return parameter.value;
}

Value Writer::Input(ElementType type, const Sizes& dims, const std::vector<double>& numbers) {
  return inputs_.emplace_back(Parameter{NewValue(type, dims), {Array(type, numbers)}}).value;
}

Value Writer::Weights(ElementType type, const Sizes& dims, const std::vector<double>& numbers) {
  return weights_.emplace_back(Parameter{NewValue(type, dims), {Array(type, numbers)}}).value;
}

Value Writer::Weights(ElementType type, const Sizes& dims, int64_t terms, bool finite) {
  Theme kind = random.OneIn(4) ? AnyTheme() : Theme::kNormal;
  if (finite && (kind == Theme::kNans || kind == Theme::kInfinities)) kind = Theme::kZeros;
  // A long run drifts most when its terms are all the same, and whole numbers should sum exactly.
  if (theme == Theme::kOneValue || (theme == Theme::kWhole && !random.OneIn(3))) kind = theme;
  if (has_trained_weights) kind = Theme::kNormal;
  std::vector<double> numbers = Draw(random, kind, type, dims);
  if (!IsFloat(type) || kind == Theme::kWhole || kind == Theme::kTiny) {
    return Weights(type, dims, numbers);
  }
  const bool has_one_sign = !has_trained_weights && random.OneIn(8);
  const double scale = 1 / std::sqrt(static_cast<double>(terms));
  for (double& x : numbers) x = scale * (has_one_sign ? std::abs(x) : x);
  // One tap of a filter may outweigh the others, as in one that starts near the identity.
  if (!has_trained_weights && dims.size() == 4 && random.OneIn(4)) {
    const int64_t kept = random.Between(0, dims[0] * dims[1] - 1);
    const double rest = LogUniform(random, 1e-6, 1e-1);
    for (int64_t i = 0; i < std::ssize(numbers); ++i) {
      if (i / (dims[2] * dims[3]) != kept) numbers[i] *= rest;
    }
  }
  // A masked filter has no last taps.
  if (!has_trained_weights && random.OneIn(10)) {
    std::fill_n(numbers.rbegin(), numbers.size() / std::max<int64_t>(dims[0], 3), 0);
  }
  return Weights(type, dims, numbers);
}

Value Writer::Scales(ElementType type, const Sizes& dims, double low, double high) {
  std::vector<double> numbers(Product(dims));
  for (double& x : numbers) x = LogUniform(random, low, high);
  return Weights(type, dims, numbers);
}

Value Writer::Op(ElementType type, const Sizes& dims, const std::string& text) {
  Value value = NewValue(type, dims);
  AddLine(Text(value.name, " = ", value.shape(), " ", text));
  return value;
}

Value Writer::Apply(const std::string& opcode, const std::vector<Value>& operands) {
  std::string names;
  for (const Value& operand : operands) names += (names.empty() ? "" : ", ") + operand.name;
  return Op(operands.back().type, operands.back().dims, Text(opcode, "(", names, ")"));
}

Value Writer::Scalar(ElementType type, const std::string& number) {
  return Op(type, {}, Text("constant(", number, ")"));
}

Value Writer::With(const std::string& opcode, const Value& x, const std::string& number) {
  return Apply(opcode, {x, Broadcast(Scalar(x.type, number), x.dims, {})});
}

Value Writer::Broadcast(const Value& x, const Sizes& dims, const Sizes& along) {
  return Op(x.type, dims, Text("broadcast(", x.name, "), dimensions={", Join(along), "}"));
}

Value Writer::PerChannel(const std::string& opcode, const Value& x, const Value& vector) {
  return Apply(opcode, {x, Broadcast(vector, x.dims, {x.rank() - 1})});
}

Value Writer::Convert(const Value& x, ElementType type) {
  return Op(type, x.dims, Text("convert(", x.name, ")"));
}

Value Writer::Reshape(const Value& x, const Sizes& dims) {
  return Op(x.type, dims, Text("reshape(", x.name, ")"));
}

Value Writer::Dense(const Value& x, const Value& matrix, int64_t summed, ElementType result) {
  Sizes dims = x.dims;
  dims.back() = matrix.dims[1 - summed];
  return Op(result == ElementType::kInvalid ? x.type : result, dims,
            Text("dot(", x.name, ", ", matrix.name, "), lhs_contracting_dims={", x.rank() - 1,
                 "}, rhs_contracting_dims={", summed, "}"));
}

std::string Writer::Reducer(const std::string& kind, ElementType type) {
  std::string name = Text(kind, "_", value_count_++);
  std::string text =
      Text(name, " {\n  a = # parameter(0)\n  b = # parameter(1)\n",
           kind == "logaddexp" ? kLogAddExp : Text("  ROOT c = # ", kind, "(a, b)"), "\n}");
  for (size_t at = 0; (at = text.find('#')) != std::string::npos;) {
    text.replace(at, 1, Text(Name(type), "[]"));
  }
  AddComputation(text);
  return name;
}

Value Writer::Identity(const std::string& kind, ElementType type) {
  if (kind == "add" || kind == "multiply") return Scalar(type, kind == "add" ? "0" : "1");
  return Scalar(type, kind == "minimum" ? "inf" : "-inf");
}

Value Writer::Reduce(const std::string& kind, const Value& x, const Sizes& reduced) {
  const Sizes dims = ToSizes(Pick(x.dims, OtherDims(static_cast<int>(x.rank()), reduced)));
  const Value init = Identity(kind, x.type);
  return Op(x.type, dims,
            Text("reduce(", x.name, ", ", init.name, "), dimensions={", Join(reduced),
                 "}, to_apply=", Reducer(kind, x.type)));
}

Value Writer::ReduceRows(const std::string& kind, const Value& x) {
  const auto last = static_cast<int>(x.rank() - 1);
  return Broadcast(Reduce(kind, x, {last}), x.dims, ToSizes(Sequence(last)));
}

Value Writer::Softmax(const Value& x) {
  const Value e = Apply("exponential", {Apply("subtract", {x, ReduceRows("maximum", x)})});
  return Apply("divide", {e, ReduceRows("add", e)});
}

Value Writer::Epilogue(Value x) {
  if (random.OneIn(2)) return x;
  if (random.OneIn(2)) x = PerChannel("add", x, Weights(x.type, {x.dims.back()}, 4));
  if (random.OneIn(4)) x = Apply("add", {x, Input(x.type, x.dims)});
  return random.OneIn(2) ? With("maximum", x, "0") : x;
}

void Writer::EndComputation(const std::string& name) {
  AddComputation(Text(name, " {\n", std::exchange(lines_, ""), "}"));
}

Case Writer::Finish(const Value& result) {
  Case made = {.arguments = std::vector<std::vector<Array>>(partitions),
               .weights = binds_weights ? static_cast<int>(weights_.size()) : 0,
               .folds_scales = folds_scales,
               .groups_winograd = groups_winograd,
               .largest = largest_};
  made.hlo =
      Text("HloModule m, num_partitions=", partitions, "\n\n", computations_, "ENTRY main {\n");
  for (const auto* parameters : {&weights_, &inputs_}) {
    for (const auto& [value, arrays] : *parameters) {
      made.hlo += Text("  ", value.name, " = ", value.shape(), " parameter(",
                       made.arguments[0].size(), ")\n");
      for (int p = 0; p < partitions; ++p) made.arguments[p].push_back(arrays[p % arrays.size()]);
    }
  }
  lines_.insert(lines_.find(Text(" ", result.name, " = ")) + 1, "ROOT ");
  made.hlo += lines_ + "}\n";
  return made;
}

}  // namespace picohlo::test::numerics
