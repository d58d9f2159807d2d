// What every implementation of Collectives must do, as scenarios for four partitions.
#ifndef PICOHLO_INTERP_COLLECTIVES_TESTS_CONTRACT_H_
#define PICOHLO_INTERP_COLLECTIVES_TESTS_CONTRACT_H_

#include <string>

#include "hlo/base/function_ref.h"
#include "interp/api/collectives.h"

namespace picohlo::test {

inline constexpr int kContractPartitions = 4;

// Every partition calls it. It gives a line for each scenario that went wrong on this one.
// `barrier` waits for all partitions by some other means than the link.
std::string CheckContract(Collectives& link, FunctionRef<void()> barrier);

// Swaps `bytes` with each of `peers`, and is INTERNAL if the wrong ones come.
Status Swap(Collectives& link, List<int> peers, size_t bytes, uint32_t tag = 0);

}  // namespace picohlo::test

#endif  // PICOHLO_INTERP_COLLECTIVES_TESTS_CONTRACT_H_
