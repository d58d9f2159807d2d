#include "passes/raising/attention.h"

#include "passes/raising/attention_match.h"
#include "passes/support/constants.h"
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

// Keys or values as they are stored, and the f32 that they are multiplied by, if any.
struct Cache {
  Instruction* stored;
  Instruction* scales = nullptr;
};

// It builds the views of `value` again, on what lies beneath its widening and its scales.
Cache FindCache(Builder& b, Instruction* value, int links = 8) {
  if (value->type() != ElementType::kF32 || links == 0) return {value};
  if (value->Is(Opcode::kConvert) && IsCacheType(value->operand(0)->type()))
    return {value->operand(0)};
  if (value->Is(Opcode::kMultiply)) {
    const int scales = value->operand(0)->Is(Opcode::kBroadcast) ? 0 : 1;
    if (!value->operand(scales)->Is(Opcode::kBroadcast) ||
        value->operand(1 - scales)->Is(Opcode::kMultiply))
      return {value};
    const Cache cache = FindCache(b, value->operand(1 - scales), links - 1);
    const bool is_narrow = cache.stored->type() != ElementType::kF32 && cache.scales == nullptr;
    return is_narrow ? Cache{cache.stored, value->operand(scales)} : Cache{value};
  }
  if (!IsView(value)) return {value};
  Cache cache = FindCache(b, value->operand(0), links - 1);
  if (cache.stored == value->operand(0)) return {value};
  for (Instruction** array : {&cache.stored, &cache.scales}) {
    if (*array != nullptr)
      *array = b.Like(value, {*array}, value->shape().WithType((*array)->type()));
  }
  return cache;
}

Instruction* BuildAttention(Builder& b, const AttentionMatch& match) {
  using Kind = AttentionStep::Kind;
  InlineVector<Instruction*, kMaxAttentionOperands> operands;
  const auto add_array = [&](const AxisArray& array, int row_axis, int column_axis) {
    const auto [split_dims, permutation] = Arrange(match, array, row_axis, column_axis);
    operands.push_back(b.Transpose(b.Reshape(array.value, split_dims), permutation));
  };
  // No step's name is longer than 16 characters.
  InlineVector<char, kMaxAttentionSteps * 17> names;
  const auto add_name = [&](Kind kind) {
    if (!names.empty()) names.push_back(' ');
    names.append(std::string_view(Info(kind).name));
  };
  const auto add_step = [&](const MatchedStep& step) {
    add_name(step.kind);
    if (step.array.value != nullptr) add_array(step.array, match.query_axis, match.key_axis);
    if (step.scalar != nullptr) operands.push_back(b.Reshape(step.scalar, {}));
  };
  add_array(match.queries, match.query_axis, kDepth);
  add_array(match.keys, match.key_axis, kDepth);
  add_array(match.values, match.key_axis, kDepth);
  for (int i = 0; i < (match.decodes ? 1 : 3); ++i)
    operands[i] = b.Convert(operands[i], ElementType::kF32);

  const List<MatchedStep> all = match.steps;
  const int early = all.size() - (!all.empty() && all.back().kind == Kind::kFirstKeys ? 1 : 0);
  for (const MatchedStep& step : all.first(early)) add_step(step);
  for (int i = 1; match.decodes && i < 3; ++i) {
    const Cache cache = FindCache(b, operands[i]);
    operands[i] = cache.stored;
    if (cache.scales == nullptr) continue;
    add_name(i == 1 ? Kind::kScaleKeys : Kind::kScaleValues);
    operands.push_back(cache.scales);
  }
  if (match.decodes && early > 0 && AttentionStep{all[early - 1].kind}.is_mask())
    add_name(Kind::kSkipMasked);
  for (const MatchedStep& step : all.from(early)) add_step(step);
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
