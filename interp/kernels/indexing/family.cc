#include "interp/kernels/indexing/family.h"

#include "interp/kernels/indexing/rules.h"

namespace picohlo {
namespace {

constexpr LoweringRule kRules[] = {
    {Opcode::kGather, LowerGather},
    {Opcode::kScatter, LowerScatter},
    {Opcode::kSelectAndScatter, LowerSelectAndScatter},
};

}  // namespace

constinit const KernelFamily kIndexingKernels = {kRules};

}  // namespace picohlo
