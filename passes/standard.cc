#include "passes/standard.h"

#include "passes/batch_norm_expansion.h"
#include "passes/cse.h"
#include "passes/dce.h"
#include "passes/inlining.h"
#include "passes/tuple_simplification.h"

namespace picohlo {
namespace {

constexpr Pass kStandardPasses[] = {kInlining, kBatchNormExpansion, kTupleSimplification, kCse,
                                    kDce};

constexpr Pass kAllPasses[] = {kCse, kDce, kBatchNormExpansion, kInlining, kTupleSimplification};

}  // namespace

List<Pass> StandardPasses() { return kStandardPasses; }

List<Pass> AllPasses() { return kAllPasses; }

}  // namespace picohlo
