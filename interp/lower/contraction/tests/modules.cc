#include "interp/lower/contraction/tests/modules.h"

#include <algorithm>
#include <utility>

#include "hlo/base/list.h"
#include "tools/arrays/compare.h"

namespace picohlo::test {
namespace {

using arrays::Concat;
using arrays::Random;

std::string Commas(Dims numbers) {
  std::string text;
  for (const int64_t number : numbers) text += Concat({text.empty() ? "" : ",", number});
  return text;
}

std::string ShapeText(const std::string& type, Dims dims) {
  return type + "[" + Commas(dims) + "]";
}

DimVector Positions(int rank, Random* shuffle) {
  DimVector positions = Sequence(rank);
  for (int i = 1; shuffle != nullptr && i < rank; ++i) {
    std::swap(positions[i], positions[shuffle->Between(0, i)]);
  }
  return positions;
}

// The items of the lists, each put at its position.
std::vector<int64_t> Arranged(std::initializer_list<Dims> lists, Dims positions) {
  std::vector<int64_t> result(positions.size());
  const int64_t* position = positions.begin();
  for (const Dims list : lists) {
    for (const int64_t item : list) result[*position++] = item;
  }
  return result;
}

std::string Labels(const std::string& names, Dims positions) {
  std::string labels = names;
  for (int i = 0; i < positions.size(); ++i) labels[positions[i]] = names[i];
  return labels;
}

}  // namespace

int64_t OutputSize(int64_t input, const WindowDim& window) {
  const int64_t dilated = input == 0 ? 0 : (input - 1) * window.base_dilation + 1;
  const int64_t room =
      window.pad_low + dilated + window.pad_high - (window.size - 1) * window.window_dilation;
  return room <= 0 ? 0 : CeilDiv(room, window.stride);
}

std::string WindowText(const std::vector<WindowDim>& window) {
  std::string fields[] = {
      "size=", " stride=", " pad=", " lhs_dilate=", " rhs_dilate=", " rhs_reversal="};
  const char* separator = "";
  for (const WindowDim& dim : window) {
    fields[0] += Concat({separator, dim.size});
    fields[1] += Concat({separator, dim.stride});
    fields[2] += Concat({separator, dim.pad_low, "_", dim.pad_high});
    fields[3] += Concat({separator, dim.base_dilation});
    fields[4] += Concat({separator, dim.window_dilation});
    fields[5] += Concat({separator, dim.reversed});
    separator = "x";
  }
  std::string text;
  for (const std::string& field : fields) text += field;
  return window.empty() ? "" : "window={" + text + "}, ";
}

std::string Product::Hlo(const Types& types, bool epilogue) const {
  const std::string shape = ShapeText(types.result, result);
  std::string text = "ENTRY main {\n  rhs = " + ShapeText(types.rhs, rhs) + " parameter(0)\n" +
                     "  lhs = " + ShapeText(types.lhs, lhs) + " parameter(1)\n" +
                     "  product = " + shape + " " + opcode + "(lhs, rhs), " + attributes + "\n";
  if (epilogue && !result.empty()) {
    text += "  bias = " + ShapeText(types.result, {result[channel_dim]}) + " parameter(2)\n" +
            "  residual = " + shape + " parameter(3)\n" +  //
            "  biases = " + shape + " broadcast(bias), dimensions={" + Commas({channel_dim}) +
            "}\n  biased = " + shape + " add(product, biases)\n" +  //
            "  sum = " + shape + " add(residual, biased)\n" +       //
            "  low = " + types.result + "[] constant(-30)\n" +      //
            "  high = " + types.result + "[] constant(40)\n" +      //
            "  clamped = " + shape + " clamp(low, sum, high)\n";
  }
  return text + "}\n";
}

Product Dot(const DotSizes& sizes, Random* shuffle) {
  const Dims batch = sizes.batch;
  const Dims rows = sizes.rows;
  const Dims depth = sizes.depth;
  const Dims columns = sizes.columns;
  DimVector lhs = Positions(batch.size() + rows.size() + depth.size(), shuffle);
  DimVector rhs = Positions(batch.size() + depth.size() + columns.size(), shuffle);
  // The result has the free dimensions in the order of their positions.
  std::sort(lhs.begin() + batch.size(), lhs.end() - depth.size());
  std::sort(rhs.end() - columns.size(), rhs.end());
  const int rank = batch.size() + rows.size() + columns.size();
  return {"dot",
          Arranged({batch, rows, depth}, lhs),
          Arranged({batch, depth, columns}, rhs),
          Arranged({batch, rows, columns}, Sequence(rank)),
          "lhs_batch_dims={" + Commas(lhs.list().first(batch.size())) +
              "}, lhs_contracting_dims={" + Commas(lhs.list().from(batch.size() + rows.size())) +
              "}, rhs_batch_dims={" + Commas(rhs.list().first(batch.size())) +
              "}, rhs_contracting_dims={" +
              Commas(rhs.list().from(batch.size()).first(depth.size())) + "}",
          rank - 1};
}

Product Convolution(const ConvolutionSizes& sizes, Random* shuffle) {
  const int rank = static_cast<int>(sizes.input.size()) + 2;
  const DimVector lhs = Positions(rank, shuffle);
  const DimVector rhs = Positions(rank, shuffle);
  const DimVector result = Positions(rank, shuffle);
  DimVector taps;
  DimVector outputs;
  for (int i = 0; i < rank - 2; ++i) {
    taps.push_back(sizes.window[i].size);
    outputs.push_back(OutputSize(sizes.input[i], sizes.window[i]));
  }
  const std::string spatial("0123456789", rank - 2);
  const int64_t features = sizes.columns * sizes.feature_groups * sizes.batch_groups;
  return {
      "convolution",
      Arranged(
          {{sizes.batch * sizes.batch_groups}, sizes.input, {sizes.depth * sizes.feature_groups}},
          lhs),
      Arranged({taps, {sizes.depth, features}}, rhs),
      Arranged({{sizes.batch}, outputs, {features}}, result),
      WindowText(sizes.window) + "dim_labels=" + Labels("b" + spatial + "f", lhs) + "_" +
          Labels(spatial + "io", rhs) + "->" + Labels("b" + spatial + "f", result) +
          Concat({", feature_group_count=", sizes.feature_groups,
                  ", batch_group_count=", sizes.batch_groups}),
      result.back()};
}

void AddRandomWindow(int rank, Random& random, ConvolutionSizes& sizes) {
  const auto sometimes_more = [&] { return random.OneIn(3) ? random.Between(2, 3) : 1; };
  while (static_cast<int>(sizes.input.size()) < rank) {
    const int64_t input = random.Between(1, rank == 1 ? 20 : (rank == 2 ? 7 : 3));
    const WindowDim window = {.size = random.Between(1, rank > 2 ? 2 : 4),
                              .stride = sometimes_more(),
                              .pad_low = random.Between(-1, rank > 2 ? 1 : 3),
                              .pad_high = random.Between(-1, rank > 2 ? 1 : 3),
                              .base_dilation = sometimes_more(),
                              .window_dilation = sometimes_more(),
                              .reversed = random.OneIn(4) ? 1 : 0};
    if (OutputSize(input, window) == 0) continue;
    sizes.input.push_back(input);
    sizes.window.push_back(window);
  }
}

}  // namespace picohlo::test
