// Finds attention among a module's ops, however its dimensions are ordered.
//
// The dimensions of the first dot's result that are longer than 1 are the *axes*, numbered in
// order. Transposes reorder the axes, and reshapes may join them in one dimension.
#ifndef PICOHLO_INTERP_KERNELS_TRANSFORMER_ATTENTION_MATCH_H_
#define PICOHLO_INTERP_KERNELS_TRANSFORMER_ATTENTION_MATCH_H_

#include <cstdint>

#include "hlo/base/list.h"
#include "hlo/ir/instruction.h"
#include "interp/kernels/transformer/attention/kernel.h"

namespace picohlo {

inline constexpr int kMaxAxes = kAttentionLoops + 2;

// Where an axis lies in an array: a step along it is `scale` steps along `dim`.
struct AxisPlace {
  // It is -1 if the array is the same all along the axis.
  int dim = -1;
  int64_t scale = 1;
};

struct AxisArray {
  const Instruction* value = nullptr;
  AxisPlace axes[kMaxAxes];
  // The dimension that is summed over, or that of a value's elements.
  int depth_dim = -1;
};

struct MatchedStep {
  ScoreStep::Kind kind = ScoreStep::Kind::kMultiply;
  float number = 1;
  AxisArray operand;
};

struct AttentionMatch {
  InlineVector<int64_t, kMaxAxes> sizes;
  int query_axis = -1;
  int key_axis = -1;
  AxisArray queries;
  AxisArray keys;
  AxisArray values;
  AxisArray out;
  // If the number of keys is dynamic, the broadcasts of the one pred vector that masks the others.
  InlineVector<const Instruction*, 4> length_masks;
  bool scales_queries = false;
  MatchedStep query_step;
  InlineVector<MatchedStep, Attention::kMaxSteps> steps;
};

// `last` is a dot. Nothing is said of other uses of the ops on the way.
bool MatchAttention(const Instruction& last, AttentionMatch& match);

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_TRANSFORMER_ATTENTION_MATCH_H_
