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

// Gives a `dequantize` of the fixed `weights` of `product`, perhaps converted to a half type, or
// null. The dimensions `stack`, `depth` and `columns` each become one; with no `stack` it is a
// single matrix.
Instruction* BuildDequantize(Builder& b, Instruction* weights, Dims stack, Dims depth, Dims columns,
                             const Instruction* product);

}  // namespace picohlo

#endif  // PICOHLO_PASSES_RAISING_DEQUANTIZE_H_
