#include "sharding/bind_partition.h"

#include "hlo/build/builder.h"

namespace picohlo {

Status BindPartition(Module& module, int partition) {
  if (partition < 0 || partition >= module.num_partitions) {
    return InvalidArgument(module.arena(), "there is no partition ", partition, ": the module has ",
                           module.num_partitions);
  }
  if (module.partition != -1 && module.partition != partition) {
    return InvalidArgument(module.arena(), "the module is already that of partition ",
                           module.partition);
  }
  module.partition = partition;
  for (Computation* computation : module.computations()) {
    for (Instruction* op : computation->instructions()) {
      if (!op->Is(Opcode::kPartitionId)) continue;
      Builder b = Builder::Before(op);
      PICOHLO_RETURN_IF_ERROR(b.Replace(op, b.Scalar(op->type(), partition)));
      computation->Remove(op);
    }
  }
  return OkStatus();
}

}  // namespace picohlo
