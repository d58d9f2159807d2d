// Carries splits along the rules until nothing changes.
#include "sharding/propagation/analysis.h"

namespace picohlo::spmd {
namespace {

using FactorSplits = InlineVector<Split, Rule::kMaxFactors>;

// First in, first out, within each priority.
class Worklist {
 public:
  void Push(Site* site) {
    if (site->is_queued || site->rule.factors().empty()) return;
    Queue& queue = queues_[static_cast<int>(site->rule.priority)];
    (queue.first == nullptr ? queue.first : queue.last->next_in_queue) = site;
    queue.last = site;
    site->next_in_queue = nullptr;
    site->is_queued = true;
  }

  // Null when it is empty.
  Site* Pop() {
    for (Queue& queue : queues_) {
      Site* site = queue.first;
      if (site == nullptr) continue;
      queue.first = site->next_in_queue;
      site->is_queued = false;
      return site;
    }
    return nullptr;
  }

 private:
  struct Queue {
    Site* first = nullptr;
    Site* last = nullptr;
  };

  Queue queues_[Rule::kPriorityCount];
};

// The split that each factor should have, and the size of the array that says so.
struct Wishes {
  FactorSplits splits;
  InlineVector<int64_t, Rule::kMaxFactors> weights;
};

// A finer split wins over its prefix. Of two that disagree, that of the larger array does, since
// the smaller is the cheaper to move.
Wishes Collect(Mesh& mesh, const Site& site) {
  const int count = site.rule.factors().size();
  Wishes wishes = {FactorSplits::Filled(count, Split()),
                   decltype(Wishes::weights)::Filled(count, 0)};
  for (int array = 0; array < site.slots.size(); ++array) {
    const Slot& slot = *site.slots[array];
    if (slot.is_literal || !slot.tiling.is_split()) continue;
    const int64_t weight = slot.shape.is_bounded() ? slot.shape.element_count() : 0;
    for (int factor = 0; factor < count; ++factor) {
      const Split split = site.rule.SplitOf(mesh, array, slot.tiling, factor);
      Split& wish = wishes.splits[factor];
      if (mesh.IsPrefix(split, wish)) continue;
      if (mesh.IsPrefix(wish, split) || weight > wishes.weights[factor]) {
        wish = split;
        wishes.weights[factor] = weight;
      }
    }
  }
  return wishes;
}

// Takes the weightiest wishes first, since two factors may want the same partitions.
bool Grant(Mesh& mesh, const Site& site, int array, const Wishes& wishes) {
  Slot& slot = *site.slots[array];
  const Rule& rule = site.rule;
  const Tiling wanted = rule.TilingOf(mesh, array, wishes.splits);
  const auto weight = [&](int64_t d) { return wishes.weights[rule.FactorOf(array, d)]; };
  DimVector order;
  for (int d = 0; d < wanted.rank(); ++d) {
    if ((slot.open >> d & 1) == 0 || !wanted.dims[d].is_split() || slot.shape.dim(d) <= 1) continue;
    int position = order.size();
    while (position > 0 && weight(order[position - 1]) < weight(d)) --position;
    order.insert(position, d);
  }
  bool changed = false;
  for (const int64_t d : order) {
    const Factor& factor = rule.factors()[rule.FactorOf(array, d)];
    if (array != rule.outer_array && factor.divides % wanted.dims[d].count() != 0) continue;
    changed |= Refine(mesh, slot.tiling.dims.data(), wanted.rank(), slot.tiling.manual,
                      static_cast<int>(d), wanted.dims[d]);
  }
  return changed;
}

}  // namespace

void Analysis::Propagate() {
  Worklist worklist;
  for (Site* site : sites_) worklist.Push(site);
  while (Site* site = worklist.Pop()) {
    if (arena_.exhausted()) return;
    const Wishes wishes = Collect(mesh_, *site);
    for (int array = 0; array < site->slots.size(); ++array) {
      if (!Grant(mesh_, *site, array, wishes)) continue;
      for (const Slot::Edge* edge = site->slots[array]->sites; edge != nullptr; edge = edge->next) {
        worklist.Push(edge->site);
      }
    }
  }
}

}  // namespace picohlo::spmd
