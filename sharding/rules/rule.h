// For each op, which dimensions of its arrays correspond. Both passes read it: propagation carries
// splits along it, and the partitioner picks one split for each factor.
//
// A factor is like a letter of an einsum. `dot` is "ik,kj->ij", and `transpose` "ij->ji".
#ifndef PICOHLO_SHARDING_RULES_RULE_H_
#define PICOHLO_SHARDING_RULES_RULE_H_

#include <cstdint>

#include "hlo/base/vector.h"
#include "hlo/ir/instruction.h"
#include "sharding/mesh/tiling.h"

namespace picohlo::spmd {

// What it takes to split an op along a factor.
enum class FactorKind : uint8_t {
  // Nothing: each partition does the same op on its shards.
  kParallel,
  // The results are partial, and are combined afterwards.
  kReduced,
  // Elements cross the edges of tiles, by amounts that are known while compiling.
  kShifted,
  // Indices pick the elements, so each partition serves those that fall in its tile.
  kIndexed,
  // It cannot be: the dimensions correspond, but the op needs all of them.
  kWhole,
};

struct Factor {
  FactorKind kind = FactorKind::kParallel;
  // Unless 0, the number of tiles must divide it.
  int64_t divides = 0;
  // At the edge of a manual region: how the outer array's dimension is cut before this factor is.
  Split manual_prefix;
};

// The arrays are the leaves of the operands and then those of the result. A dimension has at most
// one factor, and without one is never split. Only in a reshape do several share a factor, which
// then runs over them in row-major order.
class Rule {
 public:
  static constexpr int kNone = -1;
  static constexpr int kMaxFactors = 3 * kMaxRank;

  // Which ops' wishes prevail, first to last.
  enum class Priority : uint8_t { kPassThrough, kComputation, kBroadcast };
  static constexpr int kPriorityCount = 3;

  // It has no factors yet. It keeps the list.
  Rule(Arena& arena, List<Shape> arrays, int operand_count);

  List<Shape> arrays() const { return arrays_; }
  int operand_count() const { return operand_count_; }
  List<Factor> factors() const { return factors_; }
  int FactorOf(int array, int64_t dim) const { return map_[array * stride_ + dim]; }
  // The first, or kNone.
  int DimOf(int array, int factor) const;
  // No result has it, so that splitting it leaves them partial.
  bool IsContracted(int factor) const;

  // What an array's tiling says of a factor.
  Split SplitOf(Mesh& mesh, int array, const Tiling& tiling, int factor) const;
  // The tiling of an array, given a split for each factor. It is in no manual region.
  Tiling TilingOf(Mesh& mesh, int array, List<Split> splits) const;

  // For making one. Where there is no room these do nothing.
  int Add(const Factor& factor);
  void Bind(int array, int64_t dim, int factor);

  Priority priority = Priority::kComputation;
  // The array that is outside the manual region, at the edge of one.
  int outer_array = kNone;

 private:
  List<Shape> arrays_;
  int operand_count_;
  int stride_ = 0;
  int8_t* map_ = nullptr;
  Vector<Factor> factors_;
};

// Adds the op's factors. An op that has no rule gets none. The arena is for scratch.
void AddFactors(const Instruction& op, Arena& arena, Rule& rule);
// Those of an op that gives its operand back.
void AddIdentityFactors(Rule& rule);
// Those of a gather or a scatter.
void AddIndexingFactors(const Instruction& op, Arena& arena, Rule& rule);

}  // namespace picohlo::spmd

#endif  // PICOHLO_SHARDING_RULES_RULE_H_
