// The `steps` of an `attention`, which is softmax(steps(queries keys')) values.
//
//   attention(queries, keys, values, scale, mask, fill), steps="multiply keep-if"
//
// The queries are f32[batch..., Q, D], the keys f32[batch..., K, D], the values f32[batch..., K, E]
// and the result f32[batch..., Q, E]. A batch dimension of size 1 stands for any size. Each step
// takes the next operands that it needs: an array of the scores' dimensions, [batch..., Q, K], and
// then a scalar.
#ifndef PICOHLO_HLO_IR_ATTENTION_H_
#define PICOHLO_HLO_IR_ATTENTION_H_

#include <cstdint>
#include <string_view>

#include "hlo/base/list.h"
#include "hlo/types/element_type.h"

namespace picohlo {

inline constexpr int kMaxAttentionBatchRank = 4;
// The scaling of the queries and `first-keys` do not count against it.
inline constexpr int kMaxScoreSteps = 6;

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
    // Only as many keys as the scalar says exist, and with none the result is zero. It comes last.
    kFirstKeys,
  };

  bool scales_queries() const { return kind <= Kind::kDivideQueries; }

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

  InlineVector<AttentionStep, kMaxScoreSteps + 2> list;
  // It counts the queries, the keys and the values too.
  int operand_count = 3;
  // It is false for an unknown step, a step out of its place, or too many.
  bool is_valid = true;
};

}  // namespace picohlo

#endif  // PICOHLO_HLO_IR_ATTENTION_H_
