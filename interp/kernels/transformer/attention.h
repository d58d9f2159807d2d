// The two kernels that compute softmax(steps(queries keys')) values in f32.
#ifndef PICOHLO_INTERP_KERNELS_TRANSFORMER_ATTENTION_H_
#define PICOHLO_INTERP_KERNELS_TRANSFORMER_ATTENTION_H_

#include <cstdint>

#include "interp/runtime/frame.h"
#include "interp/runtime/prefix.h"
#include "interp/simd/isa.h"

namespace picohlo {

inline constexpr int kPanelQueries = 16;
// The most batch dimensions, such as the examples, the heads, and the heads that share their keys.
inline constexpr int kAttentionBatchRank = 4;

// A batch of matrices. The strides count elements.
struct Matrices {
  Address first;
  Word row;
  Word column;
  Word batch[kAttentionBatchRank];
};

// Something that is done to each score before the softmax, or to each element of the queries.
struct ScoreStep {
  enum class Kind : uint8_t {
    kMultiply,
    kDivide,
    kTanh,
    kAdd,
    // The score stays where the array of pred is true, or false. Elsewhere it becomes the scalar.
    kKeepIf,
    kKeepUnless,
  };

  Kind kind = Kind::kMultiply;
  Padding<7> padding;
  // It has a row for each query and a column for each key.
  Matrices array;
  // The address of an f32.
  Address scalar;
};

struct AttentionParams {
  // Each has a row for a query or a key. The columns of `out` are adjacent, and it may be
  // `queries`.
  Matrices queries;
  Matrices keys;
  Matrices values;
  Matrices out;
  Word query_count;
  Word key_count;
  Word depth;
  Word value_depth;
  Word batch[kAttentionBatchRank] = {1, 1, 1, 1};
  // The steps of the queries take no array.
  ImageList<ScoreStep> query_steps;
  ImageList<ScoreStep> score_steps;
  // If it is bound, it is the address of an s32, and only that many keys exist in this run.
  Address key_limit;
  Prefix needed_queries;
  // It cuts the first batch dimension.
  Prefix needed_batch;
  int tasks = 1;
  Padding<4> padding;
  // The stride from one task's to the next counts elements.
  Address scratch;
  Word scratch_stride;
};

// A task takes a panel of queries at a time, and its vectors run across those queries. So f32 keys
// and values are read where they lie, the scores of one panel are all that is stored, and every
// sum, the softmax's too, runs within one lane, in blocks if it is long. Its scratch is a panel
// with a row for each key, a spare one, and one for each element of the depth or of the value
// depth.
extern const StepKernel<AttentionParams> kAttentionKernel;

// How keys or values are stored.
struct CacheFormat {
  // They have the dimensions of the keys or the values.
  Matrices scales;
  ElementType type = ElementType::kF32;
  bool has_scales = false;
  Padding<6> padding;
};

struct DecodeAttentionParams {
  static constexpr int kMostQueries = 8;
  static constexpr int kBlockKeys = 32;
  static constexpr int kDepthMultiple = 8;

  AttentionParams attention;
  CacheFormat keys;
  CacheFormat values;
  // The last of the score steps is a mask, and the op has the step `skip-masked`.
  bool skips_masked = false;
  Padding<7> padding;
};

// A task takes a few queries at a time, and its vectors run along the depth. It widens a block of
// the cache at a time, once for all those queries. Its scratch has, for each of them, the scores of
// whole blocks and two rows; and then a row for each key of a block. A row is as long as the
// greater depth, rounded up to kDepthMultiple.
extern const StepKernel<DecodeAttentionParams> kDecodeAttentionKernel;

PICOHLO_DECLARE_PER_ISA(void RunAttention(const void* params, Frame& frame))
PICOHLO_DECLARE_PER_ISA(void RunDecodeAttention(const void* params, Frame& frame))

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_TRANSFORMER_ATTENTION_H_
