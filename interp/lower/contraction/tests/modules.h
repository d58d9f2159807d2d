// HLO text for the tests of dot and convolution. The rhs is parameter 0, so it can be a weight.
#ifndef PICOHLO_INTERP_LOWER_CONTRACTION_TESTS_MODULES_H_
#define PICOHLO_INTERP_LOWER_CONTRACTION_TESTS_MODULES_H_

#include <cstdint>
#include <string>
#include <vector>

#include "hlo/ir/attribute.h"
#include "tools/arrays/compare.h"
#include "tools/arrays/random.h"

namespace picohlo::test {

// As Concat(), but strings are pieces too.
template <typename... Pieces>
std::string Join(const Pieces&... pieces) {
  return arrays::Concat({Piece(pieces)...});
}

struct Types {
  std::string lhs = "f32";
  std::string rhs = "f32";
  std::string result = "f32";
};

// An op without its types.
struct Product {
  // With `epilogue`, a bias along `channel_dim` and a residual are added and the sum is clamped.
  std::string Hlo(const Types& types = {}, bool epilogue = false) const;

  std::string opcode;
  std::vector<int64_t> lhs;
  std::vector<int64_t> rhs;
  std::vector<int64_t> result;
  std::string attributes;
  int64_t channel_dim = 0;
};

struct DotSizes {
  std::vector<int64_t> batch;
  std::vector<int64_t> rows;
  std::vector<int64_t> depth;
  std::vector<int64_t> columns;
};

// With `shuffle`, the operands' dimensions are in a random order.
Product Dot(const DotSizes& sizes, arrays::Random* shuffle = nullptr);

struct ConvolutionSizes {
  // These three are of one group.
  int64_t batch = 1;
  int64_t depth = 1;
  int64_t columns = 1;
  int64_t feature_groups = 1;
  int64_t batch_groups = 1;
  std::vector<int64_t> input;
  std::vector<WindowDim> window;
};

// With `shuffle` the labels are random; otherwise features come last.
Product Convolution(const ConvolutionSizes& sizes, arrays::Random* shuffle = nullptr);

int64_t OutputSize(int64_t input, const WindowDim& window);

// The attribute, and a comma after it.
std::string WindowText(const std::vector<WindowDim>& window);

// Adds spatial dimensions with any window attributes that leave an output.
void AddRandomWindow(int rank, arrays::Random& random, ConvolutionSizes& sizes);

}  // namespace picohlo::test

#endif  // PICOHLO_INTERP_LOWER_CONTRACTION_TESTS_MODULES_H_
