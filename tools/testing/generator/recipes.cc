#include "tools/testing/generator/recipes.h"

#include <algorithm>

namespace picohlo::test::generator {
namespace {

struct Recipe {
  Opcode opcode;
  void (*add)(Scope&, Opcode);
  // How often it is chosen.
  int weight;
  Freedom needs = Freedom::kArrays;
};

constexpr int kMaxDepth = 3;

std::vector<Recipe> MakeRecipes() {
  using enum Opcode;
  using enum Freedom;
  std::vector<Recipe> recipes = {
      {kAdd, Elementwise, 16, kScalars},
      {kAddDependency, AddDependency, 1},
      {kAttention, Attention, 1, kEntry},
      {kBatchNormGrad, BatchNorm, 1, kEntry},
      {kBatchNormInference, BatchNorm, 1, kEntry},
      {kBatchNormTraining, BatchNorm, 1, kEntry},
      {kBitcastConvert, BitcastConvert, 4},
      {kBroadcast, Broadcast, 8},
      {kCall, Call, 3},
      {kCholesky, Cholesky, 1, kEntry},
      {kClamp, Clamp, 3, kScalars},
      {kCompare, Compare, 6, kScalars},
      {kComplex, Complex, 1, kScalars},
      {kConcatenate, Concatenate, 8},
      {kConditional, Conditional, 6},
      {kConvert, Convert, 8, kScalars},
      {kConvolution, Convolution, 8},
      {kCopy, PassThrough, 1},
      {kCustomCall, CallCustom, 2, kEffects},
      {kDequantize, Dequantize, 2},
      {kDot, Dot, 10},
      {kDynamicSlice, DynamicSlice, 6},
      {kDynamicUpdateSlice, DynamicUpdateSlice, 8},
      {kFft, Fft, 2, kEntry},
      {kFusedContraction, Call, 1},
      {kFusion, Call, 1},
      {kGather, Gather, 6},
      {kGelu, Gelu, 1, kEntry},
      {kGetDimensionSize, GetDimensionSize, 1},
      {kGroupedDot, GroupedDot, 1},
      {kInfeed, Infeed, 1, kEffects},
      {kIota, Iota, 4},
      {kLayerGroup, Call, 1},
      {kLookup, Lookup, 1},
      {kMap, Map, 3},
      {kMaximum, Elementwise, 4, kScalars},
      {kMultiply, Elementwise, 12, kScalars},
      {kOptimizationBarrier, PassThrough, 1},
      {kOutfeed, Outfeed, 1, kEffects},
      {kPad, Pad, 8},
      {kPartitionId, DeviceId, 1},
      {kQuantizedAdd, QuantizedAdd, 1},
      {kQuantizedConvolution, QuantizedConvolution, 1},
      {kRaggedDot, RaggedDot, 1},
      {kReduce, Reduce, 14},
      {kReduce, Softmax, 5},
      {kReducePrecision, ReducePrecision, 2, kScalars},
      {kReduceWindow, ReduceWindow, 7},
      {kReplicaId, DeviceId, 1},
      {kReshape, Reshape, 10},
      {kReverse, Reverse, 4},
      {kRng, Rng, 2, kEffects},
      {kRngBitGenerator, RngBitGenerator, 1},
      {kRngGetAndUpdateState, RngState, 1, kEffects},
      {kScatter, Scatter, 6},
      {kSelect, Select, 8, kScalars},
      {kSelectAndScatter, SelectAndScatter, 3},
      {kSlice, Slice, 10},
      {kSort, Sort, 4},
      {kSubtract, Elementwise, 6, kScalars},
      {kTopK, TopK, 2},
      {kTranspose, Transpose, 10},
      {kTriangularSolve, TriangularSolve, 1, kEntry},
      {kWhile, While, 8},
  };
  for (int i = 0; i < kOpcodeCount; ++i) {
    const auto opcode = static_cast<Opcode>(i);
    if (IsElementwise(opcode) && std::ranges::count(recipes, opcode, &Recipe::opcode) == 0) {
      recipes.push_back({opcode, Elementwise, 1, kScalars});
    }
  }
  return recipes;
}

const std::vector<Recipe>& Recipes() {
  static const std::vector<Recipe> recipes = MakeRecipes();
  return recipes;
}

bool Allows(const Scope& s, const Recipe& recipe) {
  const bool calls = Info(recipe.opcode).callees != CalleeStyle::kNone;
  return recipe.needs <= s.freedom && (!calls || s.depth < kMaxDepth);
}

}  // namespace

void AddRandomOps(Scope& s, int64_t count) {
  int total = 0;
  for (const Recipe& recipe : Recipes()) total += Allows(s, recipe) ? recipe.weight : 0;
  for (int64_t i = 0; i < count && s.b.ok(); ++i) {
    int64_t ticket = s.random.Between(1, total);
    const Recipe& chosen = *std::ranges::find_if(Recipes(), [&](const Recipe& recipe) {
      return Allows(s, recipe) && (ticket -= recipe.weight) <= 0;
    });
    chosen.add(s, chosen.opcode);
  }
}

void AddOp(Scope& s, Opcode opcode) {
  const auto recipe = std::ranges::find(Recipes(), opcode, &Recipe::opcode);
  if (recipe != Recipes().end()) recipe->add(s, opcode);
}

}  // namespace picohlo::test::generator
