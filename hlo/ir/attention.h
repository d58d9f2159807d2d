// The `steps` of an `attention`, which is softmax(steps(queries keys')) values.
//
//   attention(queries, keys, values, scale, mask, fill), steps="multiply keep-if"
//
// The queries are f32[batch..., Q, D], the keys [batch..., K, D], the values [batch..., K, E] and
// the result f32[batch..., Q, E]. Keys and values may have any type of a cache. A batch dimension
// of size 1 stands for any size. Each step takes the next operands that it needs: an array, and
// then a scalar. The array has the dimensions of the scores, [batch..., Q, K], or of what it
// scales.
#ifndef PICOHLO_HLO_IR_ATTENTION_H_
#define PICOHLO_HLO_IR_ATTENTION_H_

#include <cstdint>
#include <string_view>

#include "hlo/base/list.h"
#include "hlo/types/element_type.h"

namespace picohlo {

inline constexpr int kMaxAttentionBatchRank = 4;
inline constexpr int kMaxScoreSteps = 6;
// These count the other steps too.
inline constexpr int kMaxAttentionSteps = kMaxScoreSteps + 5;
inline constexpr int kMaxAttentionOperands = 3 + 2 * kMaxScoreSteps + 4;

inline bool IsCacheType(ElementType type) {
  return type == ElementType::kF32 || type == ElementType::kS8 || IsHalf(type);
}

// Such attention decodes: reading the keys and values takes much of its time.
inline bool HasFewQueries(int64_t queries, int64_t keys) {
  return queries < 16 || (queries <= 64 && keys >= 16 * queries);
}

struct AttentionStep {
  enum class Kind : uint8_t {
    // These two scale the queries before they meet the keys, and can only come first.
    kMultiplyQueries,
    kDivideQueries,
    kMultiply,
    kDivide,
    kTanh,
    kAdd,
    // A score stays where the array is true, or false. Elsewhere it becomes the scalar.
    kKeepIf,
    kKeepUnless,
    // The rest come last, at most once each, and in this order.
    // These two multiply the elements of the keys and of the values, in f32.
    kScaleKeys,
    kScaleValues,
    // It follows a mask. A key that this drops, and whose weight is zero, adds nothing to the
    // result, even if its value is not finite. So a cache need not be read where it is not filled.
    kSkipMasked,
    // Only as many keys as the scalar says exist, and with none the result is zero.
    kFirstKeys,
  };

  bool scales_queries() const { return kind <= Kind::kDivideQueries; }
  bool is_mask() const { return kind == Kind::kKeepIf || kind == Kind::kKeepUnless; }
  bool changes_scores() const { return !scales_queries() && kind < Kind::kScaleKeys; }
  // The operand whose elements it scales by its array, or -1.
  int scaled_operand() const {
    return kind == Kind::kScaleKeys ? 1 : (kind == Kind::kScaleValues ? 2 : -1);
  }

  Kind kind = Kind::kTanh;
  // The positions of its array and its scalar among the op's operands, or -1 if it takes none.
  int array = -1;
  int scalar = -1;
};

struct AttentionStepInfo {
  const char* name;
  // The types of its operands, or kInvalid for one that it does not take.
  ElementType array;
  ElementType scalar;
};
const AttentionStepInfo& Info(AttentionStep::Kind kind);

struct AttentionSteps {
  // `text` is the op's attribute: the names of the steps, with a space between them.
  explicit AttentionSteps(std::string_view text);

  // It gives null if there is no such step.
  const AttentionStep* Find(AttentionStep::Kind kind) const;

  InlineVector<AttentionStep, kMaxAttentionSteps> list;
  // The position in `list` of the last step that changes the scores, or -1.
  int last_of_scores = -1;
  // It counts the queries, the keys and the values too.
  int operand_count = 3;
  // It is false for an unknown step, a step out of its place, or too many.
  bool is_valid = true;
};

}  // namespace picohlo

#endif  // PICOHLO_HLO_IR_ATTENTION_H_
