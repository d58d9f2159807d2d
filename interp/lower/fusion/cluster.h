// The graph of one fused loop.
#ifndef PICOHLO_INTERP_LOWER_FUSION_CLUSTER_H_
#define PICOHLO_INTERP_LOWER_FUSION_CLUSTER_H_

#include <algorithm>
#include <cstdint>

#include "hlo/base/vector.h"
#include "interp/lower/fusion/view.h"

namespace picohlo {

struct Cluster;

struct Node {
  enum class Kind : uint8_t {
    kLoad,
    kElementwise,
    // It reduces inputs[0] along each row, starting from inputs[1].
    kRowReduce,
  };

  Kind kind = Kind::kLoad;
  Opcode opcode = Opcode::kCopy;
  ElementType type = ElementType::kInvalid;
  // It has one element for each row.
  bool per_row = false;
  // A load of what the loop also writes.
  bool is_accumulator = false;
  // Some step has needed it.
  bool is_needed = false;
  InlineVector<Node*, 3> inputs;
  // The op takes its attributes from this.
  const Instruction* instruction = nullptr;
  // What a load reads. It has an element for each of the cluster's, even if the load is per_row.
  View view;
  // The value that it is, if any.
  Array* array = nullptr;
  Cluster* cluster = nullptr;
  // Its position among the cluster's nodes.
  int index = 0;
};

struct Store {
  Node* node = nullptr;
  // It has an element for each of the cluster's. Where several are the same one, it is a reduction.
  View to;
  // A reduction combines the node's value with what is there. kCopy overwrites it.
  Opcode combiner = Opcode::kCopy;
  // `to` is all of an array that no earlier step has written.
  bool is_fresh = false;
};

// Values with the same number of elements, computed together in row-major order.
struct Cluster {
  // A bytecode op names its slots with a byte each.
  static constexpr int kMaxNodes = 96;

  Cluster(Arena& arena, int64_t count) : count(count), nodes(arena), cuts(arena) {}

  int64_t count;
  // If not 0, the length of the rows that kRowReduce nodes reduce.
  int64_t row_length = 0;
  // Inputs come before their users.
  Vector<Node*> nodes;
  // The periods at which some view's stride changes. Of any two, one divides the other, so that
  // they split the elements into dimensions along which every view has one stride.
  Vector<int64_t> cuts;
  const Instruction* source = nullptr;
  // Until it is emitted nothing outside it reads it, so open clusters can merge with no cycle.
  bool is_open = true;
  bool has_ops = false;
};

inline bool CanCut(const Cluster& cluster, int64_t cut) {
  if (cut < cluster.row_length) return false;
  return std::all_of(cluster.cuts.begin(), cluster.cuts.end(), [cut](int64_t other) {
    return std::max(cut, other) % std::min(cut, other) == 0;
  });
}

}  // namespace picohlo

#endif  // PICOHLO_INTERP_LOWER_FUSION_CLUSTER_H_
