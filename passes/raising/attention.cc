#include "passes/raising/attention.h"

#include "passes/raising/attention_match.h"
#include "passes/support/rewriter.h"

namespace picohlo {
namespace raising {
namespace {

// It stands for an array's depth in a list of axes.
constexpr int kDepth = -1;

// How an array relates to the op's form of it, which has one dimension for each axis.
struct Arrangement {
  // A reshape to these dimensions takes the array's joined axes apart.
  DimVector split_dims;
  // A transpose by this then gives the op's order.
  DimVector permutation;
};

// The op's dimensions are the batch axes, `row_axis` and `column_axis`.
Arrangement Arrange(const AttentionMatch& match, const AxisArray& array, int row_axis,
                    int column_axis) {
  DimVector axes = OtherDims(match.sizes.size(), {match.query_axis, match.key_axis});
  axes.append({row_axis, column_axis});
  const DimVector array_strides = RowMajorStrides(array.value->dims());
  DimVector sizes;
  DimVector strides;
  // The dimensions of size 1 stay in their places, so that they alone need no transpose.
  DimVector long_dims;
  for (const int64_t axis : axes) {
    const auto [dim, scale] = axis == kDepth ? AxisPlace{array.depth_dim} : array.axes[axis];
    const int64_t size = dim < 0          ? 1
                         : axis == kDepth ? array.value->dims()[dim]
                                          : match.sizes[axis];
    if (size > 1) long_dims.push_back(sizes.size());
    sizes.push_back(size);
    strides.push_back(dim < 0 ? 0 : array_strides[dim] * scale);
  }
  Arrangement result = {sizes, Sequence(sizes.size())};
  for (const int64_t dim : long_dims) {
    int more_major = 0;
    for (const int64_t other : long_dims) more_major += strides[other] > strides[dim] ? 1 : 0;
    result.permutation[dim] = long_dims[more_major];
    result.split_dims[long_dims[more_major]] = sizes[dim];
  }
  return result;
}

Instruction* BuildAttention(Builder& b, const AttentionMatch& match) {
  InlineVector<Instruction*, 3 + 2 * kMaxScoreSteps + 2> operands;
  const auto add_array = [&](const AxisArray& array, int row_axis, int column_axis) {
    const auto [split_dims, permutation] = Arrange(match, array, row_axis, column_axis);
    operands.push_back(b.Transpose(b.Reshape(array.value, split_dims), permutation));
  };
  add_array(match.queries, match.query_axis, kDepth);
  add_array(match.keys, match.key_axis, kDepth);
  add_array(match.values, match.key_axis, kDepth);
  // No step's name is longer than 16 characters.
  InlineVector<char, (kMaxScoreSteps + 2) * 17> names;
  for (const MatchedStep& step : match.steps) {
    if (!names.empty()) names.push_back(' ');
    names.append(std::string_view(Info(step.kind).name));
    if (step.array.value != nullptr) add_array(step.array, match.query_axis, match.key_axis);
    if (step.scalar != nullptr) operands.push_back(b.Reshape(step.scalar, {}));
  }
  const std::string_view steps(names.data(), names.size());
  return b.Op(Opcode::kAttention, operands, {attr::kSteps(steps)});
}

// Gives the transpose that is the only use of a dot, or else the dot.
Instruction* FinalForm(Instruction* dot) {
  Instruction* user = dot->sole_user();
  const bool is_transposed =
      user != nullptr && user->Is(Opcode::kTranspose) && user->sharding() == nullptr;
  return is_transposed ? user : dot;
}

// A transpose of the second dot is replaced with it. The `attention` is then followed by one
// transpose at most, and its kernel can write the result in that order.
Instruction* Raise(Builder& b, Instruction* op) {
  Instruction* dot = op->Is(Opcode::kTranspose) ? op->operand(0) : op;
  if (!dot->Is(Opcode::kDot) || FinalForm(dot) != op) return nullptr;
  AttentionMatch match;
  if (!MatchAttention(dot, match)) return nullptr;

  Builder at_dot = Builder::Before(dot);
  Instruction* attention = BuildAttention(at_dot, match);
  b.Update(at_dot.status());
  if (b.ok()) attention->set_name(dot->name());

  AxisArray out = match.out;
  if (op != dot) {
    out.value = op;
    out.depth_dim = op->dimensions().IndexOf(out.depth_dim);
    for (AxisPlace& place : out.axes) place.dim = op->dimensions().IndexOf(place.dim);
  }
  const DimVector permutation = Arrange(match, out, match.query_axis, kDepth).permutation;
  DimVector inverse = permutation;
  for (int i = 0; i < permutation.size(); ++i) inverse[permutation[i]] = i;
  return b.Reshape(b.Transpose(attention, inverse), op->dims());
}

}  // namespace
}  // namespace raising

StatusOr<bool> RaiseAttention(Module& module) {
  if (!module.MayHave({Opcode::kDot}) || !module.MayHave({Opcode::kExp})) return false;
  return ApplyRewrite(module, raising::Raise);
}

}  // namespace picohlo
