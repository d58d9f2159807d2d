// The rules: each fills in the result of an op that computes new arrays.
#ifndef PICOHLO_INTERP_REFERENCE_OPS_RULES_H_
#define PICOHLO_INTERP_REFERENCE_OPS_RULES_H_

#include "hlo/base/status.h"
#include "hlo/ir/opcode.h"
#include "interp/reference/ops/op.h"

namespace picohlo::reference {

using Rule = Status (*)(Op& op);

// Null for an op that the Interpreter does itself, or that cannot be evaluated.
Rule FindRule(Opcode opcode);

// An error from outside the evaluator, with the instruction named in front.
inline Status Located(const Op& op, Status status) {
  return status.ok() ? status : Prefixed(op.interpreter().arena(), status, op.instruction(), ": ");
}

// elementwise.cc
Status Elementwise(Op& op);

// convert.cc
Status BitcastConvert(Op& op);
Status Convert(Op& op);
Status Iota(Op& op);

// movement.cc
Status Broadcast(Op& op);
Status Concatenate(Op& op);
Status DynamicSlice(Op& op);
Status DynamicUpdateSlice(Op& op);
Status GetDimensionSize(Op& op);
Status Pad(Op& op);
Status Reverse(Op& op);
Status Slice(Op& op);
Status Transpose(Op& op);

// indexing.cc
Status Gather(Op& op);
Status Scatter(Op& op);

// reduction.cc
Status Map(Op& op);
Status Reduce(Op& op);
Status ReduceWindow(Op& op);
Status SelectAndScatter(Op& op);

// sorting.cc
Status Sort(Op& op);
Status TopK(Op& op);

// contraction.cc
Status Convolution(Op& op);
Status Dot(Op& op);
Status RaggedDot(Op& op);

// batch_norm.cc
Status BatchNormGrad(Op& op);
Status BatchNormInference(Op& op);
Status BatchNormTraining(Op& op);

// quantized.cc
Status Dequantize(Op& op);
Status GroupedDot(Op& op);
Status Lookup(Op& op);
Status QuantizedAdd(Op& op);
Status QuantizedConvolution(Op& op);

// transformer.cc
Status Attention(Op& op);
Status Gelu(Op& op);

// linear_algebra.cc
Status Cholesky(Op& op);
Status Fft(Op& op);
Status TriangularSolve(Op& op);

// random.cc
Status Rng(Op& op);
Status RngBitGenerator(Op& op);
Status RngGetAndUpdateState(Op& op);

// collectives.cc
Status Collective(Op& op);
Status DeviceId(Op& op);

// host.cc
Status CallCustom(Op& op);
Status Infeed(Op& op);
Status Outfeed(Op& op);

}  // namespace picohlo::reference

#endif  // PICOHLO_INTERP_REFERENCE_OPS_RULES_H_
