// The op that gives the weights of a quantised matrix, or of a stack of them.
//
//   dequantize(values, scales, zero_points)
//   dequantize(words, scales, zero_points), dimensions={0}, nibbles={0,1}, nibble_run=1,
//   signed=true
//
// The result is f32[..., K, N], and is (values - zero_points) * scales. Those two are
// f32[..., G, N], and each of their rows serves K / G rows of the values. The values are integers
// of 4 or 8 bits, or else they are 4-bit fields of wider integers, as NibblePacking says.
#ifndef PICOHLO_HLO_IR_DEQUANTIZE_H_
#define PICOHLO_HLO_IR_DEQUANTIZE_H_

#include <cstdint>

#include "hlo/ir/instruction.h"

namespace picohlo {

// Along dimension `dim`, each `run` words stand for `run` values from the first of their `nibbles`,
// then as many from the second, and so on. Nibble 0 is the lowest four bits.
struct NibblePacking {
  NibblePacking() = default;
  explicit NibblePacking(const Instruction& op)
      : nibbles(op.Get(attr::kNibbles)),
        dim(op.dimensions().empty() ? -1 : op.dimensions()[0]),
        run(op.Get(attr::kNibbleRun)),
        is_signed(op.Get(attr::kSigned)) {}

  bool is_packed() const { return !nibbles.empty(); }
  // The word and the first bit of value number `index` along `dim`.
  int64_t WordOf(int64_t index) const { return index / (run * nibbles.size()) * run + index % run; }
  int ShiftOf(int64_t index) const {
    return 4 * static_cast<int>(nibbles[index / run % nibbles.size()]);
  }

  Dims nibbles;
  int64_t dim = -1;
  int64_t run = 1;
  bool is_signed = false;
};

// A matrix of narrow weights is packed for the kernels if its groups have a multiple of
// kPackedDepthMultiple rows, and it has at least kFewestPackedColumns.
inline constexpr int64_t kPackedDepthMultiple = 8;
inline constexpr int64_t kFewestPackedColumns = 16;

inline bool IsWorthPacking(int64_t group_depth, int64_t columns) {
  return group_depth % kPackedDepthMultiple == 0 && columns >= kFewestPackedColumns;
}

inline int64_t GroupDepth(const Instruction& dequantize) {
  const int rows = dequantize.rank() - 2;
  return dequantize.dims()[rows] / dequantize.operand(1)->dims()[rows];
}

}  // namespace picohlo

#endif  // PICOHLO_HLO_IR_DEQUANTIZE_H_
