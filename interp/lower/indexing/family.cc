#include "interp/lower/indexing/rules.h"
#include "interp/lower/lowering.h"

namespace picohlo {
namespace {

constexpr LoweringRule kRules[] = {
    {Opcode::kGather, LowerGather},
    {Opcode::kScatter, LowerScatter},
    {Opcode::kSelectAndScatter, LowerSelectAndScatter},
};

}  // namespace

constinit const KernelFamily kIndexingKernels = {kIndexingFamily, kRules};

}  // namespace picohlo
