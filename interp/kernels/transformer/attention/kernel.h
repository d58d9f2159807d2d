// softmax(steps(queries keys')) values, in f32.
//
// A task takes a panel of queries at a time, and its vectors run across those queries. So keys and
// values are read where they lie, the scores of one panel are all that is stored, and every sum,
// the softmax's too, runs within one lane, in blocks if it is long.
#ifndef PICOHLO_INTERP_KERNELS_TRANSFORMER_ATTENTION_KERNEL_H_
#define PICOHLO_INTERP_KERNELS_TRANSFORMER_ATTENTION_KERNEL_H_

#include <cstddef>
#include <cstdint>

#include "interp/runtime/frame.h"
#include "interp/runtime/prefix.h"
#include "interp/simd/isa.h"

namespace picohlo {

inline constexpr int kPanelQueries = 16;
// Such as a batch, heads, and the heads that share their keys.
inline constexpr int kAttentionLoops = 4;

// A matrix for each turn of the loops. Strides count elements.
struct Matrices {
  Address first;
  ptrdiff_t row = 0;
  ptrdiff_t column = 0;
  ptrdiff_t loops[kAttentionLoops] = {};
};

// Something that is done to each score before the softmax.
struct ScoreStep {
  enum class Kind : uint8_t {
    kMultiply,
    kDivide,
    kTanh,
    // Of an f32 operand.
    kAdd,
    // The score stays where a pred operand is true, or false; elsewhere it becomes `number`.
    kKeepIf,
    kKeepUnless,
  };

  Kind kind = Kind::kMultiply;
  float number = 1;
  // Queries by keys.
  Matrices operand;
};

struct Attention {
  static constexpr int kMaxSteps = 6;

  // Queries or keys by their depth. The columns of `out` are adjacent, and it may be `queries`.
  Matrices queries;
  Matrices keys;
  Matrices values;
  Matrices out;
  ptrdiff_t query_count = 0;
  ptrdiff_t key_count = 0;
  ptrdiff_t depth = 0;
  ptrdiff_t value_depth = 0;
  ptrdiff_t loops[kAttentionLoops] = {1, 1, 1, 1};
  // It multiplies or divides the queries.
  bool scales_queries = false;
  ScoreStep query_step;
  const ScoreStep* steps = nullptr;
  int step_count = 0;
  // A pred for each key, of which a prefix is true. The other keys do not exist in this run.
  bool has_length = false;
  Matrices length;
  Prefix needed_queries;
  // Of the first loop.
  Prefix needed_turns;
  int tasks = 1;
  // Each task has a panel with a row for each key, a spare one, and one for each of the depth or of
  // the value depth.
  Address scratch;
  ptrdiff_t scratch_stride = 0;
};

PICOHLO_DECLARE_PER_ISA(void RunAttention(const void* params, Frame& frame))

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_TRANSFORMER_ATTENTION_KERNEL_H_
