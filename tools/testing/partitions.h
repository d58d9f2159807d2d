// Runs a module that is already partitioned, with a thread for each of its num_partitions.
#ifndef PICOHLO_TOOLS_TESTING_PARTITIONS_H_
#define PICOHLO_TOOLS_TESTING_PARTITIONS_H_

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "hlo/ir/module.h"
#include "hlo/types/literal.h"
#include "tools/testing/heap_arena.h"

namespace picohlo::test {

enum class Engine : uint8_t { kReference, kTiled };

struct PartitionResult {
  StatusCode code = StatusCode::kOk;
  std::string message;
  // Those of the root, flattened, with their actual dimensions.
  std::vector<Literal> arrays;
  std::unique_ptr<HeapArena> memory;
};

// `arguments[p]` are partition p's arrays, as EvaluateModule() takes them. The tiled engine
// compiles one program for all partitions, which changes the module: run the reference engine
// first.
std::vector<PartitionResult> RunOnPartitions(Module& module,
                                             const std::vector<std::vector<Literal>>& arguments,
                                             Engine engine, size_t arena_bytes = size_t{4} << 20);

}  // namespace picohlo::test

#endif  // PICOHLO_TOOLS_TESTING_PARTITIONS_H_
