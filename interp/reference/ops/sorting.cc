// Sort and topk. Both are stable.
#include <algorithm>

#include "interp/reference/ops/number.h"
#include "interp/reference/ops/rules.h"

namespace picohlo::reference {
namespace {

using Precedes = FunctionRef<StatusOr<bool>(int64_t, int64_t)>;

// Puts 0 ... count - 1 in order by merging, which is safe with any comparator at all.
// `order` has room for twice as many.
Status SortPositions(int64_t count, Precedes precedes, int64_t* order) {
  int64_t* merged = order + count;
  for (int64_t i = 0; i < count; ++i) order[i] = i;
  for (int64_t run = 1; run < count; run *= 2) {
    for (int64_t begin = 0; begin < count; begin += 2 * run) {
      const int64_t middle = std::min(begin + run, count);
      const int64_t end = std::min(middle + run, count);
      for (int64_t left = begin, right = middle, to = begin; to < end; ++to) {
        bool take_right = left == middle;
        if (left < middle && right < end) {
          PICOHLO_ASSIGN_OR_RETURN(take_right, precedes(order[right], order[left]));
        }
        merged[to] = order[take_right ? right++ : left++];
      }
    }
    std::copy_n(merged, count, order);
  }
  return OkStatus();
}

}  // namespace

Status Sort(Op& op) {
  const Dims dims = op.operand_dims(0);
  if (dims.Contains(0)) return OkStatus();
  const int64_t dimension = op.Get(attr::kDimensions)[0];
  const int64_t length = dims[dimension];
  const int64_t stride = Product(dims.from(static_cast<int>(dimension) + 1));
  ScalarCall comparator(op);
  auto* order = op.Scratch<int64_t>(2 * length);
  PICOHLO_RETURN_IF_ERROR(op.status());
  DimVector lines = dims;
  lines[dimension] = 1;
  for (const Dims line : Indices(lines)) {
    const int64_t first = Position(dims, line);
    const auto precedes = [&](int64_t a, int64_t b) -> StatusOr<bool> {
      for (int i = 0; i < op.operands().size(); ++i) {
        comparator.Set(2 * i, op.operand(i).at(first + a * stride));
        comparator.Set(2 * i + 1, op.operand(i).at(first + b * stride));
      }
      PICOHLO_RETURN_IF_ERROR(comparator.Run());
      return comparator.is_true();
    };
    PICOHLO_RETURN_IF_ERROR(SortPositions(length, precedes, order));
    for (int i = 0; i < op.operands().size(); ++i) {
      for (int64_t k = 0; k < length; ++k) {
        op.out(i).Set(first + k * stride, op.operand(i).at(first + order[k] * stride));
      }
    }
  }
  return OkStatus();
}

Status TopK(Op& op) {
  const Literal& x = op.operand(0);
  const Output values = op.out(0);
  const Output indices = op.out(1);
  if (values.count() == 0) return OkStatus();
  const int64_t length = x.shape().dims().back();
  const int64_t k = op.Get(attr::kK);
  const bool largest = op.Get(attr::kLargest);
  auto* order = op.Scratch<int64_t>(2 * length);
  PICOHLO_RETURN_IF_ERROR(op.status());
  for (int64_t row = 0; row < values.count() / k; ++row) {
    const auto key = [&](int64_t i) { return TotalOrderKey(x.type(), x.at(row * length + i)); };
    const auto precedes = [&](int64_t a, int64_t b) -> StatusOr<bool> {
      return largest ? key(a) > key(b) : key(a) < key(b);
    };
    PICOHLO_RETURN_IF_ERROR(SortPositions(length, precedes, order));
    for (int64_t i = 0; i < k; ++i) {
      values.Set(row * k + i, x.at(row * length + order[i]));
      StoreBits(indices.type(), order[i], indices.at(row * k + i));
    }
  }
  return OkStatus();
}

}  // namespace picohlo::reference
