// The factors of gather and scatter. "The windows" are a gather's result, or a scatter's updates.
#include "hlo/analysis/dimensions.h"
#include "sharding/algebra/gather_scatter.h"
#include "sharding/rules/rule.h"

namespace picohlo::spmd {
namespace {

class IndexingRule {
 public:
  IndexingRule(const Instruction& op, Rule& rule)
      : op_(op),
        rule_(rule),
        gathers_(op.Is(Opcode::kGather)),
        count_(gathers_ ? 1 : op.operand_count() / 2),
        dims_(op),
        parallel_(FindParallelDims(op)) {}

  void AddBatchFactors(Arena& arena) {
    const DimVector of_indices = dims_.BatchDimsOfIndices();
    const DimVector of_windows = dims_.BatchDimsOfWindows();
    const FactorKind unpaired = gathers_ ? FactorKind::kParallel : KindOfUpdates(arena);
    for (int i = 0; i < of_indices.size(); ++i) {
      const int pair = parallel_.indices.list().IndexOf(of_indices[i]);
      if (pair >= 0) {
        Add(FactorKind::kParallel, parallel_.operand[pair], of_indices[i], of_windows[i]);
      } else {
        Add(unpaired, Rule::kNone, of_indices[i], of_windows[i]);
      }
    }
  }

  void AddOperandFactors() {
    const Dims sizes = rule_.arrays()[0].dims();
    const DimVector window_sizes = WindowSizes(op_);
    const DimVector windowed = dims_.WindowDimsOfOperand();
    for (const int64_t d : OtherDims(sizes.size(), parallel_.operand)) {
      const int window = windowed.list().IndexOf(d);
      if (window >= 0 && window_sizes[d] == sizes[d]) {
        Add(FactorKind::kParallel, d, Rule::kNone, dims_.window_dims[window]);
      } else if (window_sizes[d] == 1 && sizes[d] > 1 && dims_.index_map.Contains(d)) {
        Add(FactorKind::kIndexed, d, Rule::kNone, Rule::kNone);
      }
    }
  }

 private:
  // Partitions can scatter their own updates apart, if what they get can then be combined.
  FactorKind KindOfUpdates(Arena& arena) const {
    TempArena temp(arena);
    const bool combines = count_ == 1 && FindScatterReduction(temp, op_).ok() &&
                          !(IsFloat(op_.type()) && BitWidth(op_.type()) < 16);
    return combines ? FactorKind::kReduced : FactorKind::kWhole;
  }

  void Add(FactorKind kind, int64_t of_operand, int64_t of_indices, int64_t of_windows) {
    const int factor = rule_.Add({kind});
    if (of_indices != Rule::kNone) rule_.Bind(count_, of_indices, factor);
    for (int i = 0; i < count_; ++i) {
      if (of_windows != Rule::kNone) rule_.Bind(count_ + 1 + i, of_windows, factor);
      if (of_operand == Rule::kNone) continue;
      rule_.Bind(i, of_operand, factor);
      if (!gathers_) rule_.Bind(rule_.operand_count() + i, of_operand, factor);
    }
  }

  const Instruction& op_;
  Rule& rule_;
  bool gathers_;
  int count_;
  IndexingDims dims_;
  ParallelDims parallel_;
};

}  // namespace

void AddIndexingFactors(const Instruction& op, Arena& arena, Rule& rule) {
  IndexingRule indexing(op, rule);
  indexing.AddBatchFactors(arena);
  indexing.AddOperandFactors();
}

}  // namespace picohlo::spmd
