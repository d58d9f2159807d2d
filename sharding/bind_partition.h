#ifndef PICOHLO_SHARDING_BIND_PARTITION_H_
#define PICOHLO_SHARDING_BIND_PARTITION_H_

#include "hlo/ir/module.h"

namespace picohlo {

// Makes a partitioned module that of one partition, by putting its number for `partition-id`. Its
// offsets then fold, and so does its share of each constant.
Status BindPartition(Module& module, int partition);

}  // namespace picohlo

#endif  // PICOHLO_SHARDING_BIND_PARTITION_H_
