// What the two attention kernels share.
#ifndef PICOHLO_INTERP_KERNELS_TRANSFORMER_ATTENTION_PARTS_H_
#define PICOHLO_INTERP_KERNELS_TRANSFORMER_ATTENTION_PARTS_H_

#include "interp/kernels/contraction/tile.h"
#include "interp/kernels/transformer/attention.h"
#include "interp/math/vector_math.h"

namespace picohlo::PICOHLO_ISA::attention {

inline constexpr ptrdiff_t kLanes = VecF32::kLanes;
// Below this, Exp() gives zero.
inline constexpr float kUnderflow = -104;

template <typename T>
struct Matrix {
  T* first;
  ptrdiff_t row;
  ptrdiff_t column;
};

// The place of one matrix in the batch.
class BatchIndex {
 public:
  BatchIndex() = default;
  BatchIndex(const AttentionParams& p, ptrdiff_t number) {
    for (int i = kAttentionBatchRank - 1; i >= 0; --i) {
      index_[i] = number % p.batch[i];
      number /= p.batch[i];
    }
  }

  // Gives that matrix, from row `first_row` on.
  template <typename T>
  Matrix<T> Of(const Matrices& all, const Frame& frame, ptrdiff_t first_row = 0) const {
    ptrdiff_t offset = first_row * all.row;
    for (int i = 0; i < kAttentionBatchRank; ++i) offset += index_[i] * all.batch[i];
    return {frame.At<T>(all.first) + offset, all.row, all.column};
  }

 private:
  ptrdiff_t index_[kAttentionBatchRank] = {};
};

// Applies a step that takes no array to whole vectors.
inline void ApplyToEach(const ScoreStep& step, const Frame& frame, float* first, ptrdiff_t count) {
  const auto transform = [&](auto function) PICOHLO_INLINE_LAMBDA {
    for (float* at = first; at != first + count; at += kLanes) function(VecF32::Load(at)).Store(at);
  };
  const float number = step.kind == ScoreStep::Kind::kTanh ? 0 : *frame.At<float>(step.scalar);
  if (step.kind == ScoreStep::Kind::kMultiply) {
    transform([&](VecF32 x) PICOHLO_INLINE_LAMBDA { return x * number; });
  } else if (step.kind == ScoreStep::Kind::kDivide) {
    transform([&](VecF32 x) PICOHLO_INLINE_LAMBDA { return x / number; });
  } else {
    transform([](VecF32 x) PICOHLO_INLINE_LAMBDA { return Tanh(x); });
  }
}

inline bool IsMask(const ScoreStep& step) {
  return step.kind == ScoreStep::Kind::kKeepIf || step.kind == ScoreStep::Kind::kKeepUnless;
}

// Gives one more than the last of the `keys` that any of the rows keeps.
inline ptrdiff_t KeptPrefix(const Matrix<const uint8_t>& mask, bool keeps_if, ptrdiff_t rows,
                            ptrdiff_t keys) {
  const uint64_t eight_dropped = keeps_if ? 0 : 0x0101010101010101;
  ptrdiff_t prefix = 0;
  for (ptrdiff_t r = mask.row == 0 ? 0 : rows - 1; r >= 0; --r) {
    const uint8_t* row = mask.first + r * mask.row;
    ptrdiff_t end = keys;
    while (mask.column == 1 && end >= prefix + 8 &&
           Read<uint64_t>(row + end - 8) == eight_dropped) {
      end -= 8;
    }
    while (end > prefix && (row[(end - 1) * mask.column] != 0) != keeps_if) --end;
    prefix = end;
  }
  return prefix;
}

// Gives how many keys exist in this run.
inline ptrdiff_t KeyCount(const AttentionParams& p, const Frame& frame) {
  const int32_t* limit = frame.At<int32_t>(p.key_limit);
  if (limit == nullptr) return p.key_count;
  return *limit < 0 ? 0 : Least(*limit, p.key_count);
}

// Shares out the queries, `at_once` at a time. A Task is made from `params`, the frame and its
// number, and has StartMatrix() and Attend().
template <typename Task, typename Params>
PICOHLO_INLINE void RunAttentionTasks(const Params& params, const AttentionParams& p,
                                      const Frame& frame, ptrdiff_t at_once) {
  const auto queries = static_cast<ptrdiff_t>(p.needed_queries.Of(p.query_count, frame));
  const ptrdiff_t parts = (queries + at_once - 1) / at_once;
  ptrdiff_t units = static_cast<ptrdiff_t>(p.needed_batch.Of(p.batch[0], frame)) * parts;
  for (int i = 1; i < kAttentionBatchRank; ++i) units *= p.batch[i];
  RunTasks(frame, p.tasks, [&](int index) {
    Task task(params, frame, index);
    const Share share(units, index, p.tasks);
    for (ptrdiff_t unit = share.begin; unit < share.end; ++unit) {
      const ptrdiff_t first = unit % parts * at_once;
      if (unit == share.begin || first == 0) task.StartMatrix({p, unit / parts});
      task.Attend(first, Least(at_once, queries - first));
    }
  });
}

}  // namespace picohlo::PICOHLO_ISA::attention

#endif  // PICOHLO_INTERP_KERNELS_TRANSFORMER_ATTENTION_PARTS_H_
