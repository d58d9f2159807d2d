#include "hlo/stablehlo/ops/donations.h"

#include "hlo/unrefined/encoding.h"

namespace picohlo::stablehlo {
namespace {

// The position of each value's first leaf.
Vector<int> FirstLeaves(List<Instruction*> values, Arena& temp) {
  Vector<int> leaves(temp);
  int64_t count = 0;
  for (const Instruction* value : values) {
    leaves.push_back(static_cast<int>(count < INT32_MAX ? count : INT32_MAX));
    count += value->shape().leaf_count();
  }
  return leaves;
}

// The results that no argument names, queued by shape.
class FreeResults {
 public:
  FreeResults(List<Instruction*> results, List<Donation> donations, Arena& temp)
      : queues_(temp), next_(temp.NewArray<int>(results.size(), kNone)) {
    if (next_ == nullptr) return;
    for (const Donation& donation : donations) {
      if (donation.result >= 0 && donation.result < results.size()) next_[donation.result] = kTaken;
    }
    for (int i = results.size() - 1; i >= 0; --i) {
      if (next_[i] == kTaken) continue;
      const Shape shape = results[i]->shape();
      if (Queue* queue = Find(shape)) {
        next_[i] = queue->first;
        queue->first = i;
      } else {
        queues_.Insert(Hash(shape), {shape, i});
      }
    }
  }

  // -1 if there is none.
  int Take(Shape shape) {
    Queue* queue = Find(shape);
    const int result = queue != nullptr ? queue->first : kNone;
    if (result != kNone) queue->first = next_[result];
    return result;
  }

 private:
  static constexpr int kNone = -1;
  static constexpr int kTaken = -2;

  struct Queue {
    Shape shape;
    int first = kNone;
  };

  Queue* Find(Shape shape) const {
    return queues_.Find(Hash(shape), [&](const Queue& queue) { return queue.shape == shape; });
  }

  HashTable<Queue> queues_;
  int* next_;
};

}  // namespace

void AddAliases(Source& in, const Region& entry, List<Donation> donations) {
  if (donations.empty()) return;
  const Vector<int> argument_leaves = FirstLeaves(entry.arguments, in.temp());
  const Vector<int> result_leaves = FirstLeaves(entry.results, in.temp());
  FreeResults free_results(entry.results, donations, in.temp());
  Builder b(entry.computation);
  for (const Donation& donation : donations) {
    if (donation.result >= entry.results.size())
      in.Fail(donation.at, {"there is no result ", donation.result});
    if (!in.ok()) return;
    const Shape shape = entry.arguments[donation.argument]->shape();
    const int64_t result = donation.result >= 0 ? donation.result : free_results.Take(shape);
    if (result < 0 || !shape.is_array()) continue;
    const Alias alias = {result_leaves[result], argument_leaves[donation.argument]};
    if (shape.is_bounded() && entry.results[result]->shape().is_bounded()) {
      entry.computation->module().aliases.push_back(alias);
    } else {
      unrefined::Call(
          b, unrefined::kDonation,
          {.shape = b.TupleShape({}),
           .attributes = {attr::kDimensions({alias.result_leaf, alias.parameter_leaf})}});
      in.Update(donation.at, b.status());
    }
  }
}

}  // namespace picohlo::stablehlo
