// Picks how an op is split.
#ifndef PICOHLO_SHARDING_PARTITION_STRATEGY_H_
#define PICOHLO_SHARDING_PARTITION_STRATEGY_H_

#include "sharding/partition/value.h"
#include "sharding/propagation/analysis.h"

namespace picohlo::spmd {

// An independent split for each factor of a rule.
using Strategy = InlineVector<Split, Rule::kMaxFactors>;

// The candidates adopt the splits of the operands as they are, and of the result as it is wanted,
// in various orders. It takes the one with the least communication and arithmetic.
Strategy ChooseStrategy(Mesh& mesh, const Instruction& op, const Site& site, List<Value*> operands);

// What tells apart the partial results: the splits of the factors that no result has.
Split ContractedSplit(Mesh& mesh, const Rule& rule, List<Split> strategy);

}  // namespace picohlo::spmd

#endif  // PICOHLO_SHARDING_PARTITION_STRATEGY_H_
