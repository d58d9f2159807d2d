#ifndef PICOHLO_PASSES_TUPLE_SIMPLIFICATION_H_
#define PICOHLO_PASSES_TUPLE_SIMPLIFICATION_H_

#include "passes/pass.h"

namespace picohlo {

// Takes elements straight from a `tuple` or a tuple constant, and replaces a tuple of all the
// elements of another by that one.
StatusOr<bool> SimplifyTuples(Module& module);

inline constexpr Pass kTupleSimplification =
    MakePass<SimplifyTuples>("simplify-tuples", "Cancels the packing and unpacking of tuples");

}  // namespace picohlo

#endif  // PICOHLO_PASSES_TUPLE_SIMPLIFICATION_H_
