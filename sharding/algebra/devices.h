// Which devices shardings use. An arena given here is for scratch, unless a list is returned.
#ifndef PICOHLO_SHARDING_ALGEBRA_DEVICES_H_
#define PICOHLO_SHARDING_ALGEBRA_DEVICES_H_

#include <cstdint>
#include <optional>

#include "hlo/ir/module.h"
#include "hlo/sharding/sharding.h"

namespace picohlo {

// The device with the highest count, and of those the lowest; none if no count is above 0.
std::optional<int64_t> SelectDominantDevice(List<int64_t> count_by_device);

// The device that the most maximal shardings name. Each leaf of a tuple's sharding counts.
std::optional<int64_t> MostOccurringDevice(Arena& arena, List<Instruction*> instructions);

// The same over all the computations' instructions, if it has at least this share of them.
std::optional<int64_t> DominantDevice(Arena& arena, List<Computation*> computations,
                                      double least_share);

// Puts every instruction that has no sharding on the device.
Status AssignComputationDevice(Computation& computation, int64_t device);

// Those of `available` that hold some of the value, in the order given.
Devices DevicesOfSharding(Arena& arena, const Sharding* sharding, Devices available);

// Some instruction, or a leaf of one, is tiled or manual.
bool ContainsTileSharding(const Module& module);

}  // namespace picohlo

#endif  // PICOHLO_SHARDING_ALGEBRA_DEVICES_H_
