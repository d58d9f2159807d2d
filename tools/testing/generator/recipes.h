// Recipes. Each adds an op of the given opcode, and whatever its operands need, to a scope.
#ifndef PICOHLO_TOOLS_TESTING_GENERATOR_RECIPES_H_
#define PICOHLO_TOOLS_TESTING_GENERATOR_RECIPES_H_

#include <vector>

#include "interp/api/custom_call.h"
#include "tools/testing/generator/scope.h"

namespace picohlo::test::generator {

// Follows `count` recipes that the scope allows.
void AddRandomOps(Scope& s, int64_t count);
// Follows a recipe for this opcode, if there is one.
void AddOp(Scope& s, Opcode opcode);

// What folds the arrays' elements, up to `terms` of them into one, in a way that no order allowed
// to an engine changes. Where that takes small numbers, `needs_small` is set. `scatters`
// says that it is for a scatter or a select-and-scatter.
struct Combiner {
  Computation* computation = nullptr;
  bool needs_small = false;
};
Combiner AnyCombiner(Scope& s, List<ElementType> types, int64_t terms, bool scatters = false);

// Of any stride, padding and dilation, for a dimension of `size`.
WindowDim AnyWindowDim(Scope& s, int64_t size);

// Goes on from a dot or convolution of small numbers as a layer of a network would, to a value that
// later ops may use. `feature_dim` is -1 if there is none.
Instruction* AddEpilogue(Scope& s, Instruction* y, int64_t feature_dim);

// The targets that CallCustom() names.
List<CustomCall> CustomCalls();

// elementwise.cc
void Elementwise(Scope& s, Opcode opcode);
void Compare(Scope& s, Opcode opcode);
void Select(Scope& s, Opcode opcode);
void Clamp(Scope& s, Opcode opcode);
void Complex(Scope& s, Opcode opcode);
void Convert(Scope& s, Opcode opcode);
void ReducePrecision(Scope& s, Opcode opcode);
void BitcastConvert(Scope& s, Opcode opcode);
void Softmax(Scope& s, Opcode opcode);

// movement.cc
void Broadcast(Scope& s, Opcode opcode);
void Reshape(Scope& s, Opcode opcode);
void Transpose(Scope& s, Opcode opcode);
void Reverse(Scope& s, Opcode opcode);
void Slice(Scope& s, Opcode opcode);
void DynamicSlice(Scope& s, Opcode opcode);
void DynamicUpdateSlice(Scope& s, Opcode opcode);
void Concatenate(Scope& s, Opcode opcode);
void Pad(Scope& s, Opcode opcode);
void Iota(Scope& s, Opcode opcode);
void GetDimensionSize(Scope& s, Opcode opcode);

// indexing.cc
void Gather(Scope& s, Opcode opcode);
void Scatter(Scope& s, Opcode opcode);
void Sort(Scope& s, Opcode opcode);
void TopK(Scope& s, Opcode opcode);

// reductions.cc
void Map(Scope& s, Opcode opcode);
void Reduce(Scope& s, Opcode opcode);
void ReduceWindow(Scope& s, Opcode opcode);
void SelectAndScatter(Scope& s, Opcode opcode);

// contractions.cc
void Dot(Scope& s, Opcode opcode);
void RaggedDot(Scope& s, Opcode opcode);
void Convolution(Scope& s, Opcode opcode);

// approximate.cc
void Attention(Scope& s, Opcode opcode);
void Gelu(Scope& s, Opcode opcode);
void BatchNorm(Scope& s, Opcode opcode);
void Fft(Scope& s, Opcode opcode);
void Cholesky(Scope& s, Opcode opcode);
void TriangularSolve(Scope& s, Opcode opcode);

// quantized.cc
void Dequantize(Scope& s, Opcode opcode);
void GroupedDot(Scope& s, Opcode opcode);
void Lookup(Scope& s, Opcode opcode);
void QuantizedAdd(Scope& s, Opcode opcode);
void QuantizedConvolution(Scope& s, Opcode opcode);

// control_flow.cc
void Call(Scope& s, Opcode opcode);
void Conditional(Scope& s, Opcode opcode);
void While(Scope& s, Opcode opcode);
void PassThrough(Scope& s, Opcode opcode);

// effects.cc
void Rng(Scope& s, Opcode opcode);
void RngBitGenerator(Scope& s, Opcode opcode);
void RngState(Scope& s, Opcode opcode);
void Infeed(Scope& s, Opcode opcode);
void Outfeed(Scope& s, Opcode opcode);
void AddDependency(Scope& s, Opcode opcode);
void CallCustom(Scope& s, Opcode opcode);
void DeviceId(Scope& s, Opcode opcode);

}  // namespace picohlo::test::generator

#endif  // PICOHLO_TOOLS_TESTING_GENERATOR_RECIPES_H_
