// Attention and GELU, by their definitions.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "hlo/ir/attention.h"
#include "interp/math/scalar.h"
#include "interp/reference/ops/rules.h"
#include "interp/reference/ops/wide.h"

namespace picohlo::reference {
namespace {

using Kind = AttentionStep::Kind;

float Element(const Literal& array, int64_t position = 0) {
  return static_cast<float>(array.GetDouble(position));
}

// The position of the matrix that these batch indices pick. A dimension of 1 serves every index.
int64_t MatrixStart(Dims dims, Dims batch) {
  DimVector index = DimVector::Filled(dims.size(), 0);
  for (int d = 0; d < batch.size(); ++d) index[d] = dims[d] == 1 ? 0 : batch[d];
  return Position(dims, index);
}

// Each step rounds to f32, as the op that it stands for would: a large bias absorbs a score.
float Apply(const Op& op, const AttentionStep& step, float x, int64_t position) {
  const float scalar = step.scalar >= 0 ? Element(op.operand(step.scalar)) : 0;
  switch (step.kind) {
    case Kind::kMultiplyQueries:
    case Kind::kMultiply:
      return x * scalar;
    case Kind::kDivideQueries:
    case Kind::kDivide:
      return x / scalar;
    case Kind::kTanh:
      return math::Tanh(x);
    case Kind::kAdd:
      return x + Element(op.operand(step.array), position);
    case Kind::kKeepIf:
      return op.operand(step.array).GetInteger(position) != 0 ? x : scalar;
    case Kind::kKeepUnless:
      return op.operand(step.array).GetInteger(position) != 0 ? scalar : x;
    default:
      return x;
  }
}

// An element of the keys or of the values, which are operands 1 and 2.
float Cached(const Op& op, List<AttentionStep> steps, int operand, int64_t position) {
  float x = Element(op.operand(operand), position);
  for (const AttentionStep& step : steps) {
    if (step.scaled_operand() == operand) x *= Element(op.operand(step.array), position);
  }
  return x;
}

// `position` is that of the key's score.
bool IsSkipped(const Op& op, const AttentionSteps& steps, int64_t position, float weight) {
  if (weight != 0 || steps.Find(Kind::kSkipMasked) == nullptr) return false;
  const AttentionStep& mask = steps.list[steps.last_of_scores];
  return (op.operand(mask.array).GetInteger(position) != 0) != (mask.kind == Kind::kKeepIf);
}

// `query` and `key` are the positions of two rows, and `position` is that of their score.
float Score(const Op& op, List<AttentionStep> steps, int64_t query, int64_t key, int64_t position) {
  const bool scales = !steps.empty() && steps[0].scales_queries();
  Wide sum;
  for (int64_t d = 0; d < op.operand_dims(0).back(); ++d) {
    const float x = Element(op.operand(0), query + d);
    sum.AddProduct({scales ? Apply(op, steps[0], x, 0) : x}, Cached(op, steps, 1, key + d));
  }
  auto score = static_cast<float>(sum.value());
  for (const AttentionStep& step : steps.from(scales)) score = Apply(op, step, score, position);
  return score;
}

void Softmax(float* scores, int64_t count) {
  float most = -HUGE_VALF;
  for (int64_t k = 0; k < count; ++k) most = std::max(most, scores[k]);
  Wide total;
  for (int64_t k = 0; k < count; ++k) total.Add(scores[k] = math::Exp(scores[k] - most));
  for (int64_t k = 0; k < count; ++k) scores[k] /= static_cast<float>(total.value());
}

}  // namespace

Status Attention(Op& op) {
  const Output out = op.out();
  if (out.count() == 0) return OkStatus();
  const AttentionSteps steps(op.Get(attr::kSteps));
  const int batch_rank = out.rank() - 2;
  const int64_t depth = op.operand_dims(0).back();
  const int64_t value_depth = out.dims().back();
  const int64_t all_keys = op.operand_dims(1)[batch_rank];
  int64_t keys = all_keys;
  if (!steps.list.empty() && steps.list.back().kind == Kind::kFirstKeys) {
    keys = std::clamp<int64_t>(op.operands().back().GetInteger(), 0, all_keys);
  }
  auto* weights = op.Scratch<float>(keys);
  PICOHLO_RETURN_IF_ERROR(op.status());
  int64_t row = 0;
  for (const Dims index : Indices(out.dims().first(batch_rank + 1))) {
    const auto start = [&](int i) {
      return MatrixStart(op.operand_dims(i), index.first(batch_rank));
    };
    const int64_t query = start(0) + index.back() * depth;
    const int64_t first_key = start(1);
    const int64_t first_value = start(2);
    for (int64_t k = 0; k < keys; ++k) {
      weights[k] = Score(op, steps.list, query, first_key + k * depth, row * all_keys + k);
    }
    Softmax(weights, keys);
    for (int64_t e = 0; e < value_depth; ++e) {
      Wide sum;
      for (int64_t k = 0; k < keys; ++k) {
        if (IsSkipped(op, steps, row * all_keys + k, weights[k])) continue;
        sum.AddProduct({weights[k]}, Cached(op, steps.list, 2, first_value + k * value_depth + e));
      }
      sum.Store(out.type(), out.at(row * value_depth + e));
    }
    ++row;
  }
  return OkStatus();
}

// It is computed in double, and rounded once.
Status Gelu(Op& op) {
  using std::numbers::inv_sqrtpi;
  using std::numbers::sqrt2;
  const Output out = op.out();
  const bool is_approximate = op.Get(attr::kApproximate);
  for (int64_t i = 0; i < out.count(); ++i) {
    const double x = op.operand(0).GetDouble(i);
    const double u = sqrt2 * inv_sqrtpi * (x + 0.044715 * x * x * x);
    // (1 + tanh(u)) / 2 is logistic(2 u), which does not cancel.
    const double gate = is_approximate ? math::Logistic(2 * u) : std::erfc(-x / sqrt2) / 2;
    StoreDouble(out.type(), x * gate, out.at(i));
  }
  return OkStatus();
}

}  // namespace picohlo::reference
