// Finds attention among a module's ops, however its dimensions are ordered.
//
// The dimensions of the first dot's result that are longer than 1 are the *axes*, numbered in
// order. Transposes reorder the axes, and reshapes may join them in one dimension. A lone query
// gets an axis of size 1.
#ifndef PICOHLO_PASSES_RAISING_ATTENTION_MATCH_H_
#define PICOHLO_PASSES_RAISING_ATTENTION_MATCH_H_

#include <cstdint>

#include "hlo/base/list.h"
#include "hlo/ir/attention.h"
#include "hlo/ir/instruction.h"

namespace picohlo::raising {

inline constexpr int kMaxAxes = kMaxAttentionBatchRank + 2;

// Where an axis lies in an array: a step along it is `scale` steps along `dim`.
struct AxisPlace {
  // It is -1 if the array is the same all along the axis.
  int dim = -1;
  int64_t scale = 1;
};

struct AxisArray {
  Instruction* value = nullptr;
  AxisPlace axes[kMaxAxes];
  // The dimension that the first dot sums over, or the one that holds a value's elements. An array
  // that meets the scores has none.
  int depth_dim = -1;
};

struct MatchedStep {
  AttentionStep::Kind kind = AttentionStep::Kind::kTanh;
  // Either is null if the step takes none. The scalar is an array of one element.
  AxisArray array;
  Instruction* scalar = nullptr;
};

struct AttentionMatch {
  InlineVector<int64_t, kMaxAxes> sizes;
  int query_axis = -1;
  int key_axis = -1;
  AxisArray queries;
  AxisArray keys;
  AxisArray values;
  AxisArray out;
  InlineVector<MatchedStep, kMaxScoreSteps + 2> steps;
  // It has few queries, and so goes to the kernel that reads a cache as it is stored.
  bool decodes = false;
};

// Whether `last` is the second dot of an attention whose inner ops nothing else needs.
bool MatchAttention(Instruction* last, AttentionMatch& match);

}  // namespace picohlo::raising

#endif  // PICOHLO_PASSES_RAISING_ATTENTION_MATCH_H_
