#include "tools/testing/symbolic/programs.h"

#include "tools/testing/symbolic/check.h"
#include "tools/testing/symbolic/writer.h"

namespace picohlo::test {
namespace {

using symbolic::Array;
using symbolic::Named;
using symbolic::Size;

constexpr int kMaxSteps = 5;
constexpr int kMaxChainRank = 4;
constexpr int64_t kMaxChainElements = 600;

constexpr const char* kSum = R"(
func.func private @sum(%a: tensor<f32>, %b: tensor<f32>) -> tensor<f32> {
  %c = stablehlo.add %a, %b : tensor<f32>
  return %c : tensor<f32>
}
)";

// An input with one or two symbolic dimensions, and every size that it may have.
struct Input {
  explicit Input(arrays::Random random) : rank(static_cast<int>(random.Between(1, 3))) {
    const int64_t always = random.Between(0, rank - 1);
    for (int d = 0; d < rank; ++d) {
      const bool is_symbolic = d == always || (d == 0 && random.OneIn(3));
      const int64_t least = random.Between(1, 4);
      const int64_t most = least + (d == always ? random.Between(0, 9) : is_symbolic ? 1 : 0);
      if (is_symbolic) marks.push_back({0, d, most});
      std::vector<InputSizes> longer;
      for (const InputSizes& run : runs) {
        for (int64_t size = least; size <= most; ++size)
          longer.emplace_back(run)[0].push_back(size);
      }
      runs = longer;
    }
  }

  int rank;
  std::vector<DynamicMark> marks;
  std::vector<InputSizes> runs = {{DimVector()}};
};

Array ReadInput(symbolic::Writer& w, const Input& input) {
  Array x;
  for (int d = 0; d < input.rank; ++d) x.sizes.push_back(w.Int(input.runs[0][0][d]));
  for (const DynamicMark& mark : input.marks) x.sizes[mark.dimension].is_symbolic = true;
  x.value = {"%x", TypeOf(x.sizes)};
  for (const DynamicMark& mark : input.marks) {
    Size& size = x.sizes[mark.dimension];
    const Named least = size.value;
    size.value = w.Op("get_dimension_size", {x.value}, least.type,
                      "{dimension = " + std::to_string(mark.dimension) + " : i64}");
    for (size_t i = 0; i < input.runs.size(); ++i)
      size.in_run[i] = input.runs[i][0][mark.dimension];
    const Named holds = w.Compare(size.value, "GE", least);
    w.text += "stablehlo.custom_call @shape_assertion(" + holds.name +
              R"() {error_message = "too short", has_side_effect = true} : (tensor<i1>) -> ())"
              "\n";
  }
  return x;
}

bool CanGoOn(const Array& x) {
  int64_t count = 1;
  for (const Size& size : x.sizes) count *= size.most();
  return count > 0 && count <= kMaxChainElements && x.rank() <= kMaxChainRank;
}

std::optional<std::string> Check(uint64_t seed, int steps) {
  const Input input((arrays::Random(~seed)));
  symbolic::Writer w(seed, static_cast<int>(input.runs.size()));
  Array x = ReadInput(w, input);
  const std::string parameter = x.value.type;
  for (int step = 0; step < steps && CanGoOn(x);) step += ApplyRecipe(w, x) ? 1 : 0;
  const std::string text = "func.func @main(%x: " + parameter + ") -> " + x.value.type + " {\n" +
                           w.text + "return " + x.value.name + " : " + x.value.type + "\n}" + kSum;
  std::optional<std::string> fault = FindBoundingFault(text, input.marks, input.runs);
  if (fault) *fault += arrays::Concat({"\nwith the bounds ", input.runs.back()[0], "\n"}) + text;
  return fault;
}

}  // namespace

std::optional<std::string> CheckSymbolicProgram(uint64_t seed) {
  const int steps = 1 + static_cast<int>(seed % kMaxSteps);
  std::optional<std::string> fault = Check(seed, steps);
  for (int fewer = 0; fault && fewer < steps; ++fewer) {
    if (std::optional<std::string> shorter = Check(seed, fewer)) return shorter;
  }
  return fault;
}

}  // namespace picohlo::test
