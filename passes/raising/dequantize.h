#ifndef PICOHLO_PASSES_RAISING_DEQUANTIZE_H_
#define PICOHLO_PASSES_RAISING_DEQUANTIZE_H_

#include "hlo/build/builder.h"
#include "passes/pass.h"

namespace picohlo {

// Writes the weights of a float `dot` or `ragged-dot` as a `dequantize`, however they are unpacked,
// shifted and scaled. It becomes the right operand. Every weight keeps its value, unless it is
// divided by its scale, is scaled twice or has a bias. Those get new scales or zero points, and so
// need weights that do not stay in place.
StatusOr<bool> RaiseDequantizeWith(Module& module, bool has_fixed_weights);
inline StatusOr<bool> RaiseDequantize(Module& module) { return RaiseDequantizeWith(module, true); }

inline constexpr Pass kDequantizeRaising =
    MakePass<RaiseDequantize>("raise-dequantize", "Writes quantised weights as one op");

// Makes the `dequantize` ops of one run of a pass.
class DequantizeBuilder {
 public:
  explicit DequantizeBuilder(bool has_fixed_weights) : has_fixed_weights_(has_fixed_weights) {}

  bool has_fixed_weights() const { return has_fixed_weights_; }

  // Gives a `dequantize` of the `weights` of `product`, perhaps converted to a half type, or null.
  // The dimensions `stack`, `depth` and `columns` each become one; with no `stack` it is a single
  // matrix.
  Instruction* Build(Builder& b, const Instruction* product, Instruction* weights, Dims stack,
                     Dims depth, Dims columns);

 private:
  // Products that share their weights share the new scales too.
  struct Refolded {
    int weights_id = -1;
    uint64_t roles = 0;
    Instruction* result = nullptr;
  };
  static constexpr int kRemembered = 32;

  const bool has_fixed_weights_;
  // It is the number of scales and indices that may yet be read, which bounds the time.
  int64_t reads_left_ = int64_t{1} << 29;
  Refolded refolded_[kRemembered];
  int refolded_count_ = 0;
};

}  // namespace picohlo

#endif  // PICOHLO_PASSES_RAISING_DEQUANTIZE_H_
