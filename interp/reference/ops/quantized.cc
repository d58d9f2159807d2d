// The ops that quantised layers are raised to.
#include "hlo/ir/quantized.h"

#include <algorithm>

#include "hlo/ir/dequantize.h"
#include "interp/reference/ops/rules.h"
#include "interp/reference/ops/wide.h"

namespace picohlo::reference {
namespace {

int64_t Wrapped(int64_t x) { return static_cast<int32_t>(x); }

// The corrections are the last operand. They are sorted, so the search may halve them.
int64_t Finished(const Op& op, int64_t fixed_point, int64_t right, int64_t row, int64_t value) {
  const int64_t low = op.Get(attr::kLow);
  const int64_t result = std::clamp(Wrapped(fixed_point) >> (right & 31), low, op.Get(attr::kHigh));
  const Literal& corrections = op.operands().back();
  for (int64_t first = 0, end = corrections.shape().dim(0); first < end;) {
    const int64_t middle = (first + end) / 2;
    const auto field = [&](int i) {
      return corrections.GetInteger(middle * RoundingCorrection::kFields + i);
    };
    if (field(0) < row || (field(0) == row && field(2) < value)) {
      first = middle + 1;
    } else if (field(0) > row || field(1) > value) {
      end = middle;
    } else {
      return ((value - field(1)) & field(3)) == 0 ? std::max(result - 1, low) : result;
    }
  }
  return result;
}

int64_t Requantized(const Op& op, int64_t channel, int64_t sum) {
  const auto field = [&](int i) {
    return op.operand(3).GetInteger(channel * Requantizer::kFields + i);
  };
  const int64_t high = Wrapped(sum << (field(0) & 31)) * field(1) >> 32;
  return Finished(op, high + field(2) + (sum < 0 ? field(3) : 0), field(4), field(5), sum);
}

}  // namespace

Status QuantizedConvolution(Op& op) {
  const Literal& x = op.operand(0);
  const Literal& weights = op.operand(1);
  const Dims kernel = weights.shape().dims();
  const Output out = op.out();
  const List<WindowDim> window = op.Get(attr::kWindow);
  const int64_t group_columns = kernel[3] / op.Get(attr::kFeatureGroupCount);
  DimVector under;
  for (const Dims index : Indices(out.dims())) {
    const int64_t channel = index[3];
    int64_t sum = op.operand(2).GetInteger(channel);
    for (const Dims tap : Indices(kernel.first(2))) {
      const bool is_inside = IndexUnderWindow(window, x.shape().dims().from(1).first(2),
                                              index.from(1).first(2), tap, under);
      const int64_t first_input = channel / group_columns * kernel[2];
      const int64_t pixel =
          is_inside ? Position(x.shape().dims(), {index[0], under[0], under[1], first_input}) : 0;
      const int64_t first_weight = Position(kernel, {tap[0], tap[1], 0, channel});
      for (int64_t i = 0; i < kernel[2]; ++i) {
        const int64_t element = is_inside ? x.GetInteger(pixel + i) : op.Get(attr::kPadValue);
        sum += element * weights.GetInteger(first_weight + i * kernel[3]);
      }
    }
    sum = Wrapped(sum);
    StoreBits(out.type(), op.operands().size() > 3 ? Requantized(op, channel, sum) : sum,
              out.at(index));
  }
  return OkStatus();
}

Status QuantizedAdd(Op& op) {
  const Literal& line = op.operand(2);
  const Output out = op.out();
  for (int64_t i = 0; i < out.count(); ++i) {
    const int64_t a = op.operand(0).GetInteger(i);
    const int64_t b = op.operand(1).GetInteger(i);
    const int64_t sum = a * line.GetInteger(0) + b * line.GetInteger(1) + line.GetInteger(2);
    StoreBits(out.type(), Finished(op, sum, line.GetInteger(3), a, b), out.at(i));
  }
  return OkStatus();
}

Status Dequantize(Op& op) {
  const Output out = op.out();
  const NibblePacking packing(op.instruction());
  for (const Dims index : Indices(out.dims())) {
    DimVector at = index;
    if (packing.is_packed()) at[packing.dim] = packing.WordOf(index[packing.dim]);
    int64_t value = op.operand(0).GetInteger(Position(op.operand_dims(0), at));
    if (packing.is_packed()) {
      value = value >> packing.ShiftOf(index[packing.dim]) & 15;
      if (packing.is_signed && value >= 8) value -= 16;
    }
    at = index;
    at[out.rank() - 2] /= GroupDepth(op.instruction());
    const int64_t group = Position(op.operand_dims(1), at);
    const auto scale = static_cast<float>(op.operand(1).GetDouble(group));
    const auto zero_point = static_cast<float>(op.operand(2).GetDouble(group));
    StoreDouble(out.type(), (static_cast<float>(value) - zero_point) * scale, out.at(index));
  }
  return OkStatus();
}

// The terms are rounded to f32 as they are written, and their sum is rounded once.
Status GroupedDot(Op& op) {
  const Output out = op.out();
  const int64_t columns = out.dims()[1];
  const int64_t groups = op.operand_dims(1)[1];
  const int64_t terms = op.operand_dims(0)[1] / groups;
  for (const Dims index : Indices(out.dims())) {
    Wide total;
    for (int64_t g = 0; g < groups; ++g) {
      int64_t exact = 0;
      for (int64_t k = g * terms; k < (g + 1) * terms; ++k) {
        exact += op.operand(0).GetInteger(index[0] * groups * terms + k) *
                 op.operand(2).GetInteger(k * columns + index[1]);
      }
      const auto sum = static_cast<float>(Wrapped(exact));
      const auto row = static_cast<float>(op.operand(1).GetDouble(index[0] * groups + g));
      const auto column = static_cast<float>(op.operand(3).GetDouble(g * columns + index[1]));
      const float products[] = {sum * row * column, sum * column * row, sum * (row * column)};
      const float term = products[static_cast<int>(op.Get(attr::kScaleOrder))];
      total.Add(term);
      // A single group is added to nothing, so a zero keeps its sign.
      if (groups == 1) StoreDouble(out.type(), term, out.at(index));
    }
    if (groups > 1) total.Store(out.type(), out.at(index));
  }
  return OkStatus();
}

Status Lookup(Op& op) {
  const Literal& x = op.operand(0);
  const Output out = op.out();
  for (int64_t i = 0; i < out.count(); ++i) {
    out.Set(i, op.operand(1).at(static_cast<int64_t>(LoadBits(x.type(), x.at(i)))));
  }
  return OkStatus();
}

}  // namespace picohlo::reference
