#include "sharding/partition/strategy.h"

#include <algorithm>

#include "sharding/cost/cost.h"
#include "sharding/partition/emit/reshard.h"

namespace picohlo::spmd {
namespace {

// How many operations take as long as receiving a byte.
constexpr double kOperationsPerByte = 4;
// The share of a shard that crosses its edges when it is shifted, or has a halo.
constexpr double kShiftedShare = 0.5;
constexpr double kHaloShare = 0.125;

double ShardBytes(Shape shape, const Tiling& tiling) {
  return static_cast<double>(Product(tiling.ShardDims(shape.dims())) * ByteWidth(shape.type()));
}

// A collective that the module spells out acts on shards only among partitions with the same tile.
bool KeepsTiles(const Instruction& op, Split split, int partitions) {
  const bool permutes = op.Is(Opcode::kCollectivePermute);
  const bool names_partitions = permutes || op.Is(Opcode::kAllToAll)
                                    ? op.Get(attr::kChannelId) >= 0
                                    : op.Get(attr::kUseGlobalDeviceIds);
  const Dims groups = op.Get(permutes ? attr::kSourceTargetPairs : attr::kReplicaGroups);
  int tile = -1;
  for (const int64_t id : groups) {
    if (id >= partitions) return false;
    const int next = id == kGroupEnd ? -1 : split(static_cast<int>(id));
    if (tile >= 0 && next >= 0 && next != tile) return false;
    tile = next;
  }
  return names_partitions && !groups.empty();
}

class Chooser {
 public:
  Chooser(Mesh& mesh, const Instruction& op, const Site& site, List<Value*> operands)
      : mesh_(mesh),
        op_(op),
        site_(site),
        rule_(site.rule),
        operands_(operands),
        result_(rule_.operand_count()),
        manual_(site.slots[rule_.outer_array == result_ ? 0 : result_]->tiling.manual),
        work_(static_cast<double>(FlopsOf(op)) +
              static_cast<double>(rule_.arrays()[result_].element_count())),
        best_(Strategy::Filled(rule_.factors().size(), Split())),
        best_cost_(Cost(best_)) {}

  Strategy Run() {
    const InlineVector<int, kMaxLeaders> leaders = Leaders();
    const Strategy none = best_;
    for (const int first : leaders) {
      Strategy led = none;
      Adopt(first, led);
      for (const int second : leaders) {
        if (second == first) continue;
        Strategy strategy = led;
        Adopt(second, strategy);
        for (const int rest : leaders) Adopt(rest, strategy);
      }
    }
    RehomeWholeFactors();
    return best_;
  }

 private:
  static constexpr int kMaxLeaders = 4;

  const Tiling& TilingOf(int array) const {
    return array < result_ ? operands_[array]->tiling() : site_.slots[array]->tiling;
  }

  // The result, and the first operands that are split.
  InlineVector<int, kMaxLeaders> Leaders() const {
    InlineVector<int, kMaxLeaders> leaders = {result_};
    for (int array = 0; array < result_ && !leaders.full(); ++array) {
      if (TilingOf(array).is_split()) leaders.push_back(array);
    }
    return leaders;
  }

  bool Take(Strategy& strategy, int factor, Split split) {
    const Factor& info = rule_.factors()[factor];
    if (info.kind == FactorKind::kWhole || !split.is_split()) return false;
    if (Info(op_.opcode()).Has(OpInfo::kCollective) &&
        !KeepsTiles(op_, split, mesh_.partitions())) {
      return false;
    }
    return Refine(mesh_, strategy.data(), strategy.size(), manual_, factor, split, info.divides);
  }

  // Adds what fits of an array's splits, and weighs the outcome.
  void Adopt(int array, Strategy& strategy) {
    bool changed = false;
    for (int factor = 0; factor < strategy.size(); ++factor) {
      changed |= Take(strategy, factor, rule_.SplitOf(mesh_, array, TilingOf(array), factor));
    }
    if (changed) Weigh(strategy);
  }

  // The split of a dimension that must be whole, as a sort's must, can move to another meanwhile.
  void RehomeWholeFactors() {
    for (int whole = 0; whole < best_.size(); ++whole) {
      if (rule_.factors()[whole].kind != FactorKind::kWhole) continue;
      const Split homeless = rule_.SplitOf(mesh_, 0, TilingOf(0), whole);
      const Strategy before = best_;
      for (int factor = 0; factor < before.size(); ++factor) {
        Strategy strategy = before;
        if (rule_.factors()[factor].kind == FactorKind::kParallel &&
            Take(strategy, factor, mesh_.Join(before[factor], homeless).value_or(Split()))) {
          Weigh(strategy);
        }
      }
    }
  }

  void Weigh(const Strategy& strategy) {
    const double cost = Cost(strategy);
    if (cost >= best_cost_) return;
    best_ = strategy;
    best_cost_ = cost;
  }

  double OperandBytes(int array, const Strategy& strategy) const {
    const Value& value = *operands_[array];
    const Tiling tiling = rule_.TilingOf(mesh_, array, strategy);
    auto bytes = static_cast<double>(value.Cost(mesh_, tiling));
    const double share = op_.Get(attr::kWindow).empty() ? kShiftedShare : kHaloShare;
    for (int d = 0; d < tiling.rank() && !value.is_recipe(); ++d) {
      if (tiling.dims[d].is_split() && value.tiling().dims[d].is_split() &&
          rule_.factors()[rule_.FactorOf(array, d)].kind == FactorKind::kShifted) {
        bytes += share * ShardBytes(value.shape(), tiling);
      }
    }
    return bytes;
  }

  double ResultBytes(int array, const Strategy& strategy) const {
    const Slot& slot = *site_.slots[array];
    Tiling tiling = rule_.TilingOf(mesh_, array, strategy);
    double bytes = 0;
    if (const Split across = ContractedSplit(mesh_, rule_, strategy); across.is_split()) {
      // A reduce-scatter is half of an all-reduce.
      const double partial = ShardBytes(slot.shape, tiling);
      tiling = Scattered(mesh_, slot.shape.dims(), across, slot.tiling, tiling);
      bytes = std::max(partial / 2, ShardBytes(slot.shape, tiling));
    }
    return bytes + static_cast<double>(ReshardCost(mesh_, slot.shape.dims(), tiling, slot.tiling) *
                                       ByteWidth(slot.shape.type()));
  }

  // The share of the op's arithmetic that falls to the busiest partition.
  double WorkShare(const Strategy& strategy) const {
    double share = 1;
    for (int factor = 0; factor < strategy.size(); ++factor) {
      if (!strategy[factor].is_split() || rule_.factors()[factor].kind == FactorKind::kIndexed) {
        continue;
      }
      int array = result_;
      while (array > 0 && rule_.DimOf(array, factor) == Rule::kNone) --array;
      const int64_t size = rule_.arrays()[array].dim(rule_.DimOf(array, factor));
      share *= static_cast<double>(ShardSize(size, strategy[factor])) /
               static_cast<double>(std::max<int64_t>(size, 1));
    }
    return share;
  }

  double Cost(const Strategy& strategy) const {
    double bytes = 0;
    for (int array = 0; array < site_.slots.size(); ++array) {
      bytes += array < result_ ? OperandBytes(array, strategy) : ResultBytes(array, strategy);
    }
    return kOperationsPerByte * bytes + work_ * WorkShare(strategy);
  }

  Mesh& mesh_;
  const Instruction& op_;
  const Site& site_;
  const Rule& rule_;
  List<Value*> operands_;
  // The first array that is one.
  int result_;
  Split manual_;
  double work_;
  Strategy best_;
  double best_cost_;
};

}  // namespace

Split ContractedSplit(Mesh& mesh, const Rule& rule, List<Split> strategy) {
  Split across;
  for (int factor = 0; factor < strategy.size(); ++factor) {
    if (strategy[factor].is_split() && rule.IsContracted(factor)) {
      across = mesh.Join(across, strategy[factor]).value_or(across);
    }
  }
  return across;
}

Strategy ChooseStrategy(Mesh& mesh, const Instruction& op, const Site& site,
                        List<Value*> operands) {
  bool may_split = false;
  for (const Factor& factor : site.rule.factors()) may_split |= factor.kind != FactorKind::kWhole;
  if (!may_split || site.slots.size() == operands.size()) {
    return Strategy::Filled(site.rule.factors().size(), Split());
  }
  return Chooser(mesh, op, site, operands).Run();
}

}  // namespace picohlo::spmd
