// Compares a partitioned module's results with those of a module that runs on one device.
#ifndef PICOHLO_SHARDING_TESTS_CHECK_H_
#define PICOHLO_SHARDING_TESTS_CHECK_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "tools/testing/engine_options.h"

namespace picohlo::test {

// Runs `sharded` on both engines, with junk as its inputs' padding, and on the tiled one compiled
// for each partition with its own shards of the weights. Every partition must give its part of what
// the reference engine makes of `plain`, whose annotations are ignored. Gives the first fault.
std::optional<std::string> FindPartitioningFault(std::string_view sharded, int partitions,
                                                 std::string_view plain,
                                                 const EngineOptions& options = {});

// The same for a random program with random shardings. A fault comes with the program.
std::optional<std::string> CheckRandomShardedProgram(uint64_t seed);

}  // namespace picohlo::test

#endif  // PICOHLO_SHARDING_TESTS_CHECK_H_
