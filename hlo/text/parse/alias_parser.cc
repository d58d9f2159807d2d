#include "hlo/text/parse/alias_parser.h"

#include "hlo/base/hash_table.h"
#include "hlo/base/vector.h"

namespace picohlo {
namespace {

// A part of a value, and the position of its first leaf.
struct Part {
  Shape shape;
  int leaf = 0;
};

// Only an array of a known size has memory to share.
bool HasMemory(Shape shape) { return shape.is_array() && shape.is_bounded(); }

// {0,2}
Part ParseIndex(Scanner& in, Part part) {
  in.Expect('{');
  for (int i = 0; in.HasItem(i, '}'); ++i) {
    const char* at = in.Position();
    const int64_t index = in.Integer();
    if (index < 0 || index >= part.shape.tuple_size()) {
      in.Fail(at, {part.shape, " has no element ", index});
      break;
    }
    part = {part.shape.element(index), part.leaf + part.shape.leaf_offset(index)};
  }
  return part;
}

// (1, {0}, may-alias)
Part ParseParameterPart(Scanner& in, List<Part> parameters) {
  in.Expect('(');
  const char* at = in.Position();
  const int64_t number = in.Integer();
  if (number < 0 || number >= parameters.size()) {
    in.Fail(at, {"the entry computation has no parameter ", number});
    return {};
  }
  in.Expect(',');
  const Part part = ParseIndex(in, parameters[number]);
  if (in.Consume(',') && !in.ConsumeWord("may-alias") && !in.ConsumeWord("must-alias")) {
    in.FailExpecting("may-alias or must-alias");
  }
  in.Expect(')');
  return part;
}

void ParsePairs(Scanner& in, List<Part> parameters, Module& module) {
  in.Expect('{');
  for (int i = 0; in.HasItem(i, '}'); ++i) {
    const Part result = ParseIndex(in, {module.entry()->root()->shape()});
    in.Expect(':');
    const Part parameter = ParseParameterPart(in, parameters);
    if (HasMemory(result.shape) && HasMemory(parameter.shape)) {
      module.aliases.push_back({result.leaf, parameter.leaf});
    }
  }
}

// The result leaves that alias nothing yet, queued by shape.
class FreeResults {
 public:
  FreeResults(const Module& module, Arena& temp) : queues_(temp) {
    Vector<Shape> leaves(temp);
    module.entry()->root()->shape().ForEachLeaf([&](Shape leaf) { leaves.push_back(leaf); });
    next_ = temp.NewArray<int>(leaves.size());
    if (next_ == nullptr) return;
    for (const Alias& alias : module.aliases) leaves[alias.result_leaf] = Shape();
    for (int leaf = leaves.size() - 1; leaf >= 0; --leaf) {
      if (!HasMemory(leaves[leaf])) continue;
      Part* queue = Find(leaves[leaf]);
      next_[leaf] = queue != nullptr ? queue->leaf : -1;
      if (queue != nullptr) {
        queue->leaf = leaf;
      } else {
        queues_.Insert(Hash(leaves[leaf]), {leaves[leaf], leaf});
      }
    }
  }

  // -1 if there is none.
  int Take(Shape array) {
    Part* queue = Find(array);
    const int leaf = queue != nullptr ? queue->leaf : -1;
    if (leaf >= 0) queue->leaf = next_[leaf];
    return leaf;
  }

 private:
  Part* Find(Shape shape) const {
    return queues_.Find(Hash(shape), [&](const Part& queue) { return queue.shape == shape; });
  }

  HashTable<Part> queues_;
  int* next_ = nullptr;
};

void ParseDonors(Scanner& in, List<Part> parameters, Module& module, Arena& temp) {
  FreeResults results(module, temp);
  in.Expect('{');
  for (int i = 0; in.HasItem(i, '}'); ++i) {
    const Part donor = ParseParameterPart(in, parameters);
    const int result = HasMemory(donor.shape) ? results.Take(donor.shape) : -1;
    if (result >= 0) module.aliases.push_back({result, donor.leaf});
  }
}

}  // namespace

void ParseAliases(Scanner& in, Scanner::Mark aliases, Scanner::Mark donors, Module& module) {
  if (aliases.position == nullptr && donors.position == nullptr) return;
  TempArena temp(module.arena());
  Vector<Part> parameters(temp);
  int leaves = 0;
  for (const Instruction* parameter : module.entry()->parameters()) {
    parameters.push_back({parameter->shape(), leaves});
    leaves += parameter->shape().leaf_count();
  }
  if (aliases.position != nullptr) {
    in.ReturnTo(aliases);
    ParsePairs(in, parameters, module);
  }
  if (donors.position != nullptr && in.ok()) {
    in.ReturnTo(donors);
    ParseDonors(in, parameters, module, temp);
  }
}

}  // namespace picohlo
