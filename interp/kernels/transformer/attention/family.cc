#include <algorithm>

#include "interp/kernels/families.h"
#include "interp/kernels/transformer/attention/match.h"
#include "interp/kernels/transformer/pattern.h"
#include "interp/lower/contraction/work.h"

namespace picohlo {
namespace {

// Queries, keys, values, and the operands of the steps.
constexpr int kMaxInputs = 3 + Attention::kMaxSteps;

bool ClaimAttention(Lowering& lowering, const Instruction& last) {
  AttentionMatch match;
  if (!MatchAttention(last, match)) return false;
  InlineVector<const Instruction*, kMaxInputs + 4> inputs = {match.queries.value, match.keys.value,
                                                             match.values.value};
  for (const MatchedStep& step : match.steps) inputs.push_back(step.operand.value);
  inputs.append(match.length_masks);
  return ClaimBetween(lowering, inputs, last);
}

// The result lies as its sole user transposes it, or else as declared, but with its depth last.
DimVector ResultOrder(const AxisArray& out) {
  const Instruction* user = out.value->sole_user();
  DimVector order = Sequence(out.value->rank());
  if (user != nullptr && user->Is(Opcode::kTranspose)) order = user->dimensions();
  order.erase(order.list().IndexOf(out.depth_dim));
  order.push_back(out.depth_dim);
  return order;
}

bool LieAlike(const Matrices& a, const Matrices& b) {
  return a.row == b.row && a.column == b.column &&
         std::equal(a.loops, a.loops + kAttentionLoops, b.loops);
}

// An array whose address is yet to be bound.
struct Operand {
  Region region;
  Matrices matrices;
};

class AttentionRule {
 public:
  AttentionRule(Lowering& lowering, const AttentionMatch& match)
      : lowering_(lowering), match_(match) {
    for (int axis = 0; axis < match.sizes.size(); ++axis) {
      if (axis != match.query_axis && axis != match.key_axis) loop_axes_.push_back(axis);
    }
  }

  Status Lower() {
    const Instruction& last = *match_.out.value;
    Read(match_.queries, match_.query_axis);
    Read(match_.keys, match_.key_axis);
    Read(match_.values, match_.key_axis);
    for (const MatchedStep& step : match_.steps) {
      if (step.operand.value != nullptr) Read(step.operand, match_.query_axis);
    }
    const bool has_length = !match_.length_masks.empty();
    const StridedRegion length =
        has_length ? lowering_.Read(match_.length_masks[0]) : StridedRegion();
    const List<NeededPrefix> needed = lowering_.NeededOf(&last);
    const Operand out = NewResult();
    const Attention plan = Plan();
    const Region scratch = lowering_.NewScratch(int64_t{plan.scratch_stride} * plan.tasks * 4);
    auto* steps = lowering_.persistent().NewArray<ScoreStep>(match_.steps.size());
    auto* p = lowering_.AddStep<Attention>(last, "attention", 2 * Work(plan),
                                           PICOHLO_FOR_ISA(lowering_.isa(), RunAttention));
    if (p == nullptr) return lowering_.status();

    *p = plan;
    BindInputs(*p, steps);
    if (has_length) {
      p->has_length = true;
      p->length.column =
          static_cast<ptrdiff_t>(length.strides[match_.length_masks[0]->dimensions()[0]]);
      lowering_.BindInput(p->length.first, length.first);
    }
    BindNeeded(needed, match_.query_axis, p->needed_queries);
    if (!loop_axes_.empty()) BindNeeded(needed, loop_axes_[0], p->needed_turns);
    p->out = out.matrices;
    lowering_.BindOutput(p->out.first, out.region);
    lowering_.BindOutput(p->scratch, scratch);
    if (MayOverwriteQueries(*p)) lowering_.AllowOverwrite(out.region, inputs_[0].region);
    return lowering_.status();
  }

 private:
  // The columns run along the array's depth, or else along the keys.
  Matrices MatricesOf(const AxisArray& array, Dims strides, int row_axis) const {
    const auto stride = [&](int axis) {
      const auto [dim, scale] = array.axes[axis];
      return static_cast<ptrdiff_t>(dim < 0 ? 0 : strides[dim] * scale);
    };
    Matrices matrices;
    matrices.row = stride(row_axis);
    matrices.column = array.depth_dim >= 0 ? static_cast<ptrdiff_t>(strides[array.depth_dim])
                                           : stride(match_.key_axis);
    for (int i = 0; i < loop_axes_.size(); ++i) matrices.loops[i] = stride(loop_axes_[i]);
    return matrices;
  }

  void Read(const AxisArray& array, int row_axis) {
    const StridedRegion stored = lowering_.Read(array.value);
    inputs_.push_back({stored.first, MatricesOf(array, stored.strides, row_axis)});
  }

  Operand NewResult() {
    const Instruction* last = match_.out.value;
    const DimVector order = ResultOrder(match_.out);
    const DimVector dense = RowMajorStrides(Pick(last->dims(), order));
    DimVector strides = dense;
    for (int i = 0; i < order.size(); ++i) strides[order[i]] = dense[i];
    return {lowering_.NewTransposedResult(last, order),
            MatricesOf(match_.out, strides, match_.query_axis)};
  }

  int64_t Work(const Attention& p) const {
    return MultiplyAdds(Product(match_.sizes), int64_t{p.depth} + p.value_depth);
  }

  Attention Plan() const {
    const auto depth = [](const AxisArray& array) {
      return static_cast<ptrdiff_t>(array.value->dims()[array.depth_dim]);
    };
    Attention p;
    p.query_count = static_cast<ptrdiff_t>(match_.sizes[match_.query_axis]);
    p.key_count = static_cast<ptrdiff_t>(match_.sizes[match_.key_axis]);
    p.depth = depth(match_.queries);
    p.value_depth = depth(match_.values);
    int64_t panels = CeilDiv(p.query_count, kPanelQueries);
    for (int i = 0; i < loop_axes_.size(); ++i) {
      p.loops[i] = static_cast<ptrdiff_t>(match_.sizes[loop_axes_[i]]);
      panels *= p.loops[i];
    }
    p.scales_queries = match_.scales_queries;
    p.query_step = {match_.query_step.kind, match_.query_step.number};
    p.tasks = static_cast<int>(std::min<int64_t>(lowering_.TaskCount(Work(p)), panels));
    p.scratch_stride = (std::max(p.depth, p.value_depth) + p.key_count + 1) * kPanelQueries;
    return p;
  }

  void BindInputs(Attention& p, ScoreStep* steps) {
    const Operand* input = inputs_.begin();
    const auto bind = [&](Matrices& matrices) {
      matrices = input->matrices;
      lowering_.BindInput(matrices.first, input++->region);
    };
    for (Matrices* matrices : {&p.queries, &p.keys, &p.values}) bind(*matrices);
    p.steps = steps;
    for (const MatchedStep& matched : match_.steps) {
      ScoreStep& step = steps[p.step_count++];
      step = {matched.kind, matched.number};
      if (matched.operand.value != nullptr) bind(step.operand);
    }
  }

  void BindNeeded(List<NeededPrefix> prefixes, int axis, Prefix& prefix) {
    const auto [dim, scale] = match_.out.axes[axis];
    const int64_t stride = Product(match_.out.value->dims().from(dim + 1)) * scale;
    for (const NeededPrefix& needed : prefixes) {
      if (needed.period != stride * match_.sizes[axis]) continue;
      prefix = needed.prefix;
      return lowering_.BindInput(prefix.size, needed.size);
    }
  }

  // A panel's queries are read before its results are written.
  bool MayOverwriteQueries(const Attention& p) const {
    return p.depth == p.value_depth && LieAlike(p.queries, p.out) &&
           std::none_of(inputs_.begin() + 1, inputs_.end(), [&](const Operand& input) {
             return input.region.buffer == inputs_[0].region.buffer;
           });
  }

  Lowering& lowering_;
  const AttentionMatch& match_;
  InlineVector<int, kAttentionLoops> loop_axes_;
  InlineVector<Operand, kMaxInputs> inputs_;
};

Status LowerAttention(Lowering& lowering, const Instruction& last, const Instruction& /*last*/) {
  AttentionMatch match;
  MatchAttention(last, match);
  return AttentionRule(lowering, match).Lower();
}

constexpr LoweringRule kRules[] = {{Opcode::kDot, LowerAttention, nullptr, ClaimAttention}};

}  // namespace

constinit const KernelFamily kAttentionKernels = {kRules, "attention"};

}  // namespace picohlo
