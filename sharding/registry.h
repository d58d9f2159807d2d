#ifndef PICOHLO_SHARDING_REGISTRY_H_
#define PICOHLO_SHARDING_REGISTRY_H_

#include "passes/registry.h"

namespace picohlo {

// The passes over shardings. Their rows are in sharding/BUILD.
PassRegistry RegisteredShardingPasses();

}  // namespace picohlo

#endif  // PICOHLO_SHARDING_REGISTRY_H_
