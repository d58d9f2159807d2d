#ifndef PICOHLO_TOOLS_TESTING_NUMERICS_WRITER_H_
#define PICOHLO_TOOLS_TESTING_NUMERICS_WRITER_H_

#include <cstdint>
#include <sstream>
#include <string>
#include <vector>

#include "tools/arrays/random.h"
#include "tools/testing/numerics/array.h"
#include "tools/testing/numerics/values.h"

namespace picohlo::test::numerics {

using Sizes = std::vector<int64_t>;

// Writes "1,2,3".
std::string Join(const Sizes& sizes);

template <typename... Pieces>
std::string Text(const Pieces&... pieces) {
  std::ostringstream text;
  (text << ... << pieces);
  return text.str();
}

// A program and its arguments.
struct Case {
  // Its indices and counters are s64, and no other array is.
  std::string hlo;
  // The arrays of each partition.
  std::vector<std::vector<Array>> arguments;
  // How many of the first arrays are bound as weights.
  int weights = 0;
  // Whether a scale may be folded into the weights, so that sums of whole numbers are not exact.
  bool folds_scales = false;
  // Whether a layer group may hide a Winograd convolution, which no step then names.
  bool groups_winograd = false;
  // The element count of the largest array.
  int64_t largest = 0;
};

struct Value {
  std::string shape() const { return Text(Name(type), "[", Join(dims), "]"); }
  int64_t rank() const { return std::ssize(dims); }

  std::string name;
  ElementType type;
  Sizes dims;
};

// Writes a program as HLO text, and draws its arguments.
class Writer {
 public:
  Writer(uint64_t seed, Theme theme);

  // A size between two others, whose logarithm is uniform.
  int64_t Size(int64_t low, int64_t high);
  // The same for the length of a sum. One value drifts only over many terms, so it gets the most.
  int64_t Length(int64_t low, int64_t high);
  // It is f32 half of the time, and otherwise bf16, f16 or f64. For one value it is f32, since
  // rounding to a narrow type would hide the drift.
  ElementType AnyFloat();
  Theme AnyTheme() { return static_cast<Theme>(random.Between(0, kThemeCount - 1)); }

  // An input of the program's theme, or of another.
  Value Input(ElementType type, const Sizes& dims) { return Input(type, dims, theme); }
  Value Input(ElementType type, const Sizes& dims, Theme other);
  Value Input(ElementType type, const Sizes& dims, const std::vector<double>& numbers);
  // Weights for sums of `terms` terms. Most are like trained ones, and the others are hostile.
  Value Weights(ElementType type, const Sizes& dims, int64_t terms, bool finite = false);
  Value Weights(ElementType type, const Sizes& dims, const std::vector<double>& numbers);
  // Weights of this many random magnitudes between two positive numbers.
  Value Scales(ElementType type, const Sizes& dims, double low, double high);

  // `text` is all that follows the shape.
  Value Op(ElementType type, const Sizes& dims, const std::string& text);
  // An op whose result has the shape of its last operand.
  Value Apply(const std::string& opcode, const std::vector<Value>& operands);
  Value Scalar(ElementType type, const std::string& number);
  // Applies an op to `x` and a constant.
  Value With(const std::string& opcode, const Value& x, const std::string& number);
  Value Broadcast(const Value& x, const Sizes& dims, const Sizes& along);
  // Applies an op to `x` and a vector that lies along its last dimension.
  Value PerChannel(const std::string& opcode, const Value& x, const Value& vector);
  Value Convert(const Value& x, ElementType type);
  Value Reshape(const Value& x, const Sizes& dims);
  // Sums over the last dimension of `x` and dimension `summed` of the matrix.
  Value Dense(const Value& x, const Value& matrix, int64_t summed = 0,
              ElementType result = ElementType::kInvalid);
  // The name of a reducer: "add", "multiply", "maximum", "minimum" or "logaddexp".
  std::string Reducer(const std::string& kind, ElementType type);
  Value Identity(const std::string& kind, ElementType type);
  Value Reduce(const std::string& kind, const Value& x, const Sizes& reduced);
  // The same, broadcast back to the shape of `x`.
  Value ReduceRows(const std::string& kind, const Value& x);
  Value Softmax(const Value& x);
  // Adds any of a bias, a residual and a ReLU.
  Value Epilogue(Value x);

  // Adds a line or a computation as it is.
  void AddLine(const std::string& line) { lines_ += "  " + line + "\n"; }
  void AddComputation(const std::string& text) { computations_ += text + "\n\n"; }
  // Makes a computation of the lines that were added since the last one.
  void EndComputation(const std::string& name);

  Case Finish(const Value& result);

  arrays::Random random;
  const Theme theme;
  // A recipe may set these before it adds a parameter.
  bool binds_weights;
  bool has_trained_weights = false;
  bool folds_scales = false;
  bool groups_winograd = false;
  int partitions = 1;

 private:
  struct Parameter {
    Value value;
    // One array for each partition, or one for all.
    std::vector<Array> arrays;
  };

  Value NewValue(ElementType type, const Sizes& dims);

  std::vector<Parameter> weights_;
  std::vector<Parameter> inputs_;
  std::string computations_;
  std::string lines_;
  int value_count_ = 0;
  int64_t largest_ = 0;
};

}  // namespace picohlo::test::numerics

#endif  // PICOHLO_TOOLS_TESTING_NUMERICS_WRITER_H_
