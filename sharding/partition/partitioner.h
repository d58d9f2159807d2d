#ifndef PICOHLO_SHARDING_PARTITION_PARTITIONER_H_
#define PICOHLO_SHARDING_PARTITION_PARTITIONER_H_

#include "passes/pass.h"
#include "sharding/layout/shard_layout.h"

namespace picohlo {

// Makes the module the one program that all of its `num_partitions` run, each on its own shards,
// and leaves no annotation. It propagates shardings itself, so few are needed. The module is static
// but for the entry's parameters and results, as the padder leaves it.
StatusOr<Partitioning> PartitionModule(Module& module);

inline constexpr Pass kPartitioner = {"partition",
                                      "Rewrites the module as the program that each partition runs",
                                      [](Module& module, const void*) -> StatusOr<bool> {
                                        PICOHLO_RETURN_IF_ERROR(PartitionModule(module).status());
                                        return true;
                                      }};

}  // namespace picohlo

#endif  // PICOHLO_SHARDING_PARTITION_PARTITIONER_H_
