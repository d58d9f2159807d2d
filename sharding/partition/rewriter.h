// Writes the partitioned form of one computation.
#ifndef PICOHLO_SHARDING_PARTITION_REWRITER_H_
#define PICOHLO_SHARDING_PARTITION_REWRITER_H_

#include "sharding/partition/value.h"
#include "sharding/propagation/analysis.h"

namespace picohlo::spmd {

// What the rewriters of a module's computations share.
struct Progress {
  const Analysis& analysis;
  Mesh& mesh;
  ElementType index_type;
  // By the id of an original instruction, its leaves; by that of a computation, its new form.
  List<Value*>* values;
  Computation** computations;
  // The ops that were computed replicated for want of a rule.
  Vector<const Instruction*> replicated;
  // Of the leaves of the entry's result.
  Vector<Tiling> result_tilings;
};

// The tiling in which a slot's array enters or leaves a computation.
Tiling BoundaryTiling(const Slot& slot);

// Adds it just ahead of `source`, whose callees were rewritten before.
Status RewriteComputation(Computation& source, Progress& progress);

}  // namespace picohlo::spmd

#endif  // PICOHLO_SHARDING_PARTITION_REWRITER_H_
