#include "hlo/ir/attention.h"

#include <algorithm>
#include <iterator>

namespace picohlo {
namespace {

using enum ElementType;
using Kind = AttentionStep::Kind;

constexpr AttentionStepInfo kStepInfo[] = {
    {"multiply-queries", kInvalid, kF32},
    {"divide-queries", kInvalid, kF32},
    {"multiply", kInvalid, kF32},
    {"divide", kInvalid, kF32},
    {"tanh", kInvalid, kInvalid},
    {"add", kF32, kInvalid},
    {"keep-if", kPred, kF32},
    {"keep-unless", kPred, kF32},
    {"scale-keys", kF32, kInvalid},
    {"scale-values", kF32, kInvalid},
    {"skip-masked", kInvalid, kInvalid},
    {"first-keys", kInvalid, kS32},
};
static_assert(std::size(kStepInfo) == static_cast<size_t>(Kind::kFirstKeys) + 1);

}  // namespace

const AttentionStepInfo& Info(Kind kind) { return kStepInfo[static_cast<int>(kind)]; }

const AttentionStep* AttentionSteps::Find(Kind kind) const {
  for (const AttentionStep& step : list) {
    if (step.kind == kind) return &step;
  }
  return nullptr;
}

AttentionSteps::AttentionSteps(std::string_view text) {
  for (int score_steps = 0; !text.empty();) {
    const std::string_view name(text.data(), std::min(text.find(' '), text.size()));
    text.remove_prefix(std::min(name.size() + 1, text.size()));
    const AttentionStepInfo* info = std::begin(kStepInfo);
    while (info != std::end(kStepInfo) && name != info->name) ++info;
    AttentionStep step = {static_cast<Kind>(info - kStepInfo)};
    const Kind previous = list.empty() ? Kind::kMultiplyQueries : list.back().kind;
    is_valid =
        info != std::end(kStepInfo) &&
        (step.scales_queries()   ? list.empty()
         : step.changes_scores() ? previous < Kind::kScaleKeys && ++score_steps <= kMaxScoreSteps
                                 : previous < step.kind);
    if (step.kind == Kind::kSkipMasked)
      is_valid &= score_steps > 0 && list[last_of_scores].is_mask();
    if (!is_valid) return;
    if (step.changes_scores()) last_of_scores = list.size();
    if (info->array != kInvalid) step.array = operand_count++;
    if (info->scalar != kInvalid) step.scalar = operand_count++;
    list.push_back(step);
  }
}

}  // namespace picohlo
